#pragma once

#include <algorithm>
#include <cmath>

#include "outcome.hpp"
#include "wellspring/bases/integrate.hpp"

// When a result is as precise as it was asked to be.
namespace wellspring::bases::detail {

/// With fewer live points, neither an integral nor its error can be planned by.
inline constexpr std::uint64_t least_nonzero = 30;

/// Weights whose tail falls as w^-a have an infinite variance if a < 2. The measured one then rests
/// on about 2 / (2 - a) points, and in lucky runs on several times that.
inline constexpr double few_points_in_variance = 25;

inline double points_in_variance(double error, double peak_error) {
  return peak_error > 0 ? square(square(error / peak_error)) : infinity;
}

inline bool has_target(Options const& options) {
  return options.precision > 0 || options.absolute_precision > 0;
}

/// The error that is good enough for such a finding.
inline double tolerance(Options const& options, Finding const& found) {
  // No relative precision can be reached for an integral that cancels to zero.
  auto const [value, error] = found.integral;
  double const size = std::abs(value) < 4 * error ? found.absolute_integral : std::abs(value);
  return std::max(options.precision * size, options.absolute_precision);
}

/// The largest of the integrands' errors over their tolerances.
inline double shortfall(Options const& options, Outcome const& outcome) {
  double worst = 0;
  for (auto const& found : outcome.values) {
    if (found.integral.error > 0)
      worst = std::max(worst, found.integral.error / tolerance(options, found));
  }
  return worst;
}

}  // namespace wellspring::bases::detail
