#pragma once

#include "born.hpp"
#include "wellspring/physics/dipole_kernels.hpp"
#include "wellspring/physics/dipole_maps.hpp"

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

/// e+ e- > q q~ g.
WS_INLINE RealEmission final_state_gluon(Momenta const& momenta) {
  double const s = physics::dipole_q2(momenta.colourless[0], momenta.colourless[1]);
  double const y[2] = {physics::dipole_q2(momenta.partons[0], momenta.emitted) / s,
                       physics::dipole_q2(momenta.partons[1], momenta.emitted) / s};
  RealEmission terms;
  for (int leg = 0; leg < 2; ++leg) {
    // The spectator keeps its direction, and has this share of the beam's energy.
    int const other = 1 - leg;
    double const share = 1 - y[leg];
    Angular const born = momenta.born_along(momenta.partons[other], other);
    double const z = 1 - y[other] / share;
    terms.exact = terms.exact + cf * square(share) / (y[0] * y[1]) * born;
    terms.dipoles[leg] = cf * (2 / (y[0] + y[1]) - 1 - z) / y[leg] * born;
  }
  return terms;
}

/// The variables of an emission from an incoming parton.
struct InitialStateEmission {
  Momenta const& momenta;
  double shat;
  /// 2 p.k / shat for each incoming p, and the emitted k.
  double v[2];
  /// 1 - x, where x is M^2 / shat.
  double xbar;

  WS_INLINE explicit InitialStateEmission(Momenta const& of)
      : momenta{of},
        shat{physics::dipole_q2(of.partons[0], of.partons[1])},
        v{physics::dipole_q2(of.partons[0], of.emitted) / shat,
          physics::dipole_q2(of.partons[1], of.emitted) / shat},
        xbar{v[0] + v[1]} {}

  /// What an emission from `leg` does to the boson.
  WS_INLINE physics::RecoilTransformation recoil(int leg) const {
    physics::FourVector const from = (1 - xbar) * momenta.partons[leg] + momenta.partons[1 - leg];
    physics::FourVector const to = momenta.boson();
    return {from, to, 1 / ((1 - xbar) * shat), 1 / physics::mass2(from + to)};
  }

  /// The event from which the shower makes this one, by an emission from `leg`.
  WS_INLINE Momenta before(int leg) const {
    Momenta born{{momenta.partons[0], momenta.partons[1]}};
    born.partons[leg] = (1 - xbar) * momenta.partons[leg];
    physics::RecoilTransformation inverse = recoil(leg);
    inverse = {inverse.after, inverse.before, inverse.inverse_mass2, inverse.inverse_sum2};
    for (int i = 0; i < 2; ++i) born.colourless[i] = inverse(momenta.colourless[i]);
    return born;
  }

  /// Its Born term. Moving the parton to the leptons loses fewer digits than the reverse.
  WS_INLINE Angular born_before(int leg) const {
    return momenta.born_along(recoil(leg)(momenta.partons[leg]), leg);
  }

  /// An incoming quark's part of the exact amplitude.
  WS_INLINE Angular born_along_beam(int leg) const {
    return square(1 - v[leg]) * momenta.born_along(momenta.partons[leg], leg);
  }
};

/// q q~ > V g.
WS_INLINE RealEmission initial_state_gluon(Momenta const& momenta) {
  InitialStateEmission const emission{momenta};
  double const kernel = cf * (1 + square(1 - emission.xbar)) / emission.xbar;
  return {cf / (emission.v[0] * emission.v[1]) *
              (emission.born_along_beam(0) + emission.born_along_beam(1)),
          {kernel / emission.v[0] * emission.born_before(0),
           kernel / emission.v[1] * emission.born_before(1)}};
}

/// g q > V q, where the gluon is parton `leg`.
WS_INLINE RealEmission incoming_gluon(Momenta const& momenta, int leg) {
  InitialStateEmission const emission{momenta};
  double const xbar = emission.xbar, pole = tr / emission.v[leg];
  RealEmission terms{pole * (square(xbar) * momenta.born_along(momenta.emitted, leg) +
                             emission.born_along_beam(1 - leg))};
  terms.dipoles[leg] = pole * (1 - 2 * xbar * (1 - xbar)) * emission.born_before(leg);
  return terms;
}

}  // namespace wellspring::processes::nlo
