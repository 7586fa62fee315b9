#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "card/process_names.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::run {

/// What a card generates: its process lines, within the ranges to which its cuts confine them.
struct Slice {
  std::vector<ProcessNames> lines;
  /// The lowest and the highest value that pass, by a spelling of the quantity.
  std::map<std::string, std::pair<double, double>> ranges;
  /// Those of cuts.require that are no such limit.
  std::set<std::string> conditions;

  explicit Slice(Card const& card);
  auto operator<=>(Slice const&) const = default;
};

/// Whether the ranges of some quantity have no value in common.
bool are_disjoint(Slice const& a, Slice const& b);

/// Whether slices of one process may differ in this key of their cards.
bool bounds_a_slice(std::string_view key);

/// Loosens a card's cuts so that they pass another slice's events too.
void widen_cuts(Card& card, Card const& other);

}  // namespace wellspring::run
