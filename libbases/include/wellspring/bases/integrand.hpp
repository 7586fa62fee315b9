#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "wellspring/bases/points.hpp"
#include "wellspring/core/device.hpp"
#include "wellspring/core/histogram.hpp"
#include "wellspring/core/span.hpp"

namespace wellspring::bases {

inline constexpr int max_dimension = 1024;
inline constexpr std::size_t max_components = 4096;
inline constexpr int max_values = 256;
inline constexpr int max_features = 128;
inline constexpr int max_choices = 7;

/// The limits of integration along one axis. Either may be infinite, and neither is ever sampled.
struct Interval {
  double lower = 0;
  double upper = 1;
};

/// One term of an integrand, with its own map, hypercubes and share of the points.
struct Component {
  std::string name;
  int dimension = 0;
  /// The axes that are cut into hypercubes, the most rewarding first: BASES's wild variables.
  /// Empty means all.
  std::vector<int> stratified = {};
  /// One interval an axis. Empty means the unit cube.
  std::vector<Interval> box = {};
  /// Keeps coordinates off the limits even after they are rounded to float.
  bool single_precision = false;
  /// For the learned map. An axis whose n equal parts stand for n alternatives has n here, and any
  /// other has 0. Empty means that there is no such axis.
  std::vector<int> choices = {};
};

/// The consecutive slots of one component.
struct Segment {
  std::uint32_t component;
  std::size_t first;
  std::size_t count;
};

/// Points sorted by component. The segments are on the host, and none is empty.
struct Batch {
  PointsView points;
  std::span<Segment const> segments;
  /// On the host: one a component if the integrand has channels, and else none.
  std::span<double const> channel_weights = {};
};

class FusedKernels;

/// A sum of components that is evaluated a batch at a time. For a small function object, see
/// function_integrand.hpp.
///
/// A value must depend on the point's component, coordinates and spare stream alone: never on its
/// slot, or on the other points of the batch.
class Integrand {
 public:
  virtual ~Integrand() = default;

  virtual std::vector<Component> components() const = 0;
  /// How many integrands are computed at each point. Histograms, the components' integrals and
  /// events are of the first.
  virtual int value_count() const { return 1; }
  /// Histograms to fill with the integral while it is accumulated.
  virtual std::vector<HistogramSpec> histograms() const { return {}; }
  /// Whether a point has a factor on its weight in each histogram, such as one that undoes a bias.
  /// They take one more observable column each, after all the others. Not for fused kernels.
  virtual bool has_histogram_factors() const { return false; }

  /// The multiply-adds that a point takes, within a factor of a few. It decides whether learning a
  /// map pays, and how large a batch may be on a CPU.
  virtual double cost() const { return 500; }

  /// Called at the start of each integration and by each new generator. Until the next call,
  /// batches are on this device and have at most `capacity` points; many have far fewer.
  virtual void prepare(Device const& device, std::size_t capacity) = 0;
  /// Launches the kernels that fill `results`. It need not wait for them.
  virtual void evaluate(Batch const& batch, ResultsView const& results) = 0;

  /// Whether there is a cheap first stage, such as cuts.
  virtual bool has_preselection() const { return false; }
  /// Sets `passed`, one a slot, to 0 or 1. Only the survivors reach `evaluate`, compacted.
  virtual void preselect(Batch const& /*batch*/, Span<std::uint8_t> /*passed*/) {}

  /// A costly integrand is spared most trials of the unweighting if it can describe a point by some
  /// cheap numbers. The logarithm of its size should be roughly linear in them. If it is not,
  /// events are slower to make, but as exact.
  virtual int feature_count() const { return 0; }
  /// Launches the kernels that fill `features`. For screened trials, it takes the place of
  /// `preselect`.
  virtual void describe(Batch const& /*batch*/, FeaturesView const& /*features*/) {}

  /// Whether the components are channels of one integral, as in multi_channel.hpp. Batches then
  /// come with weights, which are adapted to each channel's part of the absolute integral.
  virtual bool has_channels() const { return false; }
  /// What a generator hands out for accepted points, which are not sorted by component. The view
  /// must hold until the next call.
  virtual PointsView to_events(PointsView const& points) { return points; }

  /// Kernels with the function compiled in, which take the place of batches; or null.
  virtual FusedKernels const* fused() const { return nullptr; }
};

}  // namespace wellspring::bases
