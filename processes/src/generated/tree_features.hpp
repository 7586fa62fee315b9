#pragma once

#include "common/flavour_choice.hpp"
#include "common/point_features.hpp"
#include "tree.hpp"

namespace wellspring::processes::generated {

/// Like point_features.hpp, but with the legs in the order of the point's tree, so that a feature
/// means the same for all trees of a component.
struct DescribeByTree {
  [[maybe_unused]] static constexpr int max_threads = 128;

  ProcessView process;
  BatchView batch;
  Span<std::uint32_t const> slots;
  Tree const* trees;
  Peak const* peaks;
  int feature_count;
  bases::FeaturesView features;

  static int count_for(int legs) { return 6 + legs * (legs - 1) / 2 + 3 * (legs - 3); }

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    std::size_t const slot = slots[index];
    LivePoint const point{process, batch, slot};
    Tree const& tree = trees[point.state.channel];
    FeatureWriter add{features, slot};
    add(point.state.weight);
    add(point.scales.renormalisation);
    physics::FourVector legs[max_generated_legs];
    for (int i = 0; i < 2; ++i) {
      int const leg = tree.is_flipped ? 1 - i : i;
      legs[i] = point.hard.momenta[leg];
      add(point.momentum_fraction(leg));
      add(process.beams.are_hadrons() ? 1 - point.momentum_fraction(leg) : 1);
    }
    int known = 2;
    physics::FourVector systems[max_nodes];
    for (int i = tree.node_count - 1; i >= 0; --i) {
      Node const& node = tree.nodes[i];
      int const part = node.first_part;
      if (part == 0) {
        legs[known++] = systems[i] = point.hard.momenta[node.leg];
        continue;
      }
      systems[i] = systems[part] + systems[part + 1];
      double const s = mass2(systems[i]);
      double nearest = node.spectrum.peak_count > 0 ? double{infinity} : 1;
      for (int k = 0; k < node.spectrum.peak_count; ++k) {
        Peak const peak = peaks[node.spectrum.first_peak + k];
        nearest = smaller(nearest, square(s - peak.mass2) + square(peak.damping));
      }
      add(nearest);
      add(s + node.spectrum.offset);
      add(node.has_exchange ? node.transfer.offset - mass2(legs[1] - systems[part + 1]) : 1);
    }
    for (int i = 1; i < known; ++i) {
      for (int j = 0; j < i; ++j) add(dot(legs[i], legs[j]));
    }
    add.finish(feature_count);
  }
};

}  // namespace wellspring::processes::generated
