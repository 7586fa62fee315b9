#include "warnings.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "precision.hpp"

namespace wellspring::bases::detail {
namespace {

using Warning = std::optional<std::string>;

constexpr std::uint64_t few_points = 100;
/// The logarithm of a scramble's largest weight scatters by 1.28 / a.
constexpr double wide_scatter = 0.5;
/// A scatter below this is that of bounded weights.
constexpr double narrow_scatter = 0.06;
/// Of the scrambles' variance, in that of their largest terms.
constexpr double large_share = 0.3;
constexpr int few_scrambles = 8;

constexpr char const* long_tail =
    "so the error may be too small: the integrand has a peak that the map has not learnt, or an "
    "infinite variance";

/// The standard deviations by which chi2 is too high (Wilson and Hilferty, PNAS 17 (1931) 684).
double significance(double chi2_per_dof, int dof) {
  double const variance = 2.0 / (9 * dof);
  return (std::cbrt(chi2_per_dof) - 1 + variance) / std::sqrt(variance);
}

Warning of_zeros(Average const& average, std::size_t value, Result const& result) {
  Outcome const& total = average.total();
  std::uint64_t const nonzero = total.values[value].nonzero;
  if (nonzero >= few_points && nonzero >= total.calls / 10'000) return std::nullopt;
  if (nonzero > 0) {
    return fmt::format(
        "only {} of {} points were not zero, so the integral and its error may be wrong", nonzero,
        total.calls);
  }
  if (value > 0) return fmt::format("it was zero at all {} points of the result", total.calls);
  std::uint64_t dropped = 0;
  for (auto const& row : result.iterations) dropped += row.nonzero_calls;
  if (dropped == 0) return fmt::format("the integrand was zero at all {} points", result.calls);
  return fmt::format("only {} of {} points were not zero, and none of them is in the result",
                     dropped, result.calls);
}

Warning of_variance(Average const& average, std::size_t value) {
  double const points =
      points_in_variance(average.integral(value).error, average.total().values[value].peak_error);
  if (points >= few_points_in_variance) return std::nullopt;
  return fmt::format("the variance rests on no more than {:.0f} of the points, {}",
                     std::ceil(points), long_tail);
}

/// The standard deviation, for numbers of any size.
double scatter(std::vector<double> const& values) {
  auto const count = static_cast<double>(values.size());
  double mean = 0;
  double root = 0;
  for (double const value : values) mean += value / count;
  for (double const value : values) root = std::hypot(root, value - mean);
  return root / std::sqrt(count - 1);
}

Warning of_largest_terms(Average const& average, std::size_t value) {
  std::vector<double> terms;
  std::vector<double> logarithms;
  for (auto const& found : average.history(value)) {
    terms.push_back(found.largest_term);
    if (found.largest_term > 0) logarithms.push_back(std::log(found.largest_term));
  }
  if (logarithms.size() < 2) return std::nullopt;
  double const share =
      square(scatter(terms) / average.integral(value).error) / average.iterations();
  if (scatter(logarithms) < (share > large_share ? narrow_scatter : wide_scatter))
    return std::nullopt;
  return fmt::format("the scrambles' scatter rests on their largest weights, {}", long_tail);
}

Warning of_chi2(Average const& average, std::size_t value) {
  int const dof = average.iterations() - 1;
  double const chi2_per_dof = average.chi2_per_dof(value);
  if (dof == 0 || significance(chi2_per_dof, dof) <= 3.5) return std::nullopt;
  return fmt::format(
      "the iterations disagree, with chi2/dof = {:.1f} for {} degrees of freedom, so the error may "
      "be too small; use more calls",
      chi2_per_dof, dof);
}

Warning of_precision(Options const& options, Finding const& found) {
  auto const [value, error] = found.integral;
  double const wanted = std::max(options.precision * std::abs(value), options.absolute_precision);
  if (!has_target(options) || error <= wanted) return std::nullopt;
  if (found.nonzero >= least_nonzero && error <= tolerance(options, found)) {
    return "the integral cancels to zero within its error, so the precision is relative to the "
           "integral of the absolute value";
  }
  return fmt::format("the error is {:.2g}, not the {:.2g} asked for, at the limit of {} iterations",
                     error, wanted, options.iterations);
}

}  // namespace

std::vector<std::string> find_warnings(Options const& options, Average const& average,
                                       Result const& result) {
  bool const quasi = average.method() == Method::quasi_monte_carlo;
  auto const& values = average.total().values;
  std::vector<std::string> warnings;
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::string const prefix = values.size() > 1 ? fmt::format("integrand {}: ", i) : "";
    for (Warning const& warning : {of_zeros(average, i, result),
                                   quasi ? of_largest_terms(average, i) : of_variance(average, i),
                                   of_chi2(average, i), of_precision(options, values[i])}) {
      if (warning) warnings.push_back(prefix + *warning);
    }
  }
  if (quasi && average.iterations() < few_scrambles) {
    warnings.push_back(
        fmt::format("the error comes from only {} scrambles, and may be far off; use {} or more",
                    average.iterations(), few_scrambles));
  }
  if (result.skipped_calls > 0) {
    warnings.push_back(fmt::format("{} of {} points were not finite, and were taken as zero",
                                   result.skipped_calls, result.calls));
  }
  return warnings;
}

}  // namespace wellspring::bases::detail
