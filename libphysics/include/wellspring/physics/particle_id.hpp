#pragma once

#include "wellspring/core/portability.hpp"

/// The Particle Data Group's numbers. An antiparticle has the negative one.
namespace wellspring::physics::pdg {

inline constexpr int down = 1, up = 2, strange = 3, charm = 4, bottom = 5, top = 6;
inline constexpr int electron = 11, electron_neutrino = 12, muon = 13, muon_neutrino = 14;
inline constexpr int tau = 15, tau_neutrino = 16;
inline constexpr int gluon = 21, photon = 22, z = 23, w_plus = 24, higgs = 25;
inline constexpr int proton = 2212;

WS_INLINE constexpr int magnitude(int id) { return id < 0 ? -id : id; }
/// Quarks and antiquarks.
WS_HOST_DEVICE constexpr bool is_quark(int id) { return id != 0 && magnitude(id) <= top; }
WS_HOST_DEVICE constexpr bool is_parton(int id) { return id == gluon || is_quark(id); }
WS_HOST_DEVICE constexpr bool is_lepton(int id) {
  return magnitude(id) >= electron && magnitude(id) <= tau_neutrino;
}
WS_HOST_DEVICE constexpr bool is_charged_lepton(int id) { return is_lepton(id) && id % 2 != 0; }
WS_HOST_DEVICE constexpr bool is_neutrino(int id) { return is_lepton(id) && id % 2 == 0; }
WS_HOST_DEVICE constexpr bool is_weak_boson(int id) { return id == z || magnitude(id) == w_plus; }
/// The fields of the Standard Model.
WS_HOST_DEVICE constexpr bool is_standard(int id) {
  return is_quark(id) || is_lepton(id) || (magnitude(id) >= gluon && magnitude(id) <= higgs);
}

WS_INLINE constexpr int antiparticle(int id) {
  return id == gluon || id == photon || id == z ? id : -id;
}

/// Three times the electric charge, in units of the positron's.
WS_INLINE constexpr int three_charge(int id) {
  int const sign = id < 0 ? -1 : 1;
  if (is_quark(id)) return sign * (id % 2 == 0 ? 2 : -1);
  if (is_charged_lepton(id)) return -3 * sign;
  return magnitude(id) == w_plus || magnitude(id) == proton ? 3 * sign : 0;
}

}  // namespace wellspring::physics::pdg
