#include <algorithm>

#include "channel_set.hpp"
#include "common/map_points.hpp"
#include "tree_features.hpp"
#include "tree_mapping.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes::generated {
namespace {

TreeMapping mapping_of(ProcessView const& process, Peak const* peaks) {
  return {peaks, process.beams.are_hadrons(), process.beams.sqrt_s()};
}

struct ByTree {
  TreeMapping mapping;
  Tree const* trees;
  std::uint32_t const* component_starts;

  WS_INLINE std::uint32_t choose_channel(std::uint32_t component, Rng& spare) const {
    std::uint32_t const first = component_starts[component];
    return first +
           choose_part(spare.uniform(), static_cast<int>(component_starts[component + 1] - first));
  }
  WS_INLINE std::uint32_t group_of(std::uint32_t channel) const { return trees[channel].group; }
  WS_INLINE double operator()(std::uint32_t channel, GroupView const& /*group*/,
                              Coordinates& coordinates, Rng& spare,
                              physics::FourVector* momenta) const {
    return mapping.map(trees[channel], coordinates, spare, momenta) ? 1 : 0;
  }
};

struct AddDensities {
  [[maybe_unused]] static constexpr int max_threads = 128;
  [[maybe_unused]] static constexpr int min_blocks = 4;

  TreeMapping mapping;
  Tree const* trees;
  std::uint32_t const* group_starts;
  double const* weights;
  HardPointsView points;
  Span<std::uint32_t const> slots;
  std::uint32_t lanes;
  double* lane_sums;

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    std::size_t const slot = slots[thread % slots.size()];
    std::uint32_t const group = points.components[slot];
    double sum = 0;
    for (std::size_t i = group_starts[group] + thread / slots.size(); i < group_starts[group + 1];
         i += lanes) {
      sum += weights[trees[i].component] * trees[i].share *
             mapping.density(trees[i], points.momenta + slot * points.legs);
    }
    lane_sums[thread] = sum;
  }
};

struct DivideByDensity {
  BatchView batch;
  Span<std::uint32_t const> slots;
  double const* weights;
  std::uint32_t lanes;
  double const* lane_sums;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    double sum = 0;
    for (std::uint32_t lane = 0; lane < lanes; ++lane)
      sum += lane_sums[lane * slots.size() + index];
    std::size_t const slot = slots[index];
    // Rounding can put a point on the very edge of phase space.
    batch.states[slot].weight *= sum == 0 ? 0 : weights[batch.points.component(slot)] / sum;
  }
};

}  // namespace

ChannelSet::ChannelSet(Device const& device, ChannelPlan const& plan)
    : device_{device},
      trees_{device, plan.trees},
      peaks_{device, plan.peaks},
      component_starts_{device, plan.component_starts},
      group_starts_{device, plan.group_starts} {
  constexpr std::uint32_t trees_a_lane = 4, most_lanes = 16;
  auto const& starts = plan.group_starts;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    lanes_ = std::clamp((starts[i] - starts[i - 1]) / trees_a_lane, lanes_, most_lanes);
  }
}

void ChannelSet::map(ProcessView const& process, BatchView const& batch) {
  ByTree const phase_space{mapping_of(process, peaks_.data()), trees_.data(),
                           component_starts_.data()};
  launch(device_, batch.points.size, MapPoints<ByTree>{process, phase_space, batch});
}

void ChannelSet::weigh(ProcessView const& process, BatchView const& batch,
                       Span<std::uint32_t const> slots, std::span<double const> component_weights) {
  if (component_weights.size() + 1 != component_starts_.size()) {
    throw Error("an integrand that wraps a process must forward has_channels()");
  }
  if (!std::ranges::equal(component_weights, host_weights_)) {
    host_weights_.assign(component_weights.begin(), component_weights.end());
    weights_.assign(host_weights_);
  }
  lane_sums_.resize(batch.points.size * lanes_);
  launch(device_, slots.size() * lanes_,
         AddDensities{mapping_of(process, peaks_.data()), trees_.data(), group_starts_.data(),
                      weights_.data(), batch.hard, slots, lanes_, lane_sums_.data()});
  launch(device_, slots.size(),
         DivideByDensity{batch, slots, weights_.data(), lanes_, lane_sums_.data()});
}

void ChannelSet::describe(ProcessView const& process, BatchView const& batch,
                          Span<std::uint32_t const> slots, int feature_count,
                          bases::FeaturesView const& features) {
  launch(
      device_, slots.size(),
      DescribeByTree{process, batch, slots, trees_.data(), peaks_.data(), feature_count, features});
}

int ChannelSet::feature_count(int legs) { return DescribeByTree::count_for(legs); }

int ChannelSet::dimension(ProcessView const& process, GroupView const& group, Tree const& tree) {
  return beam_order_dimension(process, group) + mapping_of(process, nullptr).dimension(tree);
}

}  // namespace wellspring::processes::generated
