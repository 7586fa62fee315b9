#include "learned_map.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace wellspring::bases::detail {
namespace {

/// Every eighth part of the bins, and halves of that towards the ends, where a tail's bins grow.
std::vector<int> kept_edges(int bins) {
  std::vector<int> kept;
  for (int part = 0; part <= 8; ++part) kept.push_back(part * bins / 8);
  for (int edge = bins / 16; edge > 0; edge /= 2) kept.insert(kept.end(), {edge, bins - edge});
  std::ranges::sort(kept);
  kept.erase(std::ranges::unique(kept).begin(), kept.end());
  return kept;
}

/// A rising cubic through the kept edges, with the slopes of Fritsch and Butland, SIAM J. Sci.
/// Stat. Comput. 5 (1984) 300.
void interpolate(std::span<double> edges, std::vector<int> const& kept) {
  std::size_t const last = kept.size() - 1;
  auto const secant = [&](std::size_t i) {
    return (edges[kept[i + 1]] - edges[kept[i]]) / (kept[i + 1] - kept[i]);
  };
  auto const slope = [&](std::size_t i) {
    return 2 / (1 / secant(i > 0 ? i - 1 : 0) + 1 / secant(std::min(i, last - 1)));
  };
  for (std::size_t i = 0; i < last; ++i) {
    int const count = kept[i + 1] - kept[i];
    double const mean = secant(i), left = slope(i) - mean, right = slope(i + 1) - mean;
    for (int k = 1; k < count; ++k) {
      double const t = static_cast<double>(k) / count;
      edges[kept[i] + k] = edges[kept[i]] + k * (mean + (1 - t) * ((1 - t) * left - t * right));
    }
  }
}

/// Averages the edges of components that are alike, by their sizes.
void share_edges(Map& map, std::vector<Component> const& components, Outcome const& vegas) {
  struct Family {
    std::vector<double> edges;
    double size = 0;
  };
  std::map<int, Family> families;
  auto const for_each_alike = [&](auto const& visit) {
    std::span<double> rest = map.edges;
    for (std::size_t i = 0; i < components.size(); ++i) {
      std::size_t const length = std::size_t(components[i].dimension) * (map.bins + 1);
      if (!components[i].choices.empty())
        visit(families[components[i].dimension], rest.first(length), i);
      rest = rest.subspan(length);
    }
  };
  for_each_alike([&](Family& family, std::span<double> edges, std::size_t i) {
    double const size = std::sqrt(vegas.components[i].absolute_integral) + 1e-150;
    family.edges.resize(edges.size());
    family.size += size;
    for (std::size_t k = 0; k < edges.size(); ++k) family.edges[k] += size * edges[k];
  });
  for_each_alike([](Family const& family, std::span<double> edges, std::size_t /*i*/) {
    for (std::size_t k = 0; k < edges.size(); ++k) edges[k] = family.edges[k] / family.size;
  });
}

}  // namespace

std::vector<int> all_choices(std::vector<Component> const& components) {
  std::vector<int> all;
  for (Component const& component : components) {
    all.insert(all.end(), component.choices.begin(), component.choices.end());
    if (component.choices.empty()) all.resize(all.size() + component.dimension);
  }
  return all;
}

Map smoothed(Map map, std::vector<Component> const& components, Outcome const& vegas) {
  share_edges(map, components, vegas);
  auto const choices = all_choices(components);
  auto const kept = kept_edges(map.bins);
  std::size_t const length = map.bins + 1;
  for (std::size_t axis = 0; axis < choices.size(); ++axis) {
    auto const edges = std::span{map.edges}.subspan(axis * length, length);
    std::vector<double> smooth{edges.begin(), edges.end()};
    interpolate(smooth, choices[axis] > 0 ? std::vector{0, map.bins} : kept);
    // Bins of a few roundings' width may have closed.
    if (std::ranges::adjacent_find(smooth, std::greater_equal{}) == smooth.end())
      std::ranges::copy(smooth, edges.begin());
  }
  return map;
}

}  // namespace wellspring::bases::detail
