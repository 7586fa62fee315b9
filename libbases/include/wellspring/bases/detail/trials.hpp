#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "wellspring/bases/detail/device_map.hpp"
#include "wellspring/bases/detail/evaluator.hpp"
#include "wellspring/bases/detail/hypercubes.hpp"
#include "wellspring/bases/detail/screen.hpp"
#include "wellspring/bases/detail/trial_view.hpp"

namespace wellspring::bases::detail {

class LearnedMap;
class Surrogate;

/// The random streams of some trials, and how they pick hypercubes.
struct TrialSettings {
  std::uint64_t seed;
  Stage stage;
  Stage spare_stage;
  /// 0 draws a hypercube for each trial, by its mass. Otherwise an event draws one by its
  /// integral, and keeps it for this many trials.
  std::uint32_t trials_a_cube = 0;
};

/// Trials that have not been screened, in the device's memory.
struct DescribedTrials {
  /// By trial, as from Trials::weigh.
  double const* ratios;
  /// The rest is by slot. This is the trial in each; null if they are the same.
  std::uint32_t const* trials;
  std::uint32_t const* components;
  double const* values;
  FeaturesView features;
};

/// Draws and weighs trials, for either kind of integrand. It serves the fit of the maxima and the
/// generator alike.
class Trials {
 public:
  /// The evaluator must outlive this object.
  Trials(Evaluator& evaluator, Grid const& grid, TrialSettings const& settings);
  Trials(Trials const&) = delete;
  Trials& operator=(Trials const&) = delete;
  ~Trials();

  TrialView const& view() const { return view_; }
  /// The integral of the maxima, over the hypercubes that can be drawn.
  double total_mass() const { return total_mass_; }

  /// Each trial's weight over its maximum, for at most the evaluator's capacity. The result holds
  /// until the next call.
  double const* weigh(TrialRange const& range);
  /// The same with the features, for the fit of a screen.
  DescribedTrials describe(TrialRange const& range);
  /// Completes points that `view().draw` has begun, in any order of their components.
  void complete(PointWriter const& points, std::size_t count);

 private:
  /// Sorted by component, into the evaluator's points.
  std::vector<Segment> draw_batch(TrialRange const& range);
  ResultsView evaluate_screened(TrialRange const& range, std::span<Segment const> segments);
  void set_ratios(ResultsView const& results);
  std::uint32_t const* order() const;

  Evaluator* evaluator_;
  DeviceMap map_;
  Hypercubes cubes_;
  double total_mass_ = 0;
  Buffer<double> staying_before_;
  Buffer<double> pooled_before_;
  Buffer<double> maxima_;
  TrialView view_{};
  Buffer<double> screen_coefficients_;
  ScreenView screen_;
  std::unique_ptr<LearnedMap> learned_;
  std::unique_ptr<Surrogate> surrogate_;

  Buffer<double> ratios_;
  Buffer<std::uint32_t> chosen_cubes_;
  Buffer<std::uint32_t> keys_;
  Buffer<Jacobian> jacobians_;
  Partition partition_;
};

}  // namespace wellspring::bases::detail
