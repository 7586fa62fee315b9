#include "fit_maxima.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "wellspring/bases/detail/trials.hpp"

namespace wellspring::bases::detail {
namespace {

constexpr std::uint64_t first_trials = 1 << 15;
/// The fit may cost as much as the integration did, or this.
constexpr std::uint64_t least_budget = 1 << 17;
constexpr std::uint64_t most_trials = std::uint64_t{1} << 28;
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

}  // namespace

MaximaFit::MaximaFit(Evaluator& evaluator, Grid& grid, Options const& options)
    : evaluator_{evaluator},
      grid_{grid},
      options_{options},
      step_{evaluator.feature_count() > 0 ? Step::rough_maxima : Step::final_maxima},
      budget_{std::max(least_budget, grid.result.calls)},
      spectrum_{evaluator.device()} {}

void MaximaFit::run(std::function<void()> const& between_batches) {
  if (step_ == Step::rough_maxima) {
    scale_maxima(budget_ / 8, between_batches);
    step_ = grid_.maxima.screen_network.width > 0 ? Step::final_maxima : Step::screen;
  }
  if (step_ == Step::screen) {
    double const passed = screen_.run(evaluator_, grid_, options_, between_batches);
    budget_ *= static_cast<std::uint64_t>(std::clamp(0.5 / passed, 1.0, 4.0));
    step_ = Step::final_maxima;
  }
  scale_maxima(budget_, between_batches);
}

void MaximaFit::transfer(State& state) {
  state(step_, budget_, calls_, planned_calls_, screen_);
  spectrum_.visit_totals(state.totals(options_.team));
}

void MaximaFit::scale_maxima(std::uint64_t budget, std::function<void()> const& between_batches) {
  Maxima& maxima = grid_.maxima;
  double const overweight_share = options_.overweight_share;
  Trials trials{evaluator_, grid_, {grid_.seed, Stage::maxima, Stage::maxima_spare}};
  // A learned map has the count to go by, and too few calls behind it to set a budget.
  auto const events = static_cast<double>(options_.events);
  double least_events = std::clamp(events / 20, std::min(1 / overweight_share, 1000 + events),
                                   10 * wanted_excess / overweight_share);
  if (step_ == Step::rough_maxima) least_events /= 2;
  if (grid_.learned_map.width == 0) least_events = 0;
  double const wanted_events = std::max(wanted_excess / overweight_share, least_events);
  // Behind a learned map a wider margin costs little, and fewer samples then miss the target.
  double const margin = grid_.learned_map.width > 0 ? 0.7 : 1;
  std::vector<std::uint64_t> counts;
  Fit fit;
  if (planned_calls_ == 0) planned_calls_ = std::min(budget, first_trials);
  while (true) {
    while (calls_ < planned_calls_) {
      if (options_.interrupt) options_.interrupt();
      auto const round = options_.team.next_round(calls_, planned_calls_, evaluator_.capacity());
      if (auto const size = static_cast<std::uint32_t>(round.count); size > 0) {
        spectrum_.add(trials.weigh({.first_number = maxima.calls + round.first, .size = size}),
                      size);
      }
      calls_ = round.end;
      if (!between_batches) continue;
      evaluator_.device().synchronize();
      between_batches();
    }
    counts = without_freak(spectrum_.counts(options_.team));
    fit = fit_factor(counts, margin * overweight_share);
    bool const needs_more = fit.events > 0 && fit.events < least_events && calls_ < most_trials;
    if (!needs_more && (calls_ >= budget || fit.events >= wanted_events)) break;
    planned_calls_ = std::min(needs_more ? most_trials : budget, calls_ + calls_ / 2);
  }
  // With few events' worth of trials, about one event's worth of the integral lies above the
  // largest ratio seen. Go further, as a tail in which that share falls as factor^-2 needs.
  if (fit.events > 0) {
    fit.factor *= std::clamp(std::sqrt(1.5 / (overweight_share * fit.events)), 1.0, 4.0);
  }

  for (double& mass : maxima.masses) mass *= fit.factor;
  if (step_ == Step::final_maxima) {
    scale_guesses(maxima.screen_coefficients, grid_.components.size(), fit.factor);
  }
  double const integral = std::accumulate(maxima.integrals.begin(), maxima.integrals.end(), 0.0);
  maxima.calls += calls_;
  maxima.efficiency = std::min(1.0, integral / (trials.total_mass() * fit.factor));
  maxima.overweight_share = share_above(counts, fit.factor);
  calls_ = planned_calls_ = 0;
  spectrum_.reset();
}

}  // namespace wellspring::bases::detail
