#pragma once

#include "wellspring/physics/dipole_maps.hpp"
#include "wellspring/physics/massive_dipole.hpp"

namespace wellspring::physics {

/// 2 p.n, in a form that does not cancel. The masses are squared, in GeV^2.
WS_INLINE double dipole_q2(FourVector const& p, FourVector const& n, double p_mass2,
                           double n_mass2) {
  return dipole_q2(p, n) + p_mass2 * (n.e / p.e) + n_mass2 * (p.e / n.e);
}

WS_INLINE FourVector put_on_shell(FourVector const& p, double squared_mass) {
  return {std::sqrt(dot3(p, p) + squared_mass), p.x, p.y, p.z};
}

/// 2 a.b / Q2 of the massless vectors with p = a + m_p^2 b / (2 a.b) and n = b + m_n^2 a / (2 a.b).
/// `product` is 2 p.n, and like the squared masses is in units of Q2.
WS_INLINE double light_cone_product(double product, double p_mass2, double n_mass2) {
  return (product + std::sqrt(square(product) - 4 * p_mass2 * n_mass2)) / 2;
}

/// The inverses of CDST's maps, in the light-cone basis of the emitter `p` and the spectator `n`.
WS_HOST_DEVICE inline BranchedDipole branch_massive(DipoleType type, DipolePoint const& point,
                                                    double phi, FourVector const& p,
                                                    FourVector const& n, double q2,
                                                    DipoleMasses const& masses) {
  double const gamma = light_cone_product(1, masses.parent, masses.spectator);
  double const norm = 1 / (1 - masses.parent * masses.spectator / square(gamma));
  FourVector a = made_massless(norm * (p - masses.parent / gamma * n));
  FourVector b = made_massless(norm * (n - masses.spectator / gamma * p));
  FourVector const unit = transverse_vector(a, b, gamma * q2, 1, phi);
  auto const kt = [&](double kt2) { return std::sqrt(larger(kt2, 0.0) * q2) * unit; };

  if (has_incoming_emitter(type)) {
    double const u = point.y;
    double const kt2 = MassiveOrdering::initial_state_kt2(point, masses);
    double const along = type == DipoleType::ii ? (1 - point.z) / point.x + masses.emitted
                                                : (kt2 + masses.emitted) / u;
    FourVector const spectator =
        type == DipoleType::ii
            ? n
            : put_on_shell((kt2 + masses.spectator) / (1 - u) * p + (1 - u) * b + kt(kt2),
                           masses.spectator * q2);
    return {(1 / point.x) * p, put_on_shell(along * p + u * b - kt(kt2), masses.emitted * q2),
            spectator};
  }

  // The pair is a + pair_mass2 b / product, in which the emitter has the part `share` of a.
  double pair_mass2 = point.y + masses.parent;
  double product = 1;
  double share = point.z;
  FourVector spectator = (1 / point.x) * n;
  if (type == DipoleType::ff) {
    double const free = 1 + masses.parent - masses.emitter - masses.emitted;
    double const rest = (1 - point.y) * free;
    pair_mass2 = point.y * free + masses.emitter + masses.emitted;
    product = light_cone_product(rest, pair_mass2, masses.spectator);
    double const lag = masses.spectator / product;
    a = (1 + masses.spectator / gamma) / (1 + lag) * a;
    b = (1 + masses.parent / gamma) / (1 + pair_mass2 / product) * b;
    share = (point.z * rest - lag * (pair_mass2 + masses.emitter - masses.emitted)) /
            (product - lag * pair_mass2);
    spectator = put_on_shell(b + lag * a, masses.spectator * q2);
  }
  double const other = 1 - share;
  double const split = masses.emitter - masses.emitted;
  FourVector const across =
      kt(share * other * pair_mass2 - other * masses.emitter - share * masses.emitted);
  return {put_on_shell(share * a + (other * pair_mass2 + split) / product * b + across,
                       masses.emitter * q2),
          put_on_shell(other * a + (share * pair_mass2 - split) / product * b - across,
                       masses.emitted * q2),
          spectator};
}

}  // namespace wellspring::physics
