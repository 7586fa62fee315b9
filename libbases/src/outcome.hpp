#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "wellspring/bases/result.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/core/state.hpp"

namespace wellspring::bases::detail {

/// The fourth root of a^4 + b^4, for any numbers that are not negative.
inline double add_fourth_powers(double a, double b) {
  auto const [low, high] = std::minmax(a, b);
  return high > 0 ? high * std::sqrt(std::sqrt(1 + square(square(low / high)))) : 0;
}

/// What some points have found out about one integral.
struct Finding {
  std::uint64_t nonzero = 0;
  Estimate integral;
  double absolute_integral = 0;
  /// The most that one point adds, without its boost.
  double largest_term = 0;
  /// The error is the root of a sum of squares, one a pair. This is the fourth root of the sum of
  /// their fourth powers, which is as large if one pair makes all the error.
  double peak_error = 0;

  /// Takes in an independent term of the same integral.
  void add(Finding const& term) {
    nonzero += term.nonzero;
    integral = {integral.value + term.integral.value,
                std::hypot(integral.error, term.integral.error)};
    absolute_integral += term.absolute_integral;
    largest_term = std::max(largest_term, term.largest_term);
    peak_error = add_fourth_powers(peak_error, term.peak_error);
  }
};

struct ComponentOutcome : Finding {
  std::uint64_t calls = 0;
  double largest_weight = 0;
  /// The rms difference of a pair's weights, averaged evenly over the volume.
  double spread = 0;
  /// The variance, over what it would be with equal counts in all hypercubes.
  double variance_over_even = 1;
  /// From -1 to 1: positive if moving more points to the noisy hypercubes would have helped.
  double gain_from_uneven = 0;
};

/// Of one iteration. Its own finding and its components' are of the first integrand or, while
/// adapting to several, of their blend.
struct Outcome : Finding {
  std::uint64_t calls = 0;
  /// More than 1 if the points were evaluated again, in another unit.
  int passes = 1;
  std::uint64_t skipped = 0;
  std::vector<ComponentOutcome> components;
  /// The cells of all histograms in turn, if they were filled.
  std::vector<Estimate> cells;
  /// One an integrand, and their correlation coefficients.
  std::vector<Finding> values;
  std::vector<double> correlations;

  /// Of the integrand that has most.
  std::uint64_t most_nonzero() const {
    return values.empty() ? 0 : std::ranges::max(values, {}, &Finding::nonzero).nonzero;
  }

  void transfer(State& state) {
    state(nonzero, integral, absolute_integral, largest_term, peak_error);
    state(calls, passes, skipped, components, cells, values, correlations);
  }
};

}  // namespace wellspring::bases::detail
