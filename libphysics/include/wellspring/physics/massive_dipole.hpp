#pragma once

#include "wellspring/physics/dipole_kernels.hpp"

// Dipoles with massive outgoing quarks: Catani, Dittmaier, Seymour and Trocsanyi (CDST),
// hep-ph/0201036, section 5, as a shower after Schumann and Krauss, arXiv:0709.1027.
namespace wellspring::physics {

/// Squared masses over Q2. Those of incoming partons are 0.
struct DipoleMasses {
  /// Of the emitter, before and after the branching.
  double parent = 0, emitter = 0;
  double emitted = 0;
  double spectator = 0;

  WS_INLINE bool any() const { return parent + emitter + emitted + spectator > 0; }
  /// The relative velocity of an FF dipole's partons before the branching.
  WS_INLINE double velocity() const { return std::sqrt(larger(1 - 4 * parent * spectator, 0.0)); }
};

struct MassivePoint {
  DipolePoint point;
  /// Of the spectator relative to the pair, and its value before the branching over this one.
  double velocity = 1, velocity_ratio = 1;
  /// The product of the limits of z.
  double z_limits = 0;
  /// m^2 / (p_i.p_j) of an outgoing emitter. For IF, m^2 u / (Q2 (1 - u)) of the spectator.
  double mass_term = 0;
  /// M^2 p_i.p_j / (P.p_j)^2, if the whole dipole P is a coloured particle that has decayed.
  double decay_term = 0;

  /// For an FF dipole whose spectator is colourless. Its eikonal term is already that between the
  /// emitter and P, so with P's own term, soft gluons have their exact pattern.
  WS_INLINE void make_decay(DipoleMasses const& masses) {
    decay_term = 2 * (1 + masses.parent + masses.spectator) * point.y * square(point.eikonal);
  }
};

/// With an outgoing emitter, t = 2 p_i.p_j z (1 - z) - (1 - z)^2 m_i^2 - z^2 m_j^2. With an
/// incoming one, t and the variables are the massless ones, and masses only close phase space.
struct MassiveOrdering : TransverseMomentumOrdering {
  using TransverseMomentumOrdering::point;
  using TransverseMomentumOrdering::reach;

  static WS_INLINE double reach(DipoleType type, double q2, double eta,
                                DipoleMasses const& masses) {
    double const massless = reach(type, q2, eta);
    if (type != DipoleType::ff) return massless;
    double const spectator = std::sqrt(masses.spectator);
    return massless *
           (1 - 2 * spectator * (std::sqrt(1 + masses.parent + masses.spectator) - spectator));
  }

  /// The most by which J V exceeds the bound of a massless dipole.
  static WS_INLINE double enhancement(DipoleType type, DipoleMasses const& masses) {
    return type == DipoleType::ff ? 1 / masses.velocity() : 1;
  }

  static WS_INLINE MassivePoint point(DipoleType type, double r, double zbar, double eta,
                                      DipoleMasses const& masses) {
    if (!(zbar > 0 && zbar < 1)) return {};
    if (has_incoming_emitter(type)) {
      DipolePoint const massless = point(type, r, zbar, eta);
      if (!(massless.jacobian > 0 && initial_state_kt2(massless, masses) > 0)) return {};
      return {.point = massless, .mass_term = masses.spectator * massless.y / (1 - massless.y)};
    }
    double const z = 1 - zbar;
    double const pair =
        (r + square(zbar) * masses.emitter + square(z) * masses.emitted) / (z * zbar);
    double const pair_mass2 = pair + masses.emitter + masses.emitted;
    double const virtuality = pair + (masses.emitter + masses.emitted - masses.parent);
    double const dead_cone = r / (z * zbar * virtuality);

    MassivePoint result{.mass_term = 2 * masses.emitter / pair};
    if (type == DipoleType::fi) {
      double const x = 1 / (1 + virtuality);
      result.point = {
          z, x, virtuality, r, x > eta ? x * dead_cone : 0, 1 / (zbar + x * virtuality)};
    } else {
      double const rest =
          1 - virtuality;  // twice the product of the pair's and the spectator's momenta
      double const velocity2 = 1 - 4 * pair_mass2 * masses.spectator / square(rest);
      if (!(rest > 0 && velocity2 > 0)) return {};
      double const y = pair / (pair + rest);
      result.point = {z, 1, y, r, rest / masses.velocity() * dead_cone, 1 / (zbar + z * y)};
      result.velocity = std::sqrt(velocity2);
      result.velocity_ratio = masses.velocity() / result.velocity;
    }
    double const middle = (pair + 2 * masses.emitter) / (2 * pair_mass2);
    double const half_range2 = square(result.velocity / (2 * pair_mass2)) *
                               (square(pair) - 4 * masses.emitter * masses.emitted);
    if (!(square(z - middle) < half_range2)) return {};
    result.z_limits = square(middle) - half_range2;
    return result;
  }

  /// The emitted parton's real kT^2 over Q2, with an incoming emitter.
  static WS_INLINE double initial_state_kt2(DipolePoint const& point, DipoleMasses const& masses) {
    return point.kt2 - square(point.y) * masses.spectator - (1 - point.y) * masses.emitted;
  }
};

/// CDST's spin averages with kappa = 0. That of g -> q q~ lacks their factor 1 / velocity, which is
/// 1 in the collinear limit and has no bound at the edge of phase space.
struct MassiveKernels : CataniSeymourKernels {
  using CataniSeymourKernels::value;

  /// `gluon_to_quarks` is that of the pair's flavour, times the number of flavours.
  static WS_INLINE double value(DipoleType type, Splitting splitting, MassivePoint const& massive) {
    DipolePoint const& point = massive.point;
    if (has_incoming_emitter(type)) {
      double const small_x = splitting == Splitting::gluon_emits_gluon  ? ca
                             : splitting == Splitting::gluon_from_quark ? cf
                                                                        : 0;
      return value(type, splitting, point) - small_x * massive.mass_term;
    }
    double const product = point.z * (1 - point.z) - massive.z_limits;
    if (splitting == Splitting::quark_emits_gluon) {
      return cf * (2 * point.eikonal - massive.decay_term -
                   massive.velocity_ratio * (1 + point.z + massive.mass_term));
    }
    if (splitting == Splitting::gluon_emits_gluon) {
      return ca * (point.eikonal - massive.decay_term / 2 + (product / 2 - 1) / massive.velocity);
    }
    return flavours * tr / 2 * (1 - 2 * product);
  }
};

}  // namespace wellspring::physics
