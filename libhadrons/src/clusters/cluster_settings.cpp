#include "wellspring/hadrons/cluster_settings.hpp"

namespace wellspring::hadrons {

ClusterSettings::ClusterSettings()
    : gluon_mass{0.95}, fission_mass{3.0}, fission_mass_charm{2.8}, fission_mass_bottom{3.0},
      fission_exponent{0.8}, fission_exponent_charm{0.6}, fission_exponent_bottom{0.6},
      smearing{0.7}, smearing_charm{0.3}, smearing_bottom{0.1}, strange_fission{0.45},
      strange_decay{0.45}, baryon_probability{0.26}, strange_diquark{0.5}, decuplet_weight{0.4},
      vector_weight{0.7}, excited_weight{0.5}, eta_weight{1}, eta_prime_weight{1},
      reconnection_probability{0.5},
      x{1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0.5, 1, 1, 1} {}

}  // namespace wellspring::hadrons
