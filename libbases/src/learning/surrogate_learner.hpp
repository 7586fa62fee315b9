#pragma once

#include <optional>
#include <vector>

#include "fit_screen.hpp"
#include "fresh_points.hpp"
#include "optimiser.hpp"
#include "plan.hpp"
#include "surrogate.hpp"

namespace wellspring::bases::detail {

/// Points with their features and true sizes, in a device's memory.
struct LessonsView {
  FeaturesView described;
  float* log_sizes;
  /// Over the mean weight; 0 for a dead point.
  float* weights;
};

/// Trains the surrogate of a costly integrand. Each round adds a few calls to all those before, so
/// that the lessons follow the map as it improves.
class SurrogateLearner {
 public:
  /// The points must outlive this object.
  SurrogateLearner(FreshPoints& points, LearningPlan const& plan, std::uint64_t seed);

  /// Fits the linear guess. `shares` is set to 0 for a component that shows no live point.
  void begin(std::vector<double>& shares);
  void run_round(std::uint32_t round, std::vector<double> const& sizes,
                 std::vector<double> const& shares, double rate);

  /// The integrand's size at each point. The values hold until the next call.
  double const* guess(FreshPoints::Batch const& batch);
  /// Gives the maxima their screen.
  void finish(Maxima& maxima);
  std::uint64_t calls() const { return calls_; }

  void transfer(State& state);

 private:
  /// A component's part of the lessons.
  struct Shelf {
    std::size_t first = 0, filled = 0, each_round = 0;
    /// Fading sums of w and of w times the squared miss, over lessons before they were learnt.
    double weights = 0, misses = 0;
  };

  LessonsView lessons();
  ScreenView linear() const { return {coefficients_.data(), features_}; }
  void make_surrogate();
  std::vector<Lesson> first_lessons();
  void add_lessons(std::vector<double> const& sizes, double memory);

  FreshPoints* points_;
  LearningPlan plan_;
  std::uint64_t seed_;
  int features_;
  std::uint64_t calls_ = 0;
  /// With the linear guess and the features' scales.
  Maxima screen_;
  std::vector<Shelf> shelves_;
  std::optional<Surrogate> surrogate_;
  std::optional<Optimiser> optimiser_;

  Buffer<double> coefficients_;
  Buffer<float> lesson_features_;
  Buffer<float> log_sizes_;
  Buffer<float> weights_;
  /// Of the last batch.
  Buffer<double> guesses_;
  FeaturesView described_;
};

}  // namespace wellspring::bases::detail
