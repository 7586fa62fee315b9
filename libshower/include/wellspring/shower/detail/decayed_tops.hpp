#pragma once

#include <cstdint>

#include "wellspring/physics/dipole_maps.hpp"
#include "wellspring/physics/event_check.hpp"

// A top that has decayed radiates twice. In the collision it is an outgoing parton of its own mass.
// In its decay, the colour line that it hands on ends on its W, which takes the recoil and does not
// radiate. Each product stays where it is when its mother recoils, and follows once all is over.
namespace wellspring::shower {

WS_INLINE bool is_decayed_top(physics::Particle const& line) {
  return line.status == physics::Status::resonance &&
         physics::pdg::magnitude(line.id) == physics::pdg::top;
}

WS_INLINE bool descends_from(physics::Particle const* lines, int line, int resonance) {
  while (line > resonance) line = parent_resonance(lines[line]);
  return line == resonance;
}

/// The tag that leaves a top's products on one side; 0 if none does. Not all files give it to the
/// top itself.
WS_NOINLINE std::int32_t open_tag(Span<physics::Particle const> lines, int top, int side) {
  auto const tag_of = [&](int i, int own_side) {
    bool const counts =
        lines[i].status == physics::Status::outgoing && descends_from(lines.data(), i, top);
    return counts ? crossed_tag(lines[i], own_side) : 0;
  };
  int const size = static_cast<int>(lines.size());
  for (int i = top + 1; i < size; ++i) {
    std::int32_t const tag = tag_of(i, side);
    bool is_open = tag != 0;
    for (int j = top + 1; j < size && is_open; ++j) is_open = tag_of(j, 1 - side) != tag;
    if (is_open) return tag;
  }
  return 0;
}

/// As crossed_tag, for any line of a hard event.
WS_INLINE std::int32_t hard_tag(Span<physics::Particle const> lines, int i, int side) {
  if (lines[i].status != physics::Status::resonance) return crossed_tag(lines[i], side);
  bool const has_side = is_decayed_top(lines[i]) && side == (lines[i].id > 0 ? 0 : 1);
  return has_side ? open_tag(lines, i, side) : 0;
}

/// The heaviest colourless product of a top; -1 if it has none.
WS_INLINE int recoiler_of(Span<physics::Particle const> lines, int top) {
  int found = -1;
  for (int i = top + 1; i < static_cast<int>(lines.size()); ++i) {
    if (parent_resonance(lines[i]) != top || physics::pdg::is_parton(lines[i].id)) continue;
    if (found < 0 || lines[i].mass > lines[found].mass) found = i;
  }
  return found;
}

/// Boosts the products of a top, and of each resonance among them, to their mother's new momentum.
WS_NOINLINE void follow_recoil(physics::Particle* lines, int size, int top) {
  for (int mother = top; mother < size; ++mother) {
    if (lines[mother].status != physics::Status::resonance || !descends_from(lines, mother, top))
      continue;
    physics::FourVector before{};
    for (int i = mother + 1; i < size; ++i) {
      if (parent_resonance(lines[i]) == mother) before += lines[i].momentum;
    }
    physics::FourVector const after = lines[mother].momentum;
    physics::RecoilTransformation const boost{before, after, 1 / mass2(before),
                                              1 / mass2(before + after)};
    for (int i = mother + 1; i < size; ++i) {
      if (descends_from(lines, i, mother)) lines[i].momentum = boost(lines[i].momentum);
    }
  }
}

}  // namespace wellspring::shower
