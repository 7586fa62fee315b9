#pragma once

#include "built_in/model.hpp"
#include "wellspring/physics/detail/born.hpp"

// Every real-emission term is a sum of Born terms.
namespace wellspring::processes::nlo {

using physics::Angular;
using physics::BornCouplings;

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
    return physics::born_along(p, leg, colourless);
  }
};

/// `colourless` holds the PDG numbers of two leptons, or of a stable boson and 0. No CKM element is
/// included.
BornCouplings born_couplings(Model const& model, int quark, int const (&colourless)[2],
                             bool hadronic);

}  // namespace wellspring::processes::nlo
