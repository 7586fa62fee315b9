#pragma once

#include "wellspring/physics/particle_table.hpp"

namespace wellspring::hadrons {

/// The mass of a quark or diquark in the partonic decay of a hadron, in GeV. These are apart from
/// the masses of hadronisation, so that a tune leaves the decays as they are.
WS_INLINE double quark_mass_in_decay(int id) {
  auto const mass_of = [](int quark) {
    namespace pdg = physics::pdg;
    if (quark >= pdg::charm) return quark == pdg::charm ? 1.6 : 4.8;
    return quark == pdg::strange ? 0.45 : 0.3;
  };
  int const number = physics::pdg::magnitude(id);
  return number < 10 ? mass_of(number) : mass_of(number / 1000) + mass_of(number / 100 % 10);
}

}  // namespace wellspring::hadrons
