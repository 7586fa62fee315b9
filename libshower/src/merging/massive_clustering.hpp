#pragma once

#include "wellspring/physics/detail/dipole_clustering.hpp"
#include "wellspring/physics/detail/massive_maps.hpp"

namespace wellspring::shower {

/// A branching that emitted a massless parton, and left the emitter's mass as it was.
struct MassiveClustering {
  physics::ClusteredDipole dipole;
  physics::MassivePoint point;
  physics::DipoleMasses masses;
};

/// The maps of Catani, Dittmaier, Seymour and Trocsanyi (hep-ph/0201036, sections 5.1 to 5.3) for
/// FF, FI and IF dipoles, which undo physics::branch_massive. The masses are squared, in GeV^2. The
/// point's kT^2 is 0 if the shower cannot make that branching.
WS_INLINE MassiveClustering cluster_massive(physics::DipoleType type,
                                            physics::BranchedDipole const& after,
                                            double emitter_mass2, double spectator_mass2) {
  using physics::DipoleType;
  auto const& [i, j, k] = after;
  double const ij = dipole_q2(i, j, emitter_mass2, 0), jk = dipole_q2(j, k, 0, spectator_mass2);
  double const ik = dipole_q2(i, k, emitter_mass2, spectator_mass2);
  bool const is_incoming = type == DipoleType::if_;
  double const q2 = ik + (type == DipoleType::fi ? -ij : ij) + (is_incoming ? -jk : jk);
  double const zbar = is_incoming ? jk * ik / square(ij + ik) : jk / (ik + jk);
  double const t = is_incoming ? ij * zbar : zbar * (ij * (1 - zbar) - zbar * emitter_mass2);
  if (!(q2 > 0 && t > 0)) return {};

  physics::DipoleMasses const masses{emitter_mass2 / q2, emitter_mass2 / q2, 0,
                                     spectator_mass2 / q2};
  physics::MassivePoint const point =
      physics::MassiveOrdering::point(type, t / q2, zbar, 0, masses);
  double const x = point.point.x;
  physics::FourVector emitter = x * i, spectator = x * k;
  if (is_incoming) {
    spectator = put_on_shell(j + k - (1 - x) * i, spectator_mass2);
  } else if (type == DipoleType::fi) {
    emitter = put_on_shell(i + j - (1 - x) * k, emitter_mass2);
  } else {
    // In the dipole's rest frame, the spectator keeps its direction.
    physics::FourVector const total = i + j + k;
    double const s = q2 + emitter_mass2 + spectator_mass2;
    double const stretch = q2 / (ik + jk) * point.velocity_ratio;
    double const along = q2 / 2 + spectator_mass2 - stretch * ((ik + jk) / 2 + spectator_mass2);
    spectator = put_on_shell(stretch * k + along / s * total, spectator_mass2);
    emitter = put_on_shell(total - spectator, emitter_mass2);
  }
  return {{emitter, spectator, point.point, q2}, point, masses};
}

}  // namespace wellspring::shower
