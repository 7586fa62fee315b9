#pragma once

#include <cmath>

#include "wellspring/core/portability.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::physics {

/// Two massless beams that meet head on; the first moves along +z. Energies in GeV.
struct Beams {
  int id[2] = {pdg::proton, pdg::proton};
  double energy[2] = {0, 0};

  /// Of beam 0 or 1. The PDG numbers hadrons and nuclei from 100 up.
  WS_HOST_DEVICE bool is_hadron(int beam) const { return pdg::magnitude(id[beam]) > 100; }
  WS_HOST_DEVICE bool has_hadron() const { return is_hadron(0) || is_hadron(1); }
  WS_HOST_DEVICE bool are_hadrons() const { return is_hadron(0) && is_hadron(1); }
  WS_HOST_DEVICE double s() const { return 4 * energy[0] * energy[1]; }
  WS_HOST_DEVICE double sqrt_s() const { return std::sqrt(s()); }

  /// The flavour to ask a proton's PDF for, to find `parton` in beam 0 or 1.
  WS_HOST_DEVICE int flavour_in_proton(int beam, int parton) const {
    return id[beam] < 0 ? pdg::antiparticle(parton) : parton;
  }
};

}  // namespace wellspring::physics
