#include "learning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wellspring::bases::detail {
namespace {

std::vector<double> sizes_of(Outcome const& vegas) {
  std::vector<double> sizes;
  sizes.reserve(vegas.components.size());
  for (ComponentOutcome const& found : vegas.components) {
    sizes.push_back(found.absolute_integral > 0 ? found.absolute_integral
                                                : 1e-6 * vegas.absolute_integral);
  }
  return sizes;
}

void normalise(std::vector<double>& shares) {
  double const sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= sum;
}

/// Between the components' sizes and equal shares: what a component loses by a poor map grows with
/// its size, but each needs its points.
std::vector<double> shares_of(std::vector<double> shares) {
  for (double& share : shares) share = std::pow(share, 0.6);
  normalise(shares);
  return shares;
}

}  // namespace

Learning::Learning(Evaluator& evaluator, DeviceMap const& map, Options const& options,
                   LearningPlan const& plan, Outcome const& vegas)
    : plan_{plan},
      shares_{shares_of(sizes_of(vegas))},
      map_{evaluator.device(), evaluator.components(), map, {plan.width, {}}, options.seed},
      points_{evaluator, map_, options},
      map_learner_{map_, points_, plan, sizes_of(vegas)} {
  if (plan.lessons > 0) surrogate_learner_.emplace(points_, plan, options.seed);
}

void Learning::run(std::function<void()> const& between_rounds) {
  if (round_ == 0 && surrogate_learner_) {
    std::vector<double> shares = shares_;
    surrogate_learner_->begin(shares);
    if (std::ranges::max(shares) > 0) {
      normalise(shares_ = shares);
    } else {
      surrogate_learner_.reset();
    }
  }
  while (round_ < plan_.rounds) {
    // The rate rises at first, while Adam's moments settle, and falls to nothing at the end.
    double const progress = (round_ + 0.5) / plan_.rounds;
    double const rate = 7e-3 * std::min(progress / 0.05, (1 - progress) / 0.95);
    SurrogateLearner* const surrogate = surrogate_learner_ ? &*surrogate_learner_ : nullptr;
    if (surrogate != nullptr) {
      surrogate->run_round(round_, map_learner_.sizes(), shares_, rate);
    }
    map_learner_.run_round(round_, shares_, rate, surrogate);
    ++round_;
    if (between_rounds) between_rounds();
  }
}

void Learning::finish(Grid& grid) {
  grid.learned_map = map_.network().to_host();
  grid.maxima.masses = map_learner_.tails();
  if (surrogate_learner_) {
    surrogate_learner_->finish(grid.maxima);
    grid.result.calls += surrogate_learner_->calls();
  } else {
    grid.result.calls += map_learner_.points();
  }
}

void Learning::transfer(State& state) {
  bool has_surrogate = surrogate_learner_.has_value();
  state(round_, shares_, points_, map_learner_, has_surrogate);
  if (has_surrogate) {
    state(*surrogate_learner_);
  } else {
    surrogate_learner_.reset();
  }
}

}  // namespace wellspring::bases::detail
