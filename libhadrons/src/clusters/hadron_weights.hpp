#pragma once

#include <cstdint>
#include <vector>

#include "clusters/flavours.hpp"
#include "wellspring/hadrons/cluster_settings.hpp"
#include "wellspring/hadrons/detail/species_table.hpp"

namespace wellspring::hadrons {

/// A diquark's quarks, by their PDG numbers, and its spin.
struct Diquark {
  explicit Diquark(Flavour flavour)
      : heavier{number_of(flavour) / 1000},
        lighter{number_of(flavour) / 100 % 10},
        spin{number_of(flavour) % 10 / 2} {}

  int heavier, lighter, spin;
};

struct WeightedHadron {
  std::int32_t id;
  /// Its place in the table.
  std::int16_t species;
  /// From its spin, its flavour wave function and its multiplet. It is above 0.
  double weight;
};

/// The hadrons of the table that hold a cluster's end 0 and end 1 of these flavours.
std::vector<WeightedHadron> hadrons_of(Flavour first, Flavour second,
                                       ClusterSettings const& settings, SpeciesTable const& table);

}  // namespace wellspring::hadrons
