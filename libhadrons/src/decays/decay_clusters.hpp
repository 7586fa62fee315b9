#pragma once

#include "wellspring/hadrons/cluster_settings.hpp"

namespace wellspring::hadrons {

/// The cluster model of partonic decays. It follows the PDG's inclusive yields of B and D mesons,
/// and stays as it is when hadronisation is tuned.
ClusterSettings clusters_in_decays();

}  // namespace wellspring::hadrons
