#pragma once

#include "wellspring/physics/four_vector.hpp"
#include "wellspring/physics/particle_id.hpp"

// The squared Born amplitude of a quark pair and a boson or lepton pair, as a product of couplings
// and a function of one angle. Energies are positive, whether a particle comes in or not.
namespace wellspring::physics {

/// A sum of terms (1 + c^2, 2 c), where c is a cosine between a quark and a lepton.
struct Angular {
  double even = 0, odd = 0;
};

WS_INLINE Angular operator+(Angular const& a, Angular const& b) {
  return {a.even + b.even, a.odd + b.odd};
}
WS_INLINE Angular operator-(Angular const& a, Angular const& b) {
  return {a.even - b.even, a.odd - b.odd};
}
WS_INLINE Angular operator*(double factor, Angular const& a) {
  return {factor * a.even, factor * a.odd};
}

/// Of a Born process whose quark `leg`, 0 or 1, points along `p` in the boson's rest frame.
/// `colourless` are two leptons, or a stable boson and nothing.
WS_INLINE Angular born_along(FourVector const& p, int leg, FourVector const (&colourless)[2]) {
  bool const is_stable = colourless[1].e == 0;
  if (is_stable) return {1, 0};
  double const cosine =
      dot(p, colourless[1] - colourless[0]) / dot(p, colourless[0] + colourless[1]);
  return {1 + square(cosine), leg == 0 ? 2 * cosine : -2 * cosine};
}

/// Without a CKM element. `quark` and `lepton` are the PDG numbers of the first of each.
WS_INLINE double born_squared(Angular const& couplings, Angular const& angular, int quark,
                              int lepton) {
  double const sign = (quark > 0) == (lepton > 0) ? 1 : -1;
  return couplings.even * angular.even + sign * couplings.odd * angular.odd;
}

/// The couplings of a quark pair to a stable boson, or through photon and W or Z to a lepton pair.
struct BornCouplings {
  /// Products of a quark's and a lepton's couplings to the W or Z, by their chiralities.
  double massive[2][2] = {};
  double photon = 0;
  double mass = 0;
  /// 0 for a stable boson, whose couplings are `massive[chirality][0]`.
  double width = 0;
  bool running_width = false;
  /// Sums over colours, and averages over what comes in.
  double average = 0;

  struct Exchange {
    double re, im;
  };

  /// The photon's and the boson's couplings times their propagators and `mass2`, by chiralities.
  WS_INLINE Exchange exchange(int quark, int lepton, double mass2) const {
    double const off_shell = mass2 - square(mass);
    double const own_width = running_width ? width * mass2 / square(mass) : width;
    double const pole = mass2 / (square(off_shell) + square(mass * own_width));
    double const resonant = massive[quark][lepton] * pole;
    return {photon + resonant * off_shell, -resonant * mass * own_width};
  }

  /// The factors on an Angular that give the squared amplitude, if parton 0 and lepton 0 are both
  /// fermions or both antifermions. If not, the odd one changes its sign.
  WS_INLINE Angular at(double mass2) const {
    if (width == 0) {
      return {2 * average * mass2 * (square(massive[0][0]) + square(massive[1][0])), 0};
    }
    Angular sum;
    for (int quark = 0; quark < 2; ++quark) {
      for (int lepton = 0; lepton < 2; ++lepton) {
        Exchange const own = exchange(quark, lepton, mass2);
        sum = sum + (square(own.re) + square(own.im)) * Angular{1, quark == lepton ? 1.0 : -1.0};
      }
    }
    return average * sum;
  }
};

/// The couplings of every such process.
struct BornTable {
  /// For up-type and down-type quarks; and for neutrinos, charged leptons and a stable Z.
  BornCouplings neutral[2][3];
  /// For leptons, and for a stable W.
  BornCouplings charged[2];
  /// The squares of the CKM elements of u and c with d, s and b.
  double ckm2[2][3] = {};

  /// 0 if the partons are no quark pair that couples. `colourless` holds the PDG numbers of two
  /// leptons, or of a stable boson and 0.
  WS_INLINE double squared_amplitude(int parton, int other, int const (&colourless)[2],
                                     double mass2, Angular const& angular) const {
    if (!pdg::is_quark(parton) || !pdg::is_quark(other) || (parton > 0) == (other > 0)) return 0;
    int const a = pdg::magnitude(parton), b = pdg::magnitude(other);
    bool const is_stable = colourless[1] == 0;
    auto const with = [&](BornCouplings const& couplings) {
      return born_squared(couplings.at(mass2), angular, parton, colourless[0]);
    };
    if (pdg::three_charge(colourless[0]) + pdg::three_charge(colourless[1]) == 0) {
      return a == b ? with(neutral[a % 2][is_stable ? 2 : pdg::magnitude(colourless[0]) % 2]) : 0;
    }
    if (a % 2 == b % 2) return 0;
    int const up = a % 2 == 0 ? a : b, down = a + b - up;
    return ckm2[up / 2 - 1][down / 2] * with(charged[is_stable ? 1 : 0]);
  }
};

}  // namespace wellspring::physics
