#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "wellspring/bases/detail/point_store.hpp"
#include "wellspring/bases/integrand.hpp"
#include "wellspring/core/detail/partition.hpp"

namespace wellspring::bases::detail {

/// Runs an integrand on batches: holds their memory, and compacts after a first stage.
class Evaluator {
 public:
  /// Checks the components and the batch size, of which 0 chooses one, and prepares the integrand.
  Evaluator(Device const& device, Integrand& integrand, std::size_t batch);

  Device const& device() const { return values_.device(); }
  std::vector<Component> const& components() const { return components_; }
  FusedKernels const* fused() const { return integrand_->fused(); }
  bool has_histogram_factors() const { return integrand_->has_histogram_factors(); }
  double cost() const { return integrand_->cost(); }
  int value_count() const { return value_count_; }
  /// Equal to begin with; none unless the integrand has channels.
  std::vector<double>& channel_weights() { return channel_weights_; }
  PointsView to_events(PointsView const& points) { return integrand_->to_events(points); }
  /// The most points in a batch: a whole number of chunks.
  std::size_t capacity() const { return capacity_; }
  /// The most points in a launch of a fused kernel, which needs no memory for them.
  std::size_t fused_capacity() const { return fused_capacity_; }

  /// To be filled, sorted by component, before `evaluate`.
  PointStore& points() { return points_; }
  /// The results hold until the next call.
  ResultsView evaluate(std::span<Segment const> segments, std::uint64_t seed, Stage spare_stage,
                       int observables = 0);

  int feature_count() const { return feature_count_; }
  /// The features of the points, which hold until the next call.
  FeaturesView describe(std::span<Segment const> segments, std::uint64_t seed, Stage spare_stage);
  /// After `describe`: the values of the points that are still marked as live, and 0 for the rest.
  ResultsView evaluate_live(std::uint64_t seed, Stage spare_stage);

 private:
  void clear_passed();
  void evaluate_survivors(PointsView const& points, ResultsView const& results, int observables);

  Integrand* integrand_;
  std::vector<Component> components_;
  int value_count_;
  int feature_count_;
  std::vector<double> channel_weights_;
  std::size_t capacity_;
  std::size_t fused_capacity_;
  PointStore points_;
  Buffer<double> values_;
  Buffer<double> observables_;

  Buffer<std::uint8_t> passed_;
  Buffer<float> features_;
  Buffer<std::uint32_t> keys_;
  Partition partition_;
  PointStore survivors_;
  Buffer<double> survivor_values_;
  Buffer<double> survivor_observables_;
};

/// The groups of a partition by component that are not empty.
std::vector<Segment> segments_of(Partition const& partition);

/// "x = (0.1, 0.2) in component 'name'", with every digit.
std::string describe_point(Component const& component, std::span<double const> x);
std::string describe_point(std::vector<Component> const& components, PointStore const& points,
                           std::size_t slot);

}  // namespace wellspring::bases::detail
