#pragma once

#include "built_in/model.hpp"
#include "wellspring/physics/detail/born.hpp"

// Every real-emission term is a sum of Born terms.
namespace wellspring::processes::nlo {

using physics::Angular;
using physics::BornCouplings;

/// What the masses of taus change in a Born term, which is then exact: its cosine is shifted, and
/// it gains a constant. Real emission is the same sum of Born terms for any leptons.
struct MassTerms {
  double shift = 0, constant = 0;

  MassTerms() = default;

  WS_INLINE MassTerms(BornCouplings const& couplings, double const (&masses)[2], double mass2) {
    if (couplings.width == 0 || masses[0] + masses[1] == 0) return;
    // A mass lets the leptons' two chiralities interfere.
    double squares = 0, interference = 0;
    for (int quark = 0; quark < 2; ++quark) {
      auto const left = couplings.exchange(quark, 0, mass2);
      auto const right = couplings.exchange(quark, 1, mass2);
      squares += square(left.re) + square(left.im) + square(right.re) + square(right.im);
      interference += left.re * right.re + left.im * right.im;
    }
    shift = (square(masses[0]) - square(masses[1])) / mass2;
    constant = 8 * masses[0] * masses[1] / mass2 * interference / squares - square(shift);
  }

  WS_INLINE Angular added_to(Angular const& massless, int leg) const {
    if (shift == 0 && constant == 0) return massless;
    double const cosine = massless.odd / 2 + (leg == 0 ? shift : -shift);
    return {1 + square(cosine) + constant, 2 * cosine};
  }
};

/// The momenta of an S or H event. Energies are positive, whether a particle comes in or not.
struct Momenta {
  /// With hadron beams, those of beam 1 and beam 2. With ee beams, the quark and the antiquark.
  physics::FourVector partons[2];
  /// Two leptons, or a stable boson and nothing. With ee beams, beam 1 and beam 2.
  physics::FourVector colourless[2];
  /// Of an H event alone.
  physics::FourVector emitted;
  MassTerms mass_terms = {};

  WS_INLINE physics::FourVector boson() const { return colourless[0] + colourless[1]; }

  /// Of a Born process whose parton `leg` points along `p` in the boson's rest frame.
  WS_INLINE Angular born_along(physics::FourVector const& p, int leg) const {
    return mass_terms.added_to(physics::born_along(p, leg, colourless), leg);
  }
};

/// `colourless` holds the PDG numbers of two leptons, or of a stable boson and 0. No CKM element is
/// included.
BornCouplings born_couplings(Model const& model, int quark, int const (&colourless)[2],
                             bool hadronic);

}  // namespace wellspring::processes::nlo
