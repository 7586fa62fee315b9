#pragma once

#include <cstdint>

#include "wellspring/physics/particle_id.hpp"

// The flavours of a cluster's two ends. End 0 carries colour: it is a quark or an antidiquark.
// End 1 carries anticolour: it is an antiquark or a diquark.
namespace wellspring::hadrons {

/// 0 to 4 are d, u, s, c and b. The nine diquarks of d, u and s follow.
using Flavour = std::uint8_t;

inline constexpr Flavour down = 0, up = 1, strange = 2, charm = 3, bottom = 4;
inline constexpr int quark_flavours = 5, flavour_count = 14;
/// What no hadron holds, such as a top quark.
inline constexpr Flavour no_flavour = flavour_count;

WS_INLINE constexpr bool is_diquark(Flavour flavour) { return flavour >= quark_flavours; }
WS_INLINE constexpr bool is_heavy(Flavour flavour) { return flavour == charm || flavour == bottom; }

/// The PDG's number, without a sign.
WS_INLINE constexpr int number_of(Flavour flavour) {
  constexpr int numbers[flavour_count] = {1,    2,    3,    4,    5,    1103, 2101,
                                          2103, 2203, 3101, 3103, 3201, 3203, 3303};
  return numbers[flavour];
}

/// Of a quark, a diquark or one of their antiparticles.
WS_INLINE constexpr Flavour flavour_of(int id) {
  int const number = physics::pdg::magnitude(id);
  if (number >= 1 && number <= quark_flavours) return static_cast<Flavour>(number - 1);
  Flavour flavour = quark_flavours;
  while (flavour < flavour_count && number_of(flavour) != number) ++flavour;
  return flavour;
}

}  // namespace wellspring::hadrons
