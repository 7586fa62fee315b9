#pragma once

#include <vector>

#include "training_sums.hpp"

namespace wellspring::bases::detail {

/// How one axis is refined in this iteration.
struct Refinement {
  /// Of the moment.
  double power = 1;
  /// Bins are averaged over windows that hold at least this part of the moment.
  double window = 1;
  /// The part of the way to the optimum that is taken.
  double step = 0;
  /// The part of the points that is spread evenly over the axis.
  double even = 0;
  /// The axes of the component, which share one step.
  Axes axes = {};
};

/// Sums over an axis of the products of the change now asked for and the one asked for last.
struct Turn {
  double now_now = 0;
  double now_last = 0;
  double last_last = 0;
};

/// A component's tempered weights, counted by octave.
struct Spectrum {
  /// From the highest octave that is not empty, whose upper end is `top`.
  std::vector<std::uint32_t> counts;
  double top = 1;

  /// (sum of w^p)^2 / sum of w^2p. At power 0 it is the number of live points.
  double effective_points(double power) const;
  /// The highest power up to `limit` that has so many effective points.
  double highest_power(double points, double limit) const;
};

/// Refines the map so as to lower a moment E[w^p] of the weights. With the other axes fixed, that
/// is least if each bin's probability is multiplied by its own E[w^p]^(1/p).
///
/// There is no damping to set. The power p is the highest that enough points contribute to, the
/// smoothing follows their number, and the step shrinks when it turns back on the last one.
///
/// While even the first power rests on too few points, the map is trained on f^t instead of f, and
/// t rises to 1 as fast as the points allow. A power of the weights would do for one peak, but of
/// several it would feed the one that is sampled most, and lose the others.
class MapTrainer {
 public:
  MapTrainer(Device const& device, std::vector<Component> const& components,
             Options const& options);

  void refine(DeviceMap& map, Recording const& recording, Outcome const& outcome);
  void transfer(State& state) { state(temperings_, last_changes_, steps_); }

 private:
  std::vector<Spectrum> count(Recording const& recording, std::vector<Moment> const& moments);
  /// Sets the tempering of the moments, and returns the spectra that they then have.
  std::vector<Spectrum> temper(Recording const& recording, std::vector<Moment>& moments);
  /// For each component.
  void move_edges(DeviceMap& map, std::vector<Refinement> const& components);

  Goal goal_;
  std::vector<int> dimensions_;
  std::vector<double> temperings_;
  TrainingSums sums_;
  Buffer<Refinement> refinements_;
  Buffer<double> changes_;
  Buffer<double> last_changes_;
  /// For each axis, a factor on its refinement's step.
  Buffer<double> steps_;
  Buffer<double> new_edges_;
  Buffer<Turn> turns_;
};

}  // namespace wellspring::bases::detail
