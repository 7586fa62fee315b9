#pragma once

#include <span>

namespace wellspring::hadrons {

/// The parameters of the cluster model, which docs/hadrons.md describes. Masses are in GeV.
struct ClusterSettings {
  /// The tune.
  ClusterSettings();

  double gluon_mass;
  double fission_mass, fission_mass_charm, fission_mass_bottom;
  double fission_exponent, fission_exponent_soft, fission_exponent_bottom;
  double strange_fission, baryon_fission;
  double strange_decay, baryon_decay, baryon_leading;
  double smearing, smearing_soft, smearing_bottom;
  double vector_weight, strange_vector, excited_weight, eta_weight;
  double vector_diquark, strange_diquark, double_strange_diquark, decuplet_weight;
  double reconnection_probability;
};

struct ClusterParameter {
  /// Its key in the card's [hadrons].
  char const* name;
  double ClusterSettings::* member;
  double tuned, lowest, highest;
};

/// One for each member of ClusterSettings.
std::span<ClusterParameter const> cluster_parameters();

/// Throws InputError for a parameter out of its range.
void validate(ClusterSettings const& settings);

}  // namespace wellspring::hadrons
