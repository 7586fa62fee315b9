#pragma once

#include <vector>

#include "wellspring/bases/detail/sampling.hpp"
#include "wellspring/bases/grid.hpp"
#include "wellspring/core/buffer.hpp"

namespace wellspring::bases::detail {

/// An axis as the map sees it.
struct FiniteAxis {
  Interval box;
  Stretch stretch;
};

FiniteAxis finite_axis(Component const& component, int axis);

/// The importance map on a device.
class DeviceMap {
 public:
  /// An axis's limits, and the nearest coordinates that may be sampled.
  struct Limits {
    Interval box;
    double least;
    double most;
  };

  DeviceMap(Device const& device, std::vector<Component> const& components, Map const& map);

  int bins() const { return bins_; }
  std::size_t axes() const { return limits_.size(); }
  /// As in Map.
  double const* unit_edges() const { return unit_edges_.data(); }
  /// Takes new edges, and leaves the old ones in their place.
  void swap_edges(Buffer<double>& unit_edges);
  void transfer(State& state);

  MapView view() const { return {box_edges_.data(), bins_, stretches_.data()}; }
  Map to_host() const { return {bins_, unit_edges_.to_host()}; }

 private:
  void place_in_box();

  int bins_;
  Buffer<Limits> limits_;
  /// Empty if no limit is infinite.
  Buffer<Stretch> stretches_;
  Buffer<double> unit_edges_;
  Buffer<double> box_edges_;
};

}  // namespace wellspring::bases::detail
