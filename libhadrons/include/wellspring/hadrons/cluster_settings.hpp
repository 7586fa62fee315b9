#pragma once

#include <span>

namespace wellspring::hadrons {

/// The parameters of the cluster model, which docs/hadrons.md describes. Masses are in GeV.
struct ClusterSettings {
  /// The tune.
  ClusterSettings();

  double gluon_mass;
  double fission_mass, fission_mass_charm, fission_mass_bottom;
  double fission_exponent, fission_exponent_charm, fission_exponent_bottom;
  double smearing, smearing_charm, smearing_bottom;
  double strange_fission, strange_decay;
  double baryon_probability, strange_diquark, decuplet_weight;
  double vector_weight, excited_weight, eta_weight, eta_prime_weight;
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
