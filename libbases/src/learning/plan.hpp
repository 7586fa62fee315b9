#pragma once

#include <cstdint>
#include <optional>

#include "outcome.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::bases::detail {

/// The size of a training.
struct LearningPlan {
  /// In each round, the networks make this many steps on fresh points.
  static constexpr std::uint32_t steps_a_round = 16;

  int width = 0;
  std::uint32_t rounds = 0;
  std::uint32_t tiles_a_step = 0;
  /// The most fresh points from which a tile draws its own.
  std::uint32_t candidates = 0;
  /// The calls that the surrogate learns from; 0 if the map learns from the integrand itself.
  std::uint64_t lessons = 0;
  /// The multiply-adds that the map adds to a call.
  double cost = 0;
};

/// What the plan depends on. The device and the clock are not among it.
struct LearningCase {
  std::vector<Component> const& components;
  int features;
  double cost;
  /// The last iteration with the VEGAS map alone, and the calls that the result would take with it.
  Outcome const& vegas;
  double needed_calls;
};

/// Throws InputError if no map can be learned for these components.
void check_learnable(std::vector<Component> const& components, int value_count);
bool is_learnable(std::vector<Component> const& components, int value_count);

/// The training that makes the whole job shortest. There is none if the options leave the choice,
/// and the job is not expected to be far shorter than with VEGAS alone.
std::optional<LearningPlan> plan_learning(Options const& options, LearningCase const& known);

/// The least calls of an iteration with the learned map. They cost little beside its training, and
/// let the error rest on many points.
double least_calls(LearningPlan const& plan, std::size_t components);

/// Judges the first iteration with the learned map against the last without.
bool is_worth_keeping(Options const& options, LearningPlan const& plan, double cost,
                      Outcome const& vegas, Outcome const& learned);

/// The variance of one call over the square of the absolute integral.
double relative_variance(Outcome const& outcome);

}  // namespace wellspring::bases::detail
