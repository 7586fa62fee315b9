#pragma once

#include "parton_state.hpp"

namespace wellspring::shower {

/// The squared amplitude of q q~ > t t~ or g g > t t~, over g^4 and averaged over what comes in
/// (Combridge, Nucl. Phys. B151 (1979) 429). Two gluons have two colour flows, which share it as
/// they do at leading colour. It is 0 for any other state of two partons and a top pair.
///
/// Tops of unequal masses count as a pair of equal ones with their momentum in the rest frame.
WS_INLINE double top_pair_born(PartonState const& core) {
  int const top = core.flavours[2] > 0 ? 2 : 3, antitop = 5 - top;
  int const neighbour = int{core.partners[top][0]};
  if (!core.is_incoming(neighbour)) return 0;
  physics::FourVector const &near = core.momenta[neighbour], &far = core.momenta[1 - neighbour];
  double const s = dipole_q2(near, far);
  double const masses = core.top_mass2[0] + core.top_mass2[1];
  double const rho = (2 * s * masses - square(core.top_mass2[0] - core.top_mass2[1])) / square(s);
  // The velocity times the cosine of the angle between the top and its colour neighbour.
  double const along = dot(far - near, core.momenta[top] - core.momenta[antitop]) / s;
  double const tau_near = (1 - along) / 2, tau_far = (1 + along) / 2;
  double const squares = square(tau_near) + square(tau_far), product = tau_near * tau_far;
  if (core.is_gluon(0) && core.is_gluon(1)) {
    return (1 / (6 * product) - 3.0 / 8) * (squares + rho - square(rho) / (4 * product)) *
           square(tau_far) / squares;
  }
  return core.flavours[0] == -core.flavours[1] ? 4.0 / 9 * (squares + rho / 2) : 0;
}

}  // namespace wellspring::shower
