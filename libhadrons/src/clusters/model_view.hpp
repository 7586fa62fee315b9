#pragma once

#include <cstdint>

#include "clusters/flavours.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/core/span.hpp"
#include "wellspring/hadrons/detail/species.hpp"

// The cluster model's parameters and tables, as kernels see them. Masses are in GeV.
namespace wellspring::hadrons {

/// One or two hadrons that a cluster can become. A list of them is sorted by threshold.
struct HadronChoice {
  /// The sum of the nominal masses.
  double threshold = 0;
  /// The sum of the weights up to and with this one.
  double cumulative = 0;
  /// The hadron that holds each end. A single hadron is the first.
  std::int32_t id[2] = {};
  std::int16_t species[2] = {};
  float first_mass = 0;
};

struct ChoiceList {
  std::uint32_t first = 0, count = 0;
};

/// What a cluster of two given flavours can do.
struct FlavourPair {
  ChoiceList singles;
  /// Decays by a new quark pair, and by a new diquark pair.
  ChoiceList by_quarks, by_diquarks;
  /// The lowest thresholds of the last two lists; infinite for an empty one. A cluster that is not
  /// above the first becomes one hadron.
  double pair_threshold = 0, baryon_threshold = 0;
  /// A cluster above this mass splits.
  double fission_limit = 0;
};

struct ClusterModelView {
  SpeciesView table;
  Span<FlavourPair const> pairs;
  Span<HadronChoice const> choices;

  double constituent_mass[flavour_count] = {};
  double gluon_mass = 0;
  /// The cumulative probabilities of a new pair's flavour.
  double gluon_flavours[flavour_count] = {}, fission_flavours[flavour_count] = {};
  /// These are ClusterSettings'.
  double fission_exponent = 0, fission_exponent_soft = 0, fission_exponent_bottom = 0;
  double baryon_decay = 0, baryon_leading = 0;
  double smearing = 0, smearing_soft = 0, smearing_bottom = 0;
  double reconnection_probability = 0;

  WS_INLINE FlavourPair const& pair(Flavour first, Flavour second) const {
    return pairs[first * flavour_count + second];
  }

  /// The start of a list, up to the last choice with a threshold below `mass`.
  WS_INLINE Span<HadronChoice const> open(ChoiceList list, double mass) const {
    std::uint32_t low = 0, high = list.count;
    while (low < high) {
      std::uint32_t const middle = (low + high) / 2;
      bool const is_open = choices[list.first + middle].threshold < mass;
      low = is_open ? middle + 1 : low;
      high = is_open ? high : middle;
    }
    return choices.subspan(list.first, low);
  }
};

/// By weight, for a uniform `r`.
WS_INLINE HadronChoice const& pick(Span<HadronChoice const> choices, double r) {
  WS_EXPECT(!choices.empty());
  auto high = static_cast<std::uint32_t>(choices.size() - 1);
  double const target = r * choices[high].cumulative;
  std::uint32_t low = 0;
  while (low < high) {
    std::uint32_t const middle = (low + high) / 2;
    bool const is_later = choices[middle].cumulative < target;
    low = is_later ? middle + 1 : low;
    high = is_later ? high : middle;
  }
  return choices[low];
}

/// `cumulative` ends at 1.
WS_INLINE Flavour pick_flavour(double const (&cumulative)[flavour_count], double r) {
  Flavour flavour = 0;
  while (flavour + 1 < flavour_count && cumulative[flavour] < r) ++flavour;
  return flavour;
}

}  // namespace wellspring::hadrons
