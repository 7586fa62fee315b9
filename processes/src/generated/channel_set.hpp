#pragma once

#include <span>
#include <vector>

#include "channel_plan.hpp"
#include "common/process_view.hpp"

namespace wellspring::processes::generated {

/// The channels on a device. They share the integrand as in R. Kleiss and R. Pittau,
/// hep-ph/9405257.
class ChannelSet {
 public:
  ChannelSet(Device const& device, ChannelPlan const& plan);

  /// The points' weights still lack the phase space.
  void map(ProcessView const& process, BatchView const& batch);
  /// Multiplies them by their component's weight over the weighted sum of all densities.
  void weigh(ProcessView const& process, BatchView const& batch, Span<std::uint32_t const> slots,
             std::span<double const> component_weights);
  /// For points that have been weighed.
  void describe(ProcessView const& process, BatchView const& batch, Span<std::uint32_t const> slots,
                int feature_count, bases::FeaturesView const& features);

  static int feature_count(int legs);
  /// Of a component.
  static int dimension(ProcessView const& process, GroupView const& group, Tree const& tree);

 private:
  Device device_;
  Buffer<Tree> trees_;
  Buffer<Peak> peaks_;
  Buffer<std::uint32_t> component_starts_;
  Buffer<std::uint32_t> group_starts_;
  /// The threads that share a point's densities.
  std::uint32_t lanes_ = 1;
  std::vector<double> host_weights_;
  Buffer<double> weights_{device_};
  Buffer<double> lane_sums_{device_};
};

}  // namespace wellspring::processes::generated
