#include "schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "precision.hpp"
#include "sampler.hpp"

namespace wellspring::bases::detail {
namespace {

constexpr int least_adaptations = 8;
constexpr double growth = 1.4;
/// The adaptation's cost over the accumulation's. Events gain from a map that is better than the
/// integral alone would pay for.
double adaptation_cost(Goal goal) { return goal == Goal::events ? 0.5 : 0.3; }
/// An iteration with a larger relative error has too few points to train on, or to plan by.
constexpr double rough_error = 0.05;
/// After this many calls without a live point, the integrand is taken to be zero.
constexpr double search_calls = 1 << 21;

/// The accumulation is planned from the adaptation, with a margin, and is not cut short. So its
/// length seldom depends on its own points, which would bias it.
constexpr int least_accumulations = 5;
constexpr double margin = 1.25;
constexpr int most_over_plan = 4;
constexpr double most_calls = 1 << 27;

double sum(std::vector<double> const& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double first_calls(std::vector<Component> const& components) {
  double calls = 0;
  for (auto const& component : components) calls += 64 + 48 * component.dimension;
  return std::max(calls, 4096.0);
}

double relative_error(Outcome const& outcome) {
  return outcome.nonzero > 0 ? outcome.integral.error / outcome.absolute_integral : 1;
}

}  // namespace

Schedule::Schedule(Options const& options, std::vector<Component> const& components,
                   double least_calls)
    : options_{&options},
      first_calls_{least_calls > 0 ? least_calls : first_calls(components)},
      calls_{first_calls_},
      deviations_(components.size()) {
  if (options.calls > 0) calls_ = static_cast<double>(options.calls);
  if (options.adapt_calls > 0) calls_ = static_cast<double>(options.adapt_calls);
}

void Schedule::learn_deviations(Outcome const& outcome, double memory) {
  for (std::size_t i = 0; i < deviations_.size(); ++i) {
    ComponentOutcome const& found = outcome.components[i];
    double const deviation = found.integral.error * std::sqrt(static_cast<double>(found.calls));
    deviations_[i] = deviations_[i] == 0 ? deviation : std::lerp(deviation, deviations_[i], memory);
  }
  seen_nonzero_ |= outcome.nonzero > 0;
  last_ = outcome;
}

/// Shares in proportion to the deviations give the least error. The rest keeps a component that
/// has looked small or empty so far from being starved.
std::vector<double> Schedule::shares(Phase phase) const {
  std::size_t const count = deviations_.size();
  std::vector<double> shares(count, 1.0 / static_cast<double>(count));
  if (sum(deviations_) == 0) return shares;
  std::vector<double> sizes(count);
  std::vector<double> roots(count);
  for (std::size_t i = 0; i < count; ++i) {
    sizes[i] = deviations_[i] + relative_error(last_) * last_.components[i].absolute_integral;
    roots[i] = std::sqrt(sizes[i]);
  }
  double const even = phase == Phase::adaptation ? 0.12 : 0.04;
  double const by_root = phase == Phase::adaptation ? 0.4 : 0.2;
  double const all_sizes = sum(sizes);
  double const all_roots = sum(roots);
  for (std::size_t i = 0; i < count; ++i) {
    shares[i] = even * shares[i] + by_root * (roots[i] / all_roots) +
                (1 - even - by_root) * (sizes[i] / all_sizes);
  }
  return shares;
}

std::vector<std::uint64_t> Schedule::pairs_of(double calls) const {
  constexpr std::uint64_t least = min_calls_a_component / 2;
  auto const fractions = shares(phase_);
  std::uint64_t const free = static_cast<std::uint64_t>(calls) / 2 - least * fractions.size();
  std::vector<std::uint64_t> pairs;
  std::uint64_t given = 0;
  double fraction = 0;
  for (double const share : fractions) {
    fraction += share;
    auto const up_to = static_cast<std::uint64_t>(fraction * static_cast<double>(free));
    pairs.push_back(least + std::min(up_to, free) - given);
    given = std::min(up_to, free);
  }
  pairs.back() += free - given;
  return pairs;
}

double Schedule::needed_calls() const {
  if (!seen_nonzero_) return 0;
  if (last_.values.size() > 1 && last_.nonzero > 0) {
    return static_cast<double>(last_.calls) * square(shortfall(*options_, last_));
  }
  double const allowed = tolerance(*options_, last_);
  if (allowed == 0) return infinity;
  auto const fractions = shares(Phase::accumulation);
  double calls = 0;
  for (std::size_t i = 0; i < fractions.size(); ++i) {
    calls += square(deviations_[i] / allowed) / fractions[i];
  }
  return calls;
}

bool Schedule::keeps_adapting() const {
  if (adaptations_ >= options_->adapt_iterations) return false;
  if (!seen_nonzero_) return spent_ < search_calls;
  if (options_->adapt_precision > 0) {
    return last_.nonzero < least_nonzero || relative_error(last_) > options_->adapt_precision;
  }
  return !has_target(*options_) || adaptations_ < least_adaptations ||
         relative_error(last_) > rough_error ||
         spent_ < adaptation_cost(options_->goal) * needed_calls();
}

bool Schedule::is_roughly_adapted() const {
  // Whether learning pays can be told only from a map that has settled.
  bool const must_learn = options_->sampler == Sampling::learned;
  return last_.nonzero >= least_nonzero &&
         adaptations_ >= least_adaptations / (must_learn ? 2 : 1) &&
         relative_error(last_) <= rough_error * (must_learn ? 2 : 1);
}

double Schedule::planned_calls() const {
  double const most = options_->calls > 0 ? static_cast<double>(options_->calls) : most_calls;
  return std::min(needed_calls(), most * options_->iterations);
}

void Schedule::adapted(Outcome const& outcome) {
  ++adaptations_;
  spent_ += static_cast<double>(outcome.calls);
  learn_deviations(outcome, 0.4);
  if (options_->calls > 0 || options_->adapt_calls > 0) return;
  bool const too_small = relative_error(outcome) > rough_error || options_->adapt_precision > 0 ||
                         calls_ < adaptation_cost(options_->goal) * needed_calls() / 8;
  if (outcome.nonzero < least_nonzero) {
    calls_ *= seen_nonzero_ || calls_ < search_calls / 4 ? 4 : 1;
  } else if (too_small) {
    calls_ *= growth;
  }
  calls_ = std::min<double>(calls_, max_recorded_calls);
}

void Schedule::freeze() {
  phase_ = Phase::accumulation;
  double const needed = has_target(*options_) ? margin * needed_calls() : infinity;
  if (options_->calls > 0) {
    calls_ = static_cast<double>(options_->calls);
  } else if (!seen_nonzero_) {
    calls_ = first_calls_;
  } else {
    double const iterations =
        std::clamp<double>(needed / max_recorded_calls, least_accumulations,
                           std::max(least_accumulations, options_->iterations / 2));
    double const each = needed / std::min<double>(iterations, options_->iterations);
    // An adaptation that its limit has cut short is a poor guide to a far larger run.
    double const most = std::min(most_calls, 16 * static_cast<double>(last_.calls));
    calls_ = std::max({std::min(each, most), static_cast<double>(last_.calls), first_calls_});
  }
  double const iterations = has_target(*options_) ? needed / calls_ : infinity;
  planned_iterations_ = static_cast<int>(
      std::min<double>(options_->iterations, std::max<double>(iterations, least_accumulations)));
}

bool Schedule::is_precise(Average const& average) const {
  Outcome const& total = average.total();
  if (!has_target(*options_)) return false;
  if (total.most_nonzero() < least_nonzero) return !seen_nonzero_;
  return shortfall(*options_, total) <= 1;
}

bool Schedule::keeps_accumulating(Average const& average) const {
  if (average.iterations() >= options_->iterations) return false;
  if (average.iterations() < least_accumulations || !is_precise(average)) return true;
  // If the variance is finite, more calls soon let it rest on more points.
  double const points =
      points_in_variance(average.integral().error, average.total().values.front().peak_error);
  return options_->calls == 0 && points < few_points_in_variance &&
         average.iterations() < most_over_plan * planned_iterations_;
}

void Schedule::accumulated(Outcome const& outcome, Average const& average) {
  if (outcome.values.size() == 1) learn_deviations(outcome, 0.7);
  Outcome const& total = average.total();
  if (options_->calls > 0 || average.iterations() < least_accumulations || is_precise(average)) {
    return;
  }
  auto const calls = static_cast<double>(total.calls);
  double const missing = total.most_nonzero() < least_nonzero
                             ? calls
                             : calls * (square(shortfall(*options_, total)) - 1);
  double const iterations = std::clamp(options_->iterations - average.iterations(), 1, 8);
  calls_ = std::max(calls_, std::min({missing / iterations, 2 * calls_, most_calls}));
}

}  // namespace wellspring::bases::detail
