#include "decays/decay_clusters.hpp"

namespace wellspring::hadrons {

ClusterSettings clusters_in_decays() {
  ClusterSettings settings;
  settings.fission_mass = 1.8;
  settings.fission_mass_charm = 2.8;
  settings.fission_exponent = settings.fission_exponent_charm = 0.8;
  settings.strange_fission = settings.strange_decay = 0.7;
  settings.baryon_probability = 0.35;
  settings.strange_diquark = 0.5;
  settings.decuplet_weight = 0.4;
  settings.vector_weight = 1.5;
  settings.excited_weight = 1;
  settings.eta_weight = settings.eta_prime_weight = 0.7;
  return settings;
}

}  // namespace wellspring::hadrons
