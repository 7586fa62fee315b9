#include "checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "learning/plan.hpp"
#include "learning/surrogate.hpp"
#include "wellspring/bases/detail/device_map.hpp"
#include "wellspring/bases/detail/hypercubes.hpp"

namespace wellspring::bases::detail {
namespace {

constexpr std::size_t max_axes = 1 << 17;

template <class T>
void check_range(char const* name, T value, std::type_identity_t<T> least,
                 std::type_identity_t<T> most) {
  if (!(value >= least && value <= most)) {
    throw InputError(fmt::format("{} is {}; it must be from {} to {}", name, value, least, most));
  }
}

void check_component(Component const& component) {
  auto const refuse = [&](std::string const& cause) {
    throw InputError(fmt::format("component '{}' {}", component.name, cause));
  };
  int const dimension = component.dimension;
  if (dimension < 1 || dimension > max_dimension) {
    refuse(fmt::format("has {} dimensions; it needs from 1 to {}", dimension, max_dimension));
  }
  for (int const axis : component.stratified) {
    if (axis < 0 || axis >= dimension || std::ranges::count(component.stratified, axis) > 1) {
      refuse(fmt::format("stratifies axis {}; axes go from 0 to {}, and each may be named once",
                         axis, dimension - 1));
    }
  }
  if (!component.box.empty() && std::ssize(component.box) != dimension) {
    refuse(fmt::format("has {} intervals for {} dimensions", component.box.size(), dimension));
  }
  auto const is_too_many = [](int choices) { return choices < 0 || choices > max_choices; };
  if (!component.choices.empty() && (std::ssize(component.choices) != dimension ||
                                     std::ranges::any_of(component.choices, is_too_many))) {
    refuse(fmt::format("needs no choices, or from 0 to {} for each of its axes", max_choices));
  }
  double log_volume = 0;
  for (int axis = 0; axis < std::ssize(component.box); ++axis) {
    auto const [lower, upper] = component.box[axis];
    // A stretch reaches 1 / epsilon times as far as its finite limit.
    bool const is_stretched = std::isinf(lower) || std::isinf(upper);
    double const largest = component.single_precision ? (is_stretched ? 1e30 : FLT_MAX)
                                                      : (is_stretched ? 1e250 : DBL_MAX / 4);
    auto const is_usable = [&](double x) { return std::isinf(x) || std::abs(x) <= largest; };
    if (!is_usable(lower) || !is_usable(upper)) {
      refuse(fmt::format(
          "has the limits {} and {}; each must be infinite, or a number of size {:.2g} at most",
          lower, upper, largest));
    }
    if (is_stretched && lower == upper)
      refuse(fmt::format("has {} for both limits of an axis", lower));
    auto const [box, stretch] = finite_axis(component, axis);
    log_volume += std::log10(std::abs(box.upper - box.lower) * std::max(stretch.scale, 1.0));
    if (std::isfinite(log_volume) && std::abs(log_volume) > 280) {
      refuse("has a box whose volume is not between 1e-280 and 1e280; rescale its axes");
    }
  }
}

void require(bool sound, char const* part) {
  if (!sound) throw InputError(fmt::format("the grid's {} not valid", part));
}

void check_map(Grid const& grid) {
  auto const& [bins, edges] = grid.map;
  require(bins >= 1 && bins <= max_bins && edges.size() == count_axes(grid.components) * (bins + 1),
          "map is");
  for (std::size_t first = 0; first < edges.size(); first += bins + 1) {
    bool rising = edges[first] == 0 && edges[first + bins] == 1;
    for (std::size_t i = first; i < first + bins; ++i) rising &= edges[i] < edges[i + 1];
    require(rising, "map is");
  }
}

void check_maxima(Grid const& grid) {
  Maxima const& maxima = grid.maxima;
  std::size_t cubes = 0;
  for (int const bits : maxima.bits) {
    require(bits >= 0 && bits <= max_hypercube_bits, "maxima are");
    cubes += std::size_t{1} << bits;
  }
  require(maxima.masses.size() == cubes && maxima.integrals.size() == cubes, "maxima are");
  if (cubes == 0) return;
  auto const has_positive_sum = [](std::vector<double> const& values) {
    double const sum = std::accumulate(values.begin(), values.end(), 0.0);
    return sum > 0 && std::isfinite(sum);
  };
  require(maxima.bits.size() == grid.components.size() && cubes <= 2U << max_hypercube_bits &&
              std::ranges::min(maxima.masses) > 0 && has_positive_sum(maxima.masses) &&
              std::ranges::min(maxima.integrals) >= 0 && has_positive_sum(maxima.integrals) &&
              maxima.efficiency > 0 && maxima.efficiency <= 1,
          "maxima are");
}

void check_network(Network const& network, Grid const& grid, int steps) {
  int const width = network.width;
  require(width >= 0 && width <= max_width && width % 8 == 0 &&
              network.weights.size() ==
                  (width > 0 ? NetworkLayout{grid.components, width, steps}.size : 0) &&
              (width == 0 || is_learnable(grid.components, 1)),
          "networks are");
}

void check_networks(Grid const& grid) {
  Maxima const& maxima = grid.maxima;
  std::size_t const count = grid.components.size();
  std::size_t const features = maxima.feature_scales.size() / (2 * count);
  require(maxima.screen_network.width == 0 ||
              (features > 0 && features <= max_features &&
               maxima.screen_coefficients.size() == count * (features + 1)),
          "networks are");
  check_network(grid.learned_map, grid, 0);
  check_network(maxima.screen_network, grid, FeatureInputs::steps(static_cast<int>(features)));
}

void check_probe_arrays(Grid const& grid) {
  Probes const& probes = grid.probes;
  std::size_t coordinates = 0;
  for (auto const component : probes.components) {
    require(component < grid.components.size(), "probe points are");
    coordinates += grid.components[component].dimension;
  }
  require(std::ranges::is_sorted(probes.components) && probes.coordinates.size() == coordinates &&
              probes.indices.size() == probes.components.size() &&
              probes.values.size() == probes.components.size(),
          "probe points are");
}

void check_start(Grid const& start, std::vector<Component> const& components, int bins) {
  check_grid(start);
  if (!std::ranges::equal(start.components, components, {}, &Component::dimension,
                          &Component::dimension)) {
    throw InputError(
        "the grid to start from has other components or dimensions than the integrand");
  }
  if (bins != 0 && bins != start.map.bins) {
    throw InputError(
        fmt::format("bins is {}, but the grid to start from has {}", bins, start.map.bins));
  }
}

}  // namespace

std::size_t count_axes(std::vector<Component> const& components) {
  std::size_t axes = 0;
  for (auto const& component : components) axes += component.dimension;
  return axes;
}

int check_feature_count(int count) {
  check_range("the integrand's count of features", count, 0, max_features);
  return count;
}

int check_value_count(int count) {
  check_range("the number of integrands", count, 1, max_values);
  return count;
}

double check_cost(double cost) {
  check_range("the integrand's cost", cost, 1, 1e15);
  return cost;
}

void check_batch(std::size_t batch) { check_range("the batch size", batch, 0, max_batch); }

void check_components(std::vector<Component> const& components) {
  check_range("the number of components", components.size(), 1, max_components);
  for (auto const& component : components) check_component(component);
  check_range("the number of axes of all components", count_axes(components), 1, max_axes);
}

void check_options(Options const& options, std::vector<Component> const& components) {
  check_range("precision", options.precision, 0, 1);
  check_range("absolute_precision", options.absolute_precision, 0, DBL_MAX);
  check_range("adapt_precision", options.adapt_precision, 0, 1);
  check_range("iterations", options.iterations, 1, max_iterations);
  check_range("adapt_iterations", options.adapt_iterations, 0, max_iterations);
  check_range("bins", options.bins, 0, max_bins);
  check_range("overweight_share", options.overweight_share, 1e-6, 0.5);
  std::uint64_t const least = min_calls_a_component * components.size();
  if (options.calls != 0) check_range("calls", options.calls, least, max_calls_an_iteration);
  if (options.adapt_calls != 0) {
    check_range("adapt_calls", options.adapt_calls, least, max_calls_an_iteration);
  }
  if (options.calls == 0 && options.precision == 0 && options.absolute_precision == 0) {
    throw InputError(fmt::format(
        "precision and calls are both 0; give a precision, or at least {} calls", least));
  }
  if (options.method == Method::quasi_monte_carlo) {
    check_range("iterations, whose scatter gives the error of quasi-Monte Carlo,",
                options.iterations, 2, max_iterations);
    check_range("calls, for quasi-Monte Carlo,", options.calls, 0, max_calls_a_scramble);
  }
  if (options.start != nullptr) check_start(*options.start, components, options.bins);
}

void check_grid(Grid const& grid) {
  check_components(grid.components);
  check_map(grid);
  check_maxima(grid);
  check_networks(grid);
  check_probe_arrays(grid);
  std::size_t const values = grid.result.integrals.size();
  require(grid.result.components.size() == grid.components.size() &&
              grid.result.correlations.size() == values * values,
          "result is");
  auto const& weights = grid.channel_weights;
  require((weights.empty() || weights.size() == grid.components.size()) &&
              std::ranges::all_of(weights, [](double weight) { return weight > 0 && weight <= 1; }),
          "channel weights are");
  for (auto const& histogram : grid.result.histograms) {
    require(histogram.cells.size() == histogram.spec.cells(), "histograms are");
  }
}

void check_same_components(Grid const& grid, std::vector<Component> const& components) {
  if (grid.components.size() != components.size()) {
    throw InputError(
        fmt::format("the grid was made for another integrand: it has {} components, and not {}",
                    grid.components.size(), components.size()));
  }
  auto const same_limits = [](Interval a, Interval b) {
    return a.lower == b.lower && a.upper == b.upper;
  };
  for (std::size_t i = 0; i < components.size(); ++i) {
    Component const& stored = grid.components[i];
    Component const& own = components[i];
    if (stored.name != own.name || stored.dimension != own.dimension ||
        stored.single_precision != own.single_precision ||
        !std::ranges::equal(stored.box, own.box, same_limits)) {
      throw InputError(fmt::format(
          "the grid was made for another integrand: its component '{}' differs from '{}' in name, "
          "dimension, limits or precision",
          stored.name, own.name));
    }
  }
}

}  // namespace wellspring::bases::detail
