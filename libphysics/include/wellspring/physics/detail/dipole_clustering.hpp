#pragma once

#include "wellspring/physics/dipole_maps.hpp"

// Catani and Seymour's maps from three massless partons to two (hep-ph/9605323, sections 5.1 to
// 5.3 and 5.5). They undo CataniSeymourRecoil, so they find the event that the shower started from.
namespace wellspring::physics {

struct ClusteredDipole {
  /// Before the branching. An incoming parton's energy is positive too.
  FourVector emitter, spectator;
  /// Where the branching was. Its jacobian does not know the limit that the beam sets on x.
  DipolePoint point;
  /// 2 emitter.spectator, in GeV^2.
  double q2;
};

WS_INLINE ClusteredDipole cluster_dipole(DipoleType type, BranchedDipole const& after) {
  auto const& [i, j, k] = after;
  double const ij = dipole_q2(i, j), ik = dipole_q2(i, k), jk = dipole_q2(j, k);
  if (type == DipoleType::ii) {
    double const v = ij / ik, zbar = jk / ik, xbar = v + zbar, x = 1 - xbar, z = 1 - zbar;
    return {x * i, k, {z, x, v, v * zbar / x, x / z, 1 / xbar}, x * ik};
  }
  if (type == DipoleType::if_) {
    double const u = ij / (ij + ik), xbar = jk / (ij + ik), x = 1 - xbar, z = x + u * xbar;
    return {x * i,
            made_massless(j + k - xbar * i),
            {z, x, u, u * (1 - u) * xbar / x, x / (z - x * u), 1 / (xbar + u)},
            x * (ij + ik)};
  }
  double const z = ik / (ik + jk), zbar = jk / (ik + jk), share = ij / (ik + jk);
  FourVector const emitter = made_massless(i + j - share * k);
  if (type == DipoleType::fi) {
    double const x = 1 - share, y = share / x;
    return {emitter, x * k, {z, x, y, y * z * zbar, x, 1 / (zbar + share)}, x * (ik + jk)};
  }
  double const q2 = ij + ik + jk, y = ij / q2;
  return {emitter, (1 + share) * k, {z, 1, y, y * z * zbar, 1 - y, 1 / (zbar + z * y)}, q2};
}

/// What the branching of an II dipole did to the other outgoing particles.
WS_INLINE RecoilTransformation recoil_of(ClusteredDipole const& before,
                                         BranchedDipole const& after) {
  return CataniSeymourRecoil::others(before.point, before.emitter, before.spectator, after);
}

WS_INLINE RecoilTransformation inverse(RecoilTransformation const& recoil) {
  return {recoil.after, recoil.before, recoil.inverse_mass2, recoil.inverse_sum2};
}

}  // namespace wellspring::physics
