#pragma once

#include "wellspring/physics/detail/massive_maps.hpp"

// Recoil maps. One is made for each accepted branching, and gives the momenta after it.
namespace wellspring::shower {

/// A dipole end that is about to branch. An incoming parton's energy is positive too.
struct Dipole {
  physics::DipoleType type;
  physics::FourVector emitter, spectator;
  /// 2 emitter.spectator, in GeV^2.
  double q2;
  physics::DipoleMasses masses;
  /// With an incoming emitter: its momentum fraction, and the other incoming particle.
  double eta;
  physics::FourVector other_incoming;
};

/// Catani and Seymour's: only an emission between two incoming partons moves other particles.
class LocalRecoil {
 public:
  static constexpr bool has_masses = true;

  physics::BranchedDipole after;

  WS_INLINE LocalRecoil(Dipole const& dipole, physics::DipolePoint const& point, double phi)
      : after{dipole.masses.any()
                  ? branch_massive(dipole.type, point, phi, dipole.emitter, dipole.spectator,
                                   dipole.q2, dipole.masses)
                  : Massless::branch(dipole.type, point, phi, dipole.emitter, dipole.spectator)},
        moves_others_{Massless::moves_others(dipole.type)} {
    if (!moves_others_) return;
    transform_ = Massless::others(point, dipole.emitter, dipole.spectator, after);
    if (dipole.masses.any()) {
      transform_.inverse_sum2 =
          1 / (1 / transform_.inverse_sum2 - dipole.masses.emitted * dipole.q2);
    }
  }

  /// Whether the outgoing particles outside the dipole take recoil, and what then becomes of one.
  WS_INLINE bool moves_others() const { return moves_others_; }
  WS_INLINE physics::FourVector moved(physics::FourVector const& q) const { return transform_(q); }

 private:
  using Massless = physics::CataniSeymourRecoil;

  bool moves_others_;
  physics::RecoilTransformation transform_{};
};

/// A Lorentz transformation that brings an incoming parton back to the beam axis, and leaves the
/// other one alone. It keeps each forward light-cone momentum, and adds a pT in proportion to it.
struct BeamTurn {
  /// The sign of the beam's momentum along z.
  double direction = 1;
  double kick[2] = {};

  WS_INLINE double forward(physics::FourVector const& q) const { return q.e + direction * q.z; }

  WS_INLINE void aim_at(physics::FourVector const& tilted) {
    kick[0] = -tilted.x / forward(tilted);
    kick[1] = -tilted.y / forward(tilted);
  }

  WS_INLINE physics::FourVector operator()(physics::FourVector const& q) const {
    double const x = kick[0] * forward(q), y = kick[1] * forward(q);
    double const backward = kick[0] * (q.x + x / 2) + kick[1] * (q.y + y / 2);
    return {q.e + backward, q.x + x, q.y + y, q.z - direction * backward};
  }
};

/// An IF branching that leaves the spectator in the plane of the old dipole, in units of Q2. The
/// old emitter is a, and the old spectator b + mass a, with b massless.
struct Tilt {
  /// The new spectator is kept b + mass / kept a.
  double kept = 0;
  /// The new emitter less the emitted parton is transfer_a a + transfer_b b.
  double transfer_a = 0, transfer_b = 0;
  /// Of those two linear forms in a and b.
  double determinant = 0;
  /// In that plane, the new emitter is alpha a + beta b.
  double alpha = 0, beta = 0;

  /// False if there is no such branching.
  WS_INLINE bool solve(physics::DipolePoint const& point, physics::DipoleMasses const& masses) {
    double const mass = masses.spectator;
    double const with_emitted = point.y / point.x, with_spectator = (1 - point.y) / point.x;
    double const linear = 2 * mass - 1 + with_emitted - masses.emitted;
    double const root = std::sqrt(square(linear) + 4 * mass * (1 - mass));
    kept = linear < 0 ? (root - linear) / (2 * (1 - mass)) : 2 * mass / (root + linear);
    if (!(kept > 0 && kept < 1)) return false;

    transfer_a = 1 - mass + mass / kept;
    transfer_b = kept - 1;
    determinant = transfer_a * kept - transfer_b * mass / kept;
    alpha = (with_spectator * transfer_a + with_emitted * mass / kept) / determinant;
    beta = -(with_emitted * kept + with_spectator * transfer_b) / determinant;
    return alpha > transfer_a && beta > 0;
  }
};

/// Höche, Schumann and Siegert's (arXiv:0912.3501). In an IF dipole the incoming emitter takes the
/// transverse recoil, with the same invariants. The event is then turned, about the other incoming
/// parton, until the emitter is on the beam axis again. An emission for which that has no solution,
/// or needs more than the beam's energy, keeps the local map.
class GlobalRecoil {
 public:
  static constexpr bool has_masses = true;

  physics::BranchedDipole after;

  WS_INLINE GlobalRecoil(Dipole const& dipole, physics::DipolePoint const& point, double phi)
      : local_{dipole, point, phi} {
    after = local_.after;
    Tilted tilted{};
    if (dipole.type != physics::DipoleType::if_ || !tilt(dipole, point, phi, tilted)) return;
    turn_.direction = dipole.emitter.z > 0 ? 1 : -1;
    double const growth = turn_.forward(tilted.emitter) / turn_.forward(dipole.emitter);
    if (!(growth > 0 && growth * dipole.eta < 1)) return;
    turns_ = true;
    turn_.aim_at(tilted.emitter);
    physics::FourVector const emitter = growth * dipole.emitter;
    after = {emitter,
             put_on_shell(emitter - moved(tilted.transfer), dipole.masses.emitted * dipole.q2),
             put_on_shell(moved(tilted.spectator), dipole.masses.spectator * dipole.q2)};
  }

  WS_INLINE bool moves_others() const { return turns_ || local_.moves_others(); }

  WS_INLINE physics::FourVector moved(physics::FourVector const& q) const {
    return turns_ ? turn_(q) : local_.moved(q);
  }

 private:
  /// The momenta before the turn. The emitted parton is the emitter less `transfer`. It can have
  /// 1 / x times the dipole's energy, and turning it directly would lose as many digits.
  struct Tilted {
    physics::FourVector emitter, transfer, spectator;
  };

  WS_INLINE static bool tilt(Dipole const& dipole, physics::DipolePoint const& point, double phi,
                             Tilted& tilted) {
    Tilt solution;
    if (!solution.solve(point, dipole.masses)) return false;
    double const mass = dipole.masses.spectator, alpha = solution.alpha, beta = solution.beta;
    physics::FourVector const a = dipole.emitter, b = made_massless(dipole.spectator - mass * a);
    physics::FourVector const kt =
        transverse_vector(a, b, dipole.q2, std::sqrt(alpha * beta * dipole.q2), phi);
    tilted = {alpha * a + beta * b - kt, solution.transfer_a * a + solution.transfer_b * b,
              solution.kept * b + mass / solution.kept * a};
    return true;
  }

  LocalRecoil local_;
  bool turns_ = false;
  BeamTurn turn_;
};

}  // namespace wellspring::shower
