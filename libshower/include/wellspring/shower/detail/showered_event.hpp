#pragma once

#include <cstdint>

#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/detail/massive_maps.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/shower/detail/decayed_tops.hpp"
#include "wellspring/shower/detail/inspection.hpp"
#include "wellspring/shower/detail/record.hpp"

namespace wellspring::shower {

/// Writes a finished record as the lines of an event.
class ShoweredEvent {
 public:
  /// The promise on momentum, as a share of the incoming energy.
  static constexpr double tolerance = 1e-9;

  WS_INLINE ShoweredEvent(Record const& record, Span<physics::Particle const> hard_lines,
                          std::int32_t largest_tag, QuarkMasses masses)
      : record_{record}, hard_lines_{hard_lines}, largest_tag_{largest_tag}, masses_{masses} {}

  /// `lines` has room for the record.
  WS_INLINE Verdict store(physics::Beams const& beams, physics::Particle* lines) const {
    physics::FourVector balance{};
    bool has_decayed_top = false;
    for (int i = 0; i < record_.size; ++i) {
      physics::Particle const particle = line(i);
      balance += inflow(particle);
      has_decayed_top = has_decayed_top || is_decayed_top(particle);
      lines[i] = particle;
    }
    if (has_decayed_top) {
      balance = {};
      for (int i = 0; i < record_.size; ++i) {
        if (is_decayed_top(lines[i])) follow_recoil(lines, record_.size, i);
        balance += inflow(lines[i]);
      }
    }
    double const energy = record_.slots[0].momentum.e + record_.slots[1].momentum.e;
    if (beams.has_hadron() && !is_within(balance, negligible * energy) &&
        is_within(balance, mendable * energy)) {
      if (pt(balance) > tolerance / 10 * energy) absorb_pt(lines, balance);
      absorb_rounding(beams, lines, balance);
    }
    return is_within(balance, tolerance * energy) ? Verdict{} : failed(Failure::rounding);
  }

 private:
  /// An imbalance between these shares of the energy is rounding that is worth mending.
  static constexpr double negligible = 1e-12, mendable = 1e-5;

  static WS_INLINE physics::FourVector inflow(physics::Particle const& particle) {
    if (particle.status == physics::Status::resonance) return {};
    return particle.status == physics::Status::incoming ? particle.momentum : -particle.momentum;
  }

  /// At very small x, global recoil turns rounding errors into pT. The emitted parton with the most
  /// pT takes that up.
  WS_INLINE void absorb_pt(physics::Particle* lines, physics::FourVector& balance) const {
    physics::Particle* hardest = nullptr;
    for (int i = static_cast<int>(hard_lines_.size()); i < record_.size; ++i) {
      if (record_.slots[i].parent != no_slot) continue;
      if (hardest == nullptr || pt2(lines[i].momentum) > pt2(hardest->momentum))
        hardest = lines + i;
    }
    if (hardest == nullptr) return;
    physics::FourVector const mended = put_on_shell(
        hardest->momentum + physics::FourVector{0, balance.x, balance.y, 0}, square(hardest->mass));
    balance -= mended - hardest->momentum;
    hardest->momentum = mended;
  }

  /// The recoil of an II emission loses 1e-16 (E/m)^2 of the energy, all of it along the beams.
  /// The incoming partons take that up, as far as the beams allow, and resonances follow their
  /// daughters.
  WS_INLINE void absorb_rounding(physics::Beams const& beams, physics::Particle* lines,
                                 physics::FourVector& balance) const {
    for (int i = 0; i < 2; ++i) {
      physics::FourVector& p = lines[i].momentum;
      double const direction = p.z > 0 ? 1 : -1;
      double const energy = smaller(p.e - (balance.e + direction * balance.z) / 2,
                                    beams.energy[record_.legs[i].beam]);
      physics::FourVector const mended{energy, 0, 0, direction * energy};
      balance += mended - p;
      p = mended;
    }
    for (int i = static_cast<int>(hard_lines_.size()) - 1; i >= 2; --i) {
      if (hard_lines_[i].status != physics::Status::resonance) continue;
      physics::FourVector sum{};
      for (int j = i + 1; j < record_.size; ++j) {
        if (record_.slots[j].parent == i) sum += lines[j].momentum;
      }
      lines[i].momentum = sum;
    }
  }
  WS_INLINE bool is_hard(int slot) const { return slot < static_cast<int>(hard_lines_.size()); }

  WS_INLINE physics::Particle line(int i) const {
    Slot const& slot = record_.slots[i];
    physics::Particle particle;
    if (is_hard(i)) {
      particle = hard_lines_[i];
    } else {
      particle.mother1 = static_cast<std::int16_t>(slot.parent == no_slot ? 1 : slot.parent + 1);
      particle.mother2 = static_cast<std::int16_t>(slot.parent == no_slot ? 2 : slot.parent + 1);
    }
    particle.momentum = slot.momentum;
    if (particle.status == physics::Status::resonance) particle.mass = mass(slot.momentum);
    if (slot.flavour == 0) return particle;

    std::int32_t const colour = slot.partner[0] == no_slot ? 0 : tag(i);
    std::int32_t const anticolour = slot.partner[1] == no_slot ? 0 : tag(slot.partner[1]);
    particle.colour = i < 2 ? anticolour : colour;
    particle.anticolour = i < 2 ? colour : anticolour;
    particle.id = int{slot.flavour};
    particle.mass = record_.mass(i, masses_);
    particle.spin = physics::Particle{}.spin;
    return particle;
  }

  /// The tag of the line that a slot keeps: the one that it came with, or a new one.
  /// In a top's decay, the line that ends on the recoiler is the top's own.
  WS_INLINE std::int32_t tag(int slot) const {
    Slot const& keeper = record_.slots[slot];
    if (keeper.parent != no_slot && is_decayed_top(hard_lines_[keeper.parent])) {
      if (keeper.flavour == 0) return own_tag(record_.slots[keeper.parent].partner[1]);
      if (record_.slots[keeper.partner[0]].flavour == 0) return own_tag(keeper.parent);
      return largest_tag_ + 1 + slot;
    }
    return own_tag(slot);
  }

  WS_INLINE std::int32_t own_tag(int slot) const {
    std::int32_t const given = is_hard(slot) ? hard_tag(hard_lines_, slot, 0) : 0;
    return given != 0 ? given : largest_tag_ + 1 + slot;
  }

  Record const& record_;
  Span<physics::Particle const> hard_lines_;
  std::int32_t largest_tag_;
  QuarkMasses masses_;
};

}  // namespace wellspring::shower
