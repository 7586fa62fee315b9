#pragma once

#include <vector>

#include "fresh_points.hpp"
#include "optimiser.hpp"
#include "plan.hpp"
#include "surrogate_learner.hpp"

namespace wellspring::bases::detail {

/// Trains a learned map on points that it draws itself. It lowers the mean of w^p over the weights
/// w, with p rising from 1 to 2: first for the bulk of the integral, and then against the largest
/// weights.
class MapLearner {
 public:
  /// The map and the points must outlive this object. `sizes` are rough integrals of each
  /// component's absolute value.
  MapLearner(LearnedMap& map, FreshPoints& points, LearningPlan const& plan,
             std::vector<double> sizes);

  /// The integrand's values are the surrogate's guesses, if there is one.
  void run_round(std::uint32_t round, std::vector<double> const& shares, double rate,
                 SurrogateLearner* surrogate);

  /// They improve with each round.
  std::vector<double> const& sizes() const { return sizes_; }
  /// The fourth root of each component's mean fourth power of the weights, in the last rounds.
  std::vector<double> tails() const;

  std::uint64_t points() const { return points_drawn_; }

  void transfer(State& state) {
    state(optimiser_, sizes_, fourth_powers_, runs_, mean_square_, points_drawn_);
  }

  /// Over the candidates of a tile.
  struct Means {
    float weight, square, fourth_power;
  };

 private:
  void weigh(std::vector<std::size_t> const& counts, SurrogateLearner* surrogate);
  void update_sizes(std::vector<std::size_t> const& counts, double memory);

  LearnedMap* map_;
  FreshPoints* points_;
  LearningPlan plan_;
  Optimiser optimiser_;
  std::vector<double> sizes_;
  /// Fading sums over the tiles of each component, in units of its size; and their count.
  std::vector<double> fourth_powers_, runs_;
  /// Of the last round's weights, over their mean.
  double mean_square_ = infinity;
  std::uint64_t points_drawn_ = 0;

  /// The candidates of a tile in this round.
  std::uint32_t candidates_ = 0;
  /// The points of a round, sorted by component.
  Buffer<float> y_;
  Buffer<float> log_densities_;
  Buffer<float> weights_;
  Buffer<double> sizes_on_device_;
  Buffer<Means> means_;
};

}  // namespace wellspring::bases::detail
