#include "plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks.hpp"
#include "optimiser.hpp"
#include "surrogate.hpp"

// All costs are in multiply-adds. The powers that foretell efficiencies are read off W and Z with
// two to five jets. They decide how long a job takes, and no result.
namespace wellspring::bases::detail {
namespace {

constexpr int most_dimensions = 64;
constexpr std::size_t most_axes = 1 << 14;

constexpr double least_tiles = 1 << 11, least_tiles_a_component = 300, most_tiles = 1 << 21;
constexpr double least_lessons = 1 << 14, most_lessons = 1 << 21;
/// To draw a trial, and to describe it by its features.
constexpr double trial_cost = 5e4;
/// The calls of the integrand for one event, behind a surrogate.
constexpr double calls_an_event = 3;

int width_for(double tiles) { return tiles < 5e5 ? 32 : max_width; }

struct Costs {
  double map, surrogate, trial;

  Costs(LearningCase const& known, int width) {
    double const step = StepShape{width}.size();
    map = step * std::ranges::max(known.components, {}, &Component::dimension).dimension;
    surrogate = known.features > 0 ? step * FeatureInputs::steps(known.features) : 0;
    trial = map + surrogate + (known.features > 0 ? trial_cost : known.cost);
  }

  /// The way back through a network takes twice the way there.
  double tile(std::uint32_t candidates) const {
    return 3.5 * tile_points * (map + surrogate) + candidates * trial;
  }
};

}  // namespace

bool is_learnable(std::vector<Component> const& components, int value_count) {
  return value_count == 1 && count_axes(components) <= most_axes &&
         std::ranges::max(components, {}, &Component::dimension).dimension <= most_dimensions;
}

void check_learnable(std::vector<Component> const& components, int value_count) {
  if (is_learnable(components, value_count)) return;
  throw InputError(fmt::format(
      "a learned sampler takes one integrand at a time, with up to {} dimensions in a component "
      "and {} in all; use the sampler vegas",
      most_dimensions, most_axes));
}

double relative_variance(Outcome const& outcome) {
  return square(outcome.integral.error / outcome.absolute_integral) *
         static_cast<double>(outcome.calls);
}

std::optional<LearningPlan> plan_learning(Options const& options, LearningCase const& known) {
  // With the calls given, a better map would not save any.
  bool const is_sized = options.sampler == Sampling::automatic && options.calls > 0;
  if (is_sized || known.vegas.absolute_integral == 0) return std::nullopt;
  bool const has_surrogate = known.features > 0;
  double const events = options.goal == Goal::events ? static_cast<double>(options.events) : 0;
  // With m as the weights' mean square, the unweighting's efficiency is about 1 / m^2 with VEGAS
  // and 1 / m with a learned map, which also takes m to its fourth root.
  double const variance = std::max(relative_variance(known.vegas), 1e-12);
  double const mean_square = std::min(1 + variance, 300.0);
  double const calls = known.needed_calls * (std::pow(1 + variance, 0.25) - 1) / variance;

  // A costly call without a surrogate is better used again than made afresh.
  bool const is_cheap = has_surrogate || known.cost < 1e6;
  std::uint32_t const candidates = is_cheap ? max_candidates : 2 * tile_points;
  Costs const costs{known, width_for(least_tiles)};
  double const amplitudes = has_surrogate ? events * calls_an_event * known.cost : 0;
  double const sampling =
      calls * (known.cost + costs.map) + events * std::min(mean_square, 60.0) * costs.trial;
  // The calls behind a surrogate gain from its lessons, and little from a longer training.
  double const job = sampling + amplitudes / 10;
  // The job shortens as the training to the power -0.4, and they are best equal at this size.
  constexpr double even_tiles = 3e5;
  double const tile = costs.tile(std::min(candidates, 256U));
  double const least =
      std::max(least_tiles, least_tiles_a_component * static_cast<double>(known.components.size()));
  double const tiles =
      std::min(std::max(even_tiles * std::pow(job / (even_tiles * tile), 0.7), least), most_tiles);

  double const with_vegas =
      known.needed_calls * known.cost + 5 * amplitudes +
      events * square(mean_square) * (has_surrogate ? trial_cost : known.cost);
  if (options.sampler == Sampling::automatic &&
      2 * (sampling + amplitudes + tiles * tile) > with_vegas) {
    return std::nullopt;
  }

  LearningPlan plan{.width = width_for(tiles), .candidates = candidates};
  plan.tiles_a_step = static_cast<std::uint32_t>(std::clamp(std::sqrt(tiles) / 3.5, 8.0, 128.0));
  plan.rounds = static_cast<std::uint32_t>(
      std::ceil(tiles / (plan.tiles_a_step * LearningPlan::steps_a_round)));
  if (has_surrogate) {
    double const lessons = std::min(8 * tiles, (0.5 * tiles * tile + amplitudes / 8) / known.cost);
    plan.lessons = static_cast<std::uint64_t>(std::clamp(lessons, least_lessons, most_lessons));
  }
  plan.cost = Costs{known, plan.width}.map;
  return plan;
}

double least_calls(LearningPlan const& plan, std::size_t components) {
  double const tiles =
      static_cast<double>(plan.rounds) * LearningPlan::steps_a_round * plan.tiles_a_step;
  return std::max(plan.lessons > 0 ? static_cast<double>(plan.lessons) / 10 : tiles,
                  static_cast<double>(2 * min_calls_a_component * components));
}

bool is_worth_keeping(Options const& options, LearningPlan const& plan, double cost,
                      Outcome const& vegas, Outcome const& learned) {
  // Only a map that has lost sight of a part of the integral can be so low.
  double const missing = vegas.absolute_integral - learned.absolute_integral;
  if (missing > 5 * std::hypot(vegas.integral.error, learned.integral.error) &&
      missing > 0.01 * vegas.absolute_integral) {
    return false;
  }
  if (options.sampler == Sampling::learned) return learned.nonzero > 0;
  // The largest weights, which set the cost of events, fall faster than the variance.
  double const gain = relative_variance(vegas) / relative_variance(learned);
  return (options.goal == Goal::events && options.events > 0 ? square(gain) : gain) >
         1 + plan.cost / cost;
}

}  // namespace wellspring::bases::detail
