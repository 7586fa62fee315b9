#pragma once

#include <cstdint>
#include <vector>

#include "bounds.hpp"
#include "common/event_builder.hpp"
#include "tree.hpp"

namespace wellspring::processes::generated {

/// The channels of all groups. A component of the integrand is a family of them, which share a
/// VEGAS map and take its points by lot.
struct ChannelPlan {
  std::vector<Tree> trees;
  std::vector<Peak> peaks;
  /// One a tree.
  std::vector<Resonances> resonances;
  /// Where the trees of each component, and of each group, begin; and last their count.
  std::vector<std::uint32_t> component_starts{0};
  std::vector<std::uint32_t> group_starts{0};

  /// Returns the most lines of resonances that one of the group's events can have.
  int add_group(Group const& group, Bounds const& bounds, std::size_t most_components);
};

}  // namespace wellspring::processes::generated
