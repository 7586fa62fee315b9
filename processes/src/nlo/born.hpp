#pragma once

#include "built_in/model.hpp"
#include "wellspring/physics/four_vector.hpp"

// The squared Born amplitude of a quark pair and a boson or lepton pair, as a product of couplings
// and a function of one angle. Every real-emission term is a sum of such functions.
namespace wellspring::processes::nlo {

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

/// The momenta of an S or H event. Energies are positive, whether a particle comes in or not.
struct Momenta {
  /// With hadron beams, those of beam 1 and beam 2. With ee beams, the quark and the antiquark.
  physics::FourVector partons[2];
  /// Two leptons, or a stable boson and nothing. With ee beams, beam 1 and beam 2.
  physics::FourVector colourless[2];
  /// Of an H event alone.
  physics::FourVector emitted;

  WS_INLINE physics::FourVector boson() const { return colourless[0] + colourless[1]; }

  /// Of a Born process whose parton `leg` points along `p` in the boson's rest frame.
  WS_INLINE Angular born_along(physics::FourVector const& p, int leg) const {
    bool const is_stable = colourless[1].e == 0;
    if (is_stable) return {1, 0};
    double const cosine = physics::dot(p, colourless[1] - colourless[0]) / physics::dot(p, boson());
    return {1 + square(cosine), leg == 0 ? 2 * cosine : -2 * cosine};
  }
};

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

  /// The factors on an Angular that give the squared amplitude, if parton 0 and lepton 0 are both
  /// fermions or both antifermions. If not, the odd one changes its sign.
  WS_INLINE Angular at(double mass2) const {
    if (width == 0) {
      return {2 * average * mass2 * (square(massive[0][0]) + square(massive[1][0])), 0};
    }
    double const off_shell = mass2 - square(mass);
    double const own_width = running_width ? width * mass2 / square(mass) : width;
    double const pole = mass2 / (square(off_shell) + square(mass * own_width));
    Angular sum;
    for (int quark = 0; quark < 2; ++quark) {
      for (int lepton = 0; lepton < 2; ++lepton) {
        double const resonant = massive[quark][lepton] * pole;
        double const strength =
            square(photon + resonant * off_shell) + square(resonant * mass * own_width);
        sum = sum + strength * Angular{1, quark == lepton ? 1.0 : -1.0};
      }
    }
    return average * sum;
  }
};

/// `colourless` holds the PDG numbers of two leptons, or of a stable boson and 0. No CKM element is
/// included.
BornCouplings born_couplings(Model const& model, int quark, int const (&colourless)[2],
                             bool hadronic);

}  // namespace wellspring::processes::nlo
