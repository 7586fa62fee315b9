#include "fit_maxima.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "fit_screen.hpp"
#include "ratio_spectrum.hpp"
#include "wellspring/bases/detail/trials.hpp"

namespace wellspring::bases::detail {
namespace {

constexpr std::uint64_t first_trials = 1 << 15;
/// The fit may cost as much as the integration did, or this.
constexpr std::uint64_t least_budget = 1 << 17;
/// The fit has seen enough when the excess that is allowed is worth so many events.
constexpr double wanted_excess = 20;
/// The most by which overweight events may raise the variance of a sample.
constexpr double most_excess_variance = 0.02;

struct Fit {
  double factor = 1;
  /// How many of the trials would have been accepted.
  double events = 0;
};

double middle(int index) {
  return (RatioSpectrum::lower_edge(index) + RatioSpectrum::lower_edge(index + 1)) / 2;
}

/// Moves a lone largest ratio to half an octave above the next. One freak trial could otherwise
/// make every later run many times slower; as an event, it just carries its weight.
std::vector<std::uint64_t> without_freak(std::vector<std::uint64_t> counts) {
  constexpr int reach = 16;
  auto const filled = [](std::uint64_t count) { return count > 0; };
  auto const top = std::find_if(counts.rbegin(), counts.rend(), filled);
  if (top == counts.rend() || *top > 1) return counts;
  auto const next = std::find_if(top + 1, counts.rend(), filled);
  if (next != counts.rend() && next - top > reach) std::swap(*top, next[-reach]);
  return counts;
}

/// Lowers the factor from the largest ratio for as long as the target is safely met.
Fit fit_factor(std::vector<std::uint64_t> const& counts, double target) {
  double total = 0;
  int top = -1;
  for (int i = 0; i < RatioSpectrum::classes; ++i) {
    total += static_cast<double>(counts[i]) * middle(i);
    if (counts[i] > 0) top = i;
  }
  if (top < 0) return {};

  Fit fit{RatioSpectrum::lower_edge(top + 1)};
  double above = 0;
  double sum = 0;
  double sum_of_squares = 0;
  for (int i = top; i >= 0; --i) {
    auto const count = static_cast<double>(counts[i]);
    double const ratio = RatioSpectrum::lower_edge(i + 1);
    double const factor = RatioSpectrum::lower_edge(i);
    above += count;
    sum += count * ratio;
    sum_of_squares += count * square(ratio);
    double const excess = sum - above * factor;
    double const excess_times_ratio = sum_of_squares - factor * sum;
    double const excess_error = std::sqrt(std::max(0.0, excess_times_ratio - factor * excess));
    // The margin is for the part of a long tail that no trial has reached.
    if (excess + 2 * excess_error > 0.8 * target * total) break;
    if (excess_times_ratio / factor > std::max(most_excess_variance, 10 * target) * total) break;
    fit.factor = factor;
  }
  fit.events = total / fit.factor;
  return fit;
}

/// The best estimate, without the margins of the fit: event files are normalised with it.
double share_above(std::vector<std::uint64_t> const& counts, double factor) {
  double total = 0;
  double excess = 0;
  for (int i = 0; i < RatioSpectrum::classes; ++i) {
    total += static_cast<double>(counts[i]) * middle(i);
    excess += static_cast<double>(counts[i]) * std::max(middle(i) - factor, 0.0);
  }
  return total > 0 ? excess / total : 0;
}

/// Scales the maxima to meet the overweight target, on at most `budget` fresh trials.
void scale_maxima(Evaluator& evaluator, Grid& grid, Options const& options, std::uint64_t budget) {
  Maxima& maxima = grid.maxima;
  double const overweight_share = options.overweight_share;
  Trials trials{evaluator, grid, {grid.seed, Stage::maxima, Stage::maxima_spare}};
  RatioSpectrum spectrum{evaluator.device()};
  double const wanted_events = wanted_excess / overweight_share;
  std::uint64_t calls = 0;
  Fit fit;
  while (calls < budget && fit.events < wanted_events) {
    std::uint64_t const end = std::min(budget, std::max(first_trials, calls + calls / 2));
    while (calls < end) {
      if (options.interrupt) options.interrupt();
      auto const size = static_cast<std::uint32_t>(std::min(end - calls, evaluator.capacity()));
      spectrum.add(trials.weigh({.first_number = maxima.calls + calls, .size = size}), size);
      calls += size;
    }
    fit = fit_factor(without_freak(spectrum.counts()), overweight_share);
  }
  // With few events' worth of trials, about one event's worth of the integral lies above the
  // largest ratio seen. Go further, as a tail in which that share falls as factor^-2 needs.
  if (fit.events > 0) {
    fit.factor *= std::clamp(std::sqrt(1.5 / (overweight_share * fit.events)), 1.0, 4.0);
  }

  for (double& mass : maxima.masses) mass *= fit.factor;
  scale_guesses(maxima.screen_coefficients, grid.components.size(), fit.factor);
  double const integral = std::accumulate(maxima.integrals.begin(), maxima.integrals.end(), 0.0);
  maxima.calls += calls;
  maxima.efficiency = std::min(1.0, integral / (trials.total_mass() * fit.factor));
  maxima.overweight_share = share_above(without_freak(spectrum.counts()), fit.factor);
}

}  // namespace

void fit_maxima(Evaluator& evaluator, Grid& grid, Options const& options) {
  std::uint64_t budget = std::max(least_budget, grid.result.calls);
  if (evaluator.feature_count() > 0) {
    // The screen needs rough maxima. The final ones are fitted behind it, where trials are cheap.
    scale_maxima(evaluator, grid, options, budget / 8);
    double const passed = fit_screen(evaluator, grid, options);
    budget *= static_cast<std::uint64_t>(std::clamp(0.5 / passed, 1.0, 4.0));
  }
  scale_maxima(evaluator, grid, options, budget);
}

}  // namespace wellspring::bases::detail
