#include "survey.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace wellspring::bases::detail {
namespace {

constexpr double live_points_a_cube = 128;
constexpr double most_cubes = 1 << 16;
/// The weight of a hypercube's neighbours in its fourth power.
constexpr double smoothing = 0.3;
/// No hypercube's maximum is below this part of its component's mean.
constexpr double cube_floor = 0.1;
/// Nor any component's mass below this part of the mean of all.
constexpr double component_floor = 2e-3;

double sum(std::vector<double> const& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::vector<std::int32_t> choose_bits(std::vector<double> const& nonzero) {
  double const points_a_cube = std::max(live_points_a_cube, sum(nonzero) / most_cubes);
  std::vector<std::int32_t> bits(nonzero.size());
  for (std::size_t i = 0; i < bits.size(); ++i) {
    bits[i] = nonzero[i] > points_a_cube ? std::ilogb(nonzero[i] / points_a_cube) : 0;
  }
  return bits;
}

/// Mixes each hypercube's value with the mean of those that share a face with it.
std::vector<double> smooth(std::vector<double> values, std::vector<Slicing> slicings) {
  std::erase_if(slicings, [](Slicing const& axis) { return axis.bits == 0; });
  if (slicings.empty()) return values;
  std::vector<double> smoothed(values.size());
  for (std::uint32_t cube = 0; cube < values.size(); ++cube) {
    double around = 0;
    int neighbours = 0;
    for (Slicing const& axis : slicings) {
      for (int const side : {-1, 1}) {
        if (axis.slice(cube) == (side < 0 ? 0 : axis.last())) continue;
        around += values[cube + side * (1U << axis.shift)];
        ++neighbours;
      }
    }
    smoothed[cube] = (1 - smoothing) * values[cube] + smoothing * around / neighbours;
  }
  return smoothed;
}

}  // namespace

Survey::Survey(Device const& device, std::vector<Component> components,
               std::vector<double> const& nonzero)
    : components_{std::move(components)},
      cubes_{device, components_, choose_bits(nonzero)},
      words_{device},
      points_(components_.size()),
      largest_(components_.size()),
      first_powers_(cubes_.total()),
      fourth_powers_(cubes_.total()) {}

void Survey::transfer(State& state) {
  auto bits = cubes_.bits();
  state(bits, points_, largest_, first_powers_, fourth_powers_);
  if (state.is_restoring()) cubes_ = Hypercubes{words_.device(), components_, std::move(bits)};
}

std::vector<double> Survey::sizes(std::size_t component) const {
  auto const first = fourth_powers_.begin() + cubes_.first(component);
  auto sizes = smooth({first, first + cubes_.count(component)},
                      slice_axes(components_[component], cubes_.bits()[component]));
  double const points_a_cube = points_[component] / cubes_.count(component);
  for (double& size : sizes) size = std::sqrt(std::sqrt(size / points_a_cube));
  double const least = cube_floor * sum(sizes) / cubes_.count(component);
  for (double& size : sizes) size = std::max(size, least) * largest_[component];
  return sizes;
}

Maxima Survey::maxima() const {
  Maxima maxima{.bits = cubes_.bits()};
  for (std::size_t i = 0; i < components_.size(); ++i) {
    for (double const size : sizes(i)) maxima.masses.push_back(size / cubes_.count(i));
    for (std::size_t cube = cubes_.first(i); cube < cubes_.first(i + 1); ++cube) {
      maxima.integrals.push_back(first_powers_[cube] / points_[i] * largest_[i]);
    }
  }
  if (sum(maxima.integrals) == 0) return {};

  double const least =
      component_floor * sum(maxima.masses) / static_cast<double>(components_.size());
  for (std::size_t i = 0; i < components_.size(); ++i) {
    for (std::size_t cube = cubes_.first(i); cube < cubes_.first(i + 1); ++cube) {
      maxima.masses[cube] = std::max(maxima.masses[cube], least / cubes_.count(i));
    }
  }
  return maxima;
}

void complete_learned_maxima(Outcome const& total, Maxima& maxima) {
  // Near the factor that will be fitted, so that the screen spares calls from the first trial on.
  constexpr double start = 8;
  double const least =
      component_floor * sum(maxima.masses) / static_cast<double>(maxima.masses.size());
  maxima.bits.resize(maxima.masses.size());
  for (std::size_t i = 0; i < maxima.masses.size(); ++i) {
    ComponentOutcome const& found = total.components[i];
    // The training may have seen a surrogate alone. The result's own fourth moment is noisier.
    double const own = 0.7 * found.peak_error * std::pow(static_cast<double>(found.calls), 0.75);
    maxima.integrals.push_back(found.absolute_integral);
    maxima.masses[i] = start * std::max({maxima.masses[i], own, found.absolute_integral, least});
  }
}

}  // namespace wellspring::bases::detail
