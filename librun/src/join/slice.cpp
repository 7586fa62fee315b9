#include "slice.hpp"

#include <algorithm>

#include "wellspring/core/math.hpp"

namespace wellspring::run {
namespace {

/// Whether each subprocess of the line has a charged lepton and its antiparticle.
bool has_lepton_pair(ProcessNames const& line) {
  auto const has = [&](char const* name) { return std::ranges::count(line.outgoing, name) > 0; };
  auto const is_neutrino = [](std::string const& name) { return name.starts_with('v'); };
  return (has("e+") && has("e-")) || (has("mu+") && has("mu-")) || (has("ta+") && has("ta-")) ||
         (has("l+") && has("l-") && std::ranges::none_of(line.outgoing, is_neutrino));
}

}  // namespace

Slice::Slice(Card const& card) : lines(card.process.lines.begin(), card.process.lines.end()) {
  auto const& cuts = card.process.cuts;
  // Without a pair of leptons the cut passes every event.
  if (!lines.empty() && std::ranges::all_of(lines, has_lepton_pair)) {
    ranges["mll"] = {cuts.mll_min.value_or(0), cuts.mll_max.value_or(infinity)};
  }
}

bool are_disjoint(Slice const& a, Slice const& b) {
  return std::ranges::any_of(a.ranges, [&](auto const& entry) {
    auto const other = b.ranges.find(entry.first);
    return other != b.ranges.end() && (entry.second.second <= other->second.first ||
                                       other->second.second <= entry.second.first);
  });
}

bool bounds_a_slice(std::string_view key) { return key == "cuts.mll_min" || key == "cuts.mll_max"; }

void widen_cuts(Card& card, Card const& other) {
  auto& cuts = card.process.cuts;
  auto const& others = other.process.cuts;
  cuts.mll_min = std::min(cuts.mll_min, others.mll_min);
  cuts.mll_max =
      cuts.mll_max && others.mll_max ? std::max(cuts.mll_max, others.mll_max) : std::nullopt;
}

}  // namespace wellspring::run
