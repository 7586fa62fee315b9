#pragma once

#include "born.hpp"
#include "wellspring/physics/detail/dipole_clustering.hpp"
#include "wellspring/physics/dipole_kernels.hpp"

// Real emission with all spin correlations, and the shower's first emission, which is subtracted.
//
// For massless fermions the squared amplitude is a sum of two Born terms, each along one quark in
// the boson's rest frame. A dipole (Catani and Seymour, hep-ph/9605323, sections 5.1 and 5.5) has
// instead the Born term of the event that the shower's map would have started from.
namespace wellspring::processes::nlo {

inline constexpr double cf = physics::CataniSeymourKernels::cf,
                        tr = physics::CataniSeymourKernels::tr;

/// Squared amplitudes in units of 8 pi alpha_s / M^2, where M is the boson's mass.
struct RealEmission {
  Angular exact;
  /// By the leg that emits.
  Angular dipoles[2];

  WS_INLINE Angular subtracted() const { return exact - dipoles[0] - dipoles[1]; }
};

/// The shower's kernel over 2 p.k / Q2, where p and k are the partons that the branching made.
WS_INLINE double dipole_pole(physics::DipoleType type, physics::Splitting splitting,
                             physics::DipolePoint const& point) {
  return physics::CataniSeymourKernels::value(type, splitting, point) / point.y;
}

/// e+ e- > q q~ g.
WS_INLINE RealEmission final_state_gluon(Momenta const& momenta) {
  constexpr auto ff = physics::DipoleType::ff;
  auto const point_of = [&](int leg) {
    return physics::cluster_dipole(
               ff, {momenta.partons[leg], momenta.emitted, momenta.partons[1 - leg]})
        .point;
  };
  physics::DipolePoint const points[2] = {point_of(0), point_of(1)};
  RealEmission terms;
  for (int leg = 0; leg < 2; ++leg) {
    // The spectator keeps its direction, and has the share 1 - y of the beam's energy.
    Angular const born = momenta.born_along(momenta.partons[1 - leg], 1 - leg);
    terms.exact = terms.exact + cf * square(1 - points[leg].y) / (points[0].y * points[1].y) * born;
    terms.dipoles[leg] = dipole_pole(ff, physics::Splitting::quark_emits_gluon, points[leg]) * born;
  }
  return terms;
}

/// The variables of an emission from an incoming parton.
struct InitialStateEmission {
  Momenta const& momenta;
  /// By the incoming parton that emits.
  physics::ClusteredDipole dipoles[2];

  WS_INLINE explicit InitialStateEmission(Momenta const& of)
      : momenta{of},
        dipoles{physics::cluster_dipole(physics::DipoleType::ii, after(0)),
                physics::cluster_dipole(physics::DipoleType::ii, after(1))} {}

  WS_INLINE physics::BranchedDipole after(int leg) const {
    return {momenta.partons[leg], momenta.emitted, momenta.partons[1 - leg]};
  }

  /// 2 p.k / shat, for the incoming p and the emitted k.
  WS_INLINE double v(int leg) const { return dipoles[leg].point.y; }

  /// What an emission from `leg` does to the boson.
  WS_INLINE physics::RecoilTransformation recoil(int leg) const {
    return recoil_of(dipoles[leg], after(leg));
  }

  /// The event from which the shower makes this one, by an emission from `leg`.
  WS_INLINE Momenta before(int leg) const {
    Momenta born{{momenta.partons[0], momenta.partons[1]}};
    born.partons[leg] = dipoles[leg].emitter;
    physics::RecoilTransformation const undo = inverse(recoil(leg));
    for (int i = 0; i < 2; ++i) born.colourless[i] = undo(momenta.colourless[i]);
    return born;
  }

  /// With that event's Born term. Moving the parton to the leptons loses fewer digits than the
  /// reverse.
  WS_INLINE Angular dipole(int leg, physics::Splitting splitting) const {
    return dipole_pole(physics::DipoleType::ii, splitting, dipoles[leg].point) *
           momenta.born_along(recoil(leg)(momenta.partons[leg]), leg);
  }

  /// An incoming quark's part of the exact amplitude.
  WS_INLINE Angular born_along_beam(int leg) const {
    return square(1 - v(leg)) * momenta.born_along(momenta.partons[leg], leg);
  }
};

/// q q~ > V g.
WS_INLINE RealEmission initial_state_gluon(Momenta const& momenta) {
  InitialStateEmission const emission{momenta};
  constexpr auto splitting = physics::Splitting::quark_emits_gluon;
  return {cf / (emission.v(0) * emission.v(1)) *
              (emission.born_along_beam(0) + emission.born_along_beam(1)),
          {emission.dipole(0, splitting), emission.dipole(1, splitting)}};
}

/// g q > V q, where the gluon is parton `leg`.
WS_INLINE RealEmission incoming_gluon(Momenta const& momenta, int leg) {
  InitialStateEmission const emission{momenta};
  double const xbar = emission.v(0) + emission.v(1), pole = tr / emission.v(leg);
  RealEmission terms{pole * (square(xbar) * momenta.born_along(momenta.emitted, leg) +
                             emission.born_along_beam(1 - leg))};
  terms.dipoles[leg] = emission.dipole(leg, physics::Splitting::quark_from_gluon);
  return terms;
}

}  // namespace wellspring::processes::nlo
