#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "map_learner.hpp"

namespace wellspring::bases::detail {

/// The training of a learned map, and of a surrogate if the integrand has features. It is a small
/// part of a job that needs several ranks, so each rank does all of it.
class Learning {
 public:
  /// `vegas` is the last iteration without the learned map. The evaluator, the map and the options
  /// must outlive this object.
  Learning(Evaluator& evaluator, DeviceMap const& map, Options const& options,
           LearningPlan const& plan, Outcome const& vegas);

  /// `between_rounds` may call `transfer`.
  void run(std::function<void()> const& between_rounds);
  /// Gives the grid the networks, and each component's mass short of the maxima's common factor.
  void finish(Grid& grid);
  void transfer(State& state);

 private:
  LearningPlan plan_;
  std::uint32_t round_ = 0;
  /// Each component's part of the tiles.
  std::vector<double> shares_;
  LearnedMap map_;
  FreshPoints points_;
  MapLearner map_learner_;
  std::optional<SurrogateLearner> surrogate_learner_;
};

}  // namespace wellspring::bases::detail
