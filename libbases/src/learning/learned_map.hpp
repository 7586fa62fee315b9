#pragma once

#include <span>
#include <vector>

#include "network.hpp"
#include "outcome.hpp"
#include "wellspring/bases/detail/device_map.hpp"
#include "wellspring/bases/detail/point_store.hpp"

namespace wellspring::bases::detail {

/// An autoregressive normalising flow in front of the VEGAS map: it takes uniform points z to y, an
/// axis at a time, by a density that depends on the axes before.
class LearnedMap {
 public:
  /// `vegas` must outlive this object. See DeviceNetwork for `seed`.
  LearnedMap(Device const& device, std::vector<Component> const& components, DeviceMap const& vegas,
             Network const& network, std::uint64_t seed);

  /// With this in the VEGAS map's place, a kernel that draws points leaves z as their coordinates.
  MapView identity() const { return {identity_edges_.data(), 1, nullptr}; }

  /// Turns z into y, and sets dy / dz. The segments are of `slots`, or of the points if it is null.
  void draw(PointWriter const& points, std::span<Segment const> segments, Jacobian* jacobians,
            std::uint32_t const* slots = nullptr);
  /// Turns y into x, and completes the Jacobians.
  void place(PointWriter const& points, std::size_t count, Jacobian* jacobians) const;

  DeviceNetwork& network() { return network_; }
  /// Component::choices, for the axes of all components in turn.
  int const* choices() const { return choices_.data(); }

 private:
  DeviceMap const* vegas_;
  DeviceNetwork network_;
  Buffer<int> choices_;
  Buffer<double> identity_edges_;
};

/// Component::choices, for the axes of all components in turn.
std::vector<int> all_choices(std::vector<Component> const& components);

/// The VEGAS map that goes with a learned one: without the noise of single bins, which the network
/// could not undo, and even along the axes that stand for alternatives. Components with choices
/// and one dimension are alike, and get one map, so that the network means the same to all.
Map smoothed(Map map, std::vector<Component> const& components, Outcome const& vegas);

}  // namespace wellspring::bases::detail
