#pragma once

#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

enum class Chirality { left, right };

/// The electroweak parameters at tree level, with the derived ones worked out.
struct Model {
  /// Throws InputError for a value that makes no sense.
  explicit Model(ModelSettings const& settings);

  double alpha;
  double z_mass, z_width, w_mass, w_width;
  double sin2_theta_w;
  std::array<std::array<double, 3>, 3> ckm;
  Arithmetic arithmetic;

  // A fermion's couplings to the bosons, the charge e included.
  double photon_coupling(int fermion) const;
  double z_coupling(int fermion, Chirality chirality) const;
  double w_coupling() const;
  double ckm_element(int up_quark, int down_quark) const;
};

}  // namespace wellspring::processes
