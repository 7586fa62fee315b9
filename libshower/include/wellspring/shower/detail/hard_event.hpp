#pragma once

#include <cstdint>

#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/shower/detail/decayed_tops.hpp"
#include "wellspring/shower/detail/inspection.hpp"
#include "wellspring/shower/detail/rebalance.hpp"
#include "wellspring/shower/detail/record.hpp"

namespace wellspring::shower {

/// Puts a hard event that has passed its inspection into a record.
class HardEvent {
 public:
  WS_INLINE HardEvent(physics::EventHeader const& header, Span<physics::Particle const> lines)
      : header_{header}, lines_{lines} {}

  /// The record must have room for the lines.
  WS_INLINE Verdict load(physics::Beams const& beams, QuarkMasses masses, bool needs_mending,
                         Record& record) const {
    record.size = size();
    record.hard_lines = lines_.data();
    for (int i = 0; i < size(); ++i) {
      physics::Particle const& line = lines_[i];
      record.slots[i].reset(line.momentum, parent_resonance(line),
                            physics::pdg::is_parton(line.id) ? line.id : 0, false);
      record.rates[i] = {};
    }
    if (needs_mending && !rebalance(lines_, record.slots, masses, beams.has_hadron())) {
      return failed(Failure::masses);
    }
    for (int i = 0; i < 2 && beams.has_hadron(); ++i) record.legs[i] = {.beam = beam_of(lines_[i])};
    return join_colour_lines(record) ? Verdict{} : failed(Failure::colour_flow);
  }

  /// Where the collision starts to radiate, in GeV^2. No emission can be above s.
  WS_INLINE double start(physics::Beams const& beams) const {
    double const s =
        beams.has_hadron() ? beams.s() : mass2(lines_[0].momentum + lines_[1].momentum);
    return smaller(square(header_.scale), s);
  }

 private:
  WS_INLINE int size() const { return static_cast<int>(lines_.size()); }

  /// False if a line leaves the decay of a colourless resonance, or a top has no line or no
  /// recoiler.
  WS_INLINE bool join_colour_lines(Record const& record) const {
    for (int i = 0; i < size(); ++i) {
      if (is_decayed_top(lines_[i]) && !join_recoiler(record, i)) return false;
      std::int32_t const tag = hard_tag(lines_, i, 0);
      if (tag == 0 || record.slots[i].partner[0] != no_slot) continue;
      int const partner = line_with(record, record.slots[i].parent, tag, 1);
      if (partner == no_slot) return false;
      record.join(i, 0, partner);
    }
    return true;
  }

  /// Among the daughters of `parent`.
  WS_INLINE int line_with(Record const& record, int parent, std::int32_t tag, int side) const {
    for (int i = 0; i < size(); ++i) {
      if (record.slots[i].parent == parent && hard_tag(lines_, i, side) == tag) return i;
    }
    return no_slot;
  }

  WS_INLINE bool join_recoiler(Record const& record, int top) const {
    int const side = lines_[top].id > 0 ? 0 : 1;
    std::int32_t const tag = open_tag(lines_, top, side);
    int const heir = tag == 0 ? no_slot : line_with(record, top, tag, side);
    int const recoiler = recoiler_of(lines_, top);
    if (heir == no_slot || recoiler < 0 || open_tag(lines_, top, 1 - side) != 0) return false;
    record.join(heir, side, recoiler);
    record.slots[recoiler].is_awake = true;
    return true;
  }

  physics::EventHeader const& header_;
  Span<physics::Particle const> lines_;
};

}  // namespace wellspring::shower
