#include "decays/decay_clusters.hpp"

namespace wellspring::hadrons {

ClusterSettings clusters_in_decays() {
  ClusterSettings settings;
  settings.fission_mass = 1.8;
  settings.fission_mass_charm = 2.8;
  settings.fission_mass_bottom = 3;
  settings.fission_exponent = settings.fission_exponent_soft = 0.8;
  settings.fission_exponent_bottom = 0.8;
  settings.strange_fission = settings.strange_decay = 0.7;
  settings.baryon_fission = 0;
  settings.baryon_decay = 0.35;
  settings.smearing_soft = 1000;
  settings.vector_weight = 1.5;
  settings.strange_vector = settings.excited_weight = 1;
  settings.eta_weight = 0.7;
  settings.vector_diquark = 1;
  settings.strange_diquark = 0.5;
  settings.double_strange_diquark = 0.25;
  settings.decuplet_weight = 0.4;
  return settings;
}

}  // namespace wellspring::hadrons
