#pragma once

#include <cstdint>

#include "wellspring/core/math.hpp"

// Massless Catani-Seymour dipoles as a shower uses them (Schumann and Krauss, arXiv:0709.1027).
// Q2 is twice the product of the emitter's and the spectator's momenta, before the branching.
namespace wellspring::physics {

/// The emitter and then the spectator: final or initial.
enum class DipoleType : std::uint8_t { ff, fi, if_, ii };
inline constexpr int dipole_type_count = 4;

WS_INLINE constexpr DipoleType dipole_type(bool emitter_is_incoming, bool spectator_is_incoming) {
  return static_cast<DipoleType>((emitter_is_incoming ? 2 : 0) + (spectator_is_incoming ? 1 : 0));
}
WS_INLINE constexpr bool has_incoming_emitter(DipoleType type) { return type >= DipoleType::if_; }

enum class Splitting : std::uint8_t {
  quark_emits_gluon,
  gluon_emits_gluon,
  gluon_to_quarks,   ///< An outgoing gluon becomes a pair of any of five flavours.
  quark_from_gluon,  ///< An incoming quark is traced back to a gluon, which emits an antiquark.
  gluon_from_quark,  ///< An incoming gluon is traced back to a quark, which goes on.
};
inline constexpr int splitting_count = 5;

/// A point of a dipole's phase space, without its azimuth.
struct DipolePoint {
  /// The emitter's momentum fraction. For an incoming one it is x + u - x u (IF) or x + v (II).
  double z = 0;
  /// An incoming parton's momentum before the branching over that after it; 1 for FF.
  double x = 1;
  /// Catani and Seymour's y (FF), (1 - x) / x (FI), u (IF) or v (II).
  double y = 0;
  /// kT^2 / Q2.
  double kt2 = 0;
  /// J in dP = alpha_s / (2 pi) dt / t dz J V; 0 outside the phase space.
  double jacobian = 0;
  /// The term A that holds the soft pole of a kernel.
  double eikonal = 0;
};

/// Orders emissions in t = kT^2. `eta` is the momentum fraction of the incoming emitter or, for
/// FI, spectator; it is 0 for FF.
struct TransverseMomentumOrdering {
  static constexpr bool is_kt2 = true;

  /// The highest t that the dipole can have.
  static WS_INLINE double reach(DipoleType type, double q2, double eta) {
    if (type == DipoleType::ff) return q2 / 4;
    return q2 / (4 * eta) * (type == DipoleType::ii ? square(1 - eta) : 1 - eta);
  }

  /// The point at r = t / Q2 and `zbar` = 1 - z, which is small for a soft emission.
  static WS_INLINE DipolePoint point(DipoleType type, double r, double zbar, double eta) {
    double const z = 1 - zbar;
    if (!(zbar > 0 && z > 0)) return {};
    if (!has_incoming_emitter(type)) {
      double const y = r / (z * zbar);
      if (type == DipoleType::ff) return {z, 1, y, r, larger(1 - y, 0.0), 1 / (zbar + z * y)};
      double const x = 1 / (1 + y);
      return {z, x, y, r, x > eta ? x : 0, 1 / (zbar + x * y)};
    }
    double const b = zbar + r;
    if (type == DipoleType::ii) {
      double const x = z * zbar / b;
      return {z, x, z * r / b, r, x > eta ? zbar / b : 0, b / (zbar * zbar + r)};
    }
    // b^2 - 4 r z (1 - z), as a sum of positive terms. Its root also gives x + u - 2 x u.
    double const root = std::sqrt(square(zbar - r) + 4 * r * zbar * zbar);
    double const scale = 2 * z / (b + root);
    double const x = scale * zbar;
    double const u = scale * r;
    bool const allowed = x > eta && x < 1 && u < 1;
    return {z, x, u, r, allowed ? zbar / root : 0, 1 / (1 - x + u)};
  }
};

}  // namespace wellspring::physics
