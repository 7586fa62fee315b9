#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "integrands.hpp"
#include "support/environment.hpp"
#include "wellspring/bases/integrate.hpp"
#include "wellspring/spring/generator.hpp"

namespace wellspring::test {

inline bases::Grid integrate(std::unique_ptr<bases::Integrand> const& integrand,
                             bases::Options const& options = {}) {
  return bases::integrate(device(), *integrand, options);
}

/// So many iterations of so many calls in each phase.
inline bases::Options fixed(std::uint64_t calls, int adaptations = 5, int accumulations = 5,
                            bases::Goal goal = bases::Goal::integral) {
  return {.goal = goal,
          .precision = 0,
          .iterations = accumulations,
          .calls = calls,
          .adapt_iterations = adaptations};
}

inline bases::Options quasi(bases::Options options) {
  options.method = bases::Method::quasi_monte_carlo;
  return options;
}

inline testing::AssertionResult agrees(bases::Estimate const& estimate, double exact) {
  if (std::abs(estimate.value - exact) <= 4.5 * estimate.error) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << estimate.value << " +- " << estimate.error << " is not " << exact;
}

inline auto has_warning(std::string const& text) {
  return testing::Contains(testing::HasSubstr(text));
}

struct Moments {
  double count = 0, sum = 0, squares = 0, within_one = 0;

  void add(double x) {
    ++count;
    sum += x;
    squares += x * x;
    within_one += std::abs(x) <= 1 ? 1 : 0;
  }
  double mean() const { return sum / count; }
  double width() const { return std::sqrt(squares / count - mean() * mean()); }

  void expect_standard_normal(std::string const& name) const {
    report(fmt::format(
        "pulls of {}, {} seeds: mean {:+.3f} +- {:.3f}, width {:.3f} +- {:.3f}, {:.0f}% within 1",
        name, count, mean(), 1 / std::sqrt(count), width(), 1 / std::sqrt(2 * count),
        100 * within_one / count));
    EXPECT_NEAR(mean(), 0, 3.5 / std::sqrt(count)) << name;
    EXPECT_NEAR(width(), 1, 3.5 / std::sqrt(2 * count)) << name;
    EXPECT_NEAR(within_one / count, 0.683, 3.5 * std::sqrt(0.683 * 0.317 / count)) << name;
  }
};

inline std::uint64_t seeds_for_pulls() { return reducible(200); }

inline void expect_honest_errors(std::string const& name, bases::Integrand& integrand, double exact,
                                 bases::Options options) {
  Device const on = device();
  Moments pulls;
  for (options.seed = 0; options.seed < seeds_for_pulls(); ++options.seed) {
    auto const [value, error] = bases::integrate(on, integrand, options).result.integral;
    pulls.add((value - exact) / error);
  }
  pulls.expect_standard_normal(name);
}

/// Kolmogorov's statistic times the root of the effective count. It is above 2.2 once in 8000.
template <class Cumulative>
double kolmogorov(spring::Sample const& events, int axis, Cumulative const& exact) {
  std::vector<std::pair<double, double>> points(events.size());
  double total = 0, squares = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    points[i] = {events.x(i, axis), events.weights[i]};
    total += events.weights[i];
    squares += events.weights[i] * events.weights[i];
  }
  std::sort(points.begin(), points.end());
  double below = 0, distance = 0;
  for (auto const& [x, weight] : points) {
    below += weight;
    distance = std::max(distance, std::abs(below / total - exact(x)));
  }
  return distance * total / std::sqrt(squares);
}

/// Components of several dimensions and sizes, with a cut, a sign change, a spare stream and an
/// empty one among them.
inline std::vector<Formula> mixed_sum(double factor = 1) {
  return {{Shape::ridge, 3, 0.1, factor},
          {Shape::constant, 2, 0},
          {Shape::peak, 5, 30, 300 * factor},
          {Shape::dice, 1, 0.3, 0.5 * factor},
          {Shape::cosine, 2, 6, factor}};
}

inline double exact_integral(std::vector<Formula> const& formulas) {
  double sum = 0;
  for (auto const& formula : formulas) sum += exact_integral(formula);
  return sum;
}

/// Every real number of a grid that an integration decides, to compare two bit for bit.
inline std::vector<double> numbers_of(bases::Grid const& grid) {
  std::vector<double> numbers{grid.result.chi2_per_dof, grid.maxima.efficiency,
                              grid.maxima.overweight_share};
  auto const add = [&](bases::Estimate const& estimate) {
    numbers.insert(numbers.end(), {estimate.value, estimate.error});
  };
  for (auto const& integral : grid.result.integrals) add(integral);
  for (auto const& component : grid.result.components) add(component);
  for (auto const& row : grid.result.iterations) {
    add(row.estimate);
    add(row.cumulative);
  }
  for (auto const& histogram : grid.result.histograms) {
    for (auto const& cell : histogram.cells) add(cell);
  }
  for (auto const* values :
       {&grid.result.correlations, &grid.channel_weights, &grid.map.edges, &grid.maxima.masses,
        &grid.maxima.integrals, &grid.probes.coordinates, &grid.probes.values}) {
    numbers.insert(numbers.end(), values->begin(), values->end());
  }
  return numbers;
}

}  // namespace wellspring::test
