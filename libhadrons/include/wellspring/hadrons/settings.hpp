#pragma once

#include <string>

#include "wellspring/hadrons/cluster_settings.hpp"
#include "wellspring/hadrons/underlying_event_settings.hpp"

namespace wellspring::hadrons {

/// The card's [hadrons].
struct Settings {
  ClusterSettings clusters;
  UnderlyingEventSettings underlying_event;
  /// Particles that live longer are not decayed.
  double stable_ctau_mm = 10;
  /// The path of a table of particles and decays; empty for the built-in one.
  std::string decay_table;
  bool decays = true;
  /// Whether outgoing leptons radiate.
  bool photons = true;
};

}  // namespace wellspring::hadrons
