#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "wellspring/bases/detail/device_map.hpp"
#include "wellspring/core/launch.hpp"
#include "wellspring/core/state.hpp"

namespace wellspring::bases::detail {
namespace {

/// Two roundings or more from a limit, which is as far as a coordinate can stray from its bin.
template <class Real>
double margin(double limit) {
  return std::max<double>(std::abs(limit) * std::numeric_limits<Real>::epsilon(),
                          std::numeric_limits<Real>::min());
}

DeviceMap::Limits limits_of(FiniteAxis const& axis, bool single_precision) {
  auto const inset = [&](double limit) {
    auto const own = single_precision ? margin<float> : margin<double>;
    if (axis.stretch.scale == 0) return own(limit);
    return limit == 0 ? 2 * own(axis.stretch.origin) / axis.stretch.scale : own(limit);
  };
  Interval const box = axis.box;
  auto const [low, high] = std::minmax(box.lower, box.upper);
  double const least = low + inset(low);
  double const most = high - inset(high);
  return least < most ? DeviceMap::Limits{box, least, most} : DeviceMap::Limits{box, low, high};
}

struct PlaceEdge {
  DeviceMap::Limits const* limits;
  double const* unit_edges;
  double* box_edges;
  int bins;

  WS_HOST_DEVICE void operator()(std::size_t edge) const {
    auto const [box, least, most] = limits[edge / (bins + 1)];
    double const x = box.lower + (box.upper - box.lower) * unit_edges[edge];
    box_edges[edge] = smaller(larger(x, least), most);
  }
};

}  // namespace

FiniteAxis finite_axis(Component const& component, int axis) {
  Interval const box = component.box.empty() ? Interval{} : component.box[axis];
  if (std::isfinite(box.lower) && std::isfinite(box.upper)) return {box, {}};
  auto const squeeze = [](double limit) {
    return std::isfinite(limit) ? 0 : std::copysign(1.0, limit);
  };
  double origin = 0;
  if (std::isfinite(box.lower)) origin = box.lower;
  if (std::isfinite(box.upper)) origin = box.upper;
  return {{squeeze(box.lower), squeeze(box.upper)}, {origin, std::max(1.0, std::abs(origin))}};
}

DeviceMap::DeviceMap(Device const& device, std::vector<Component> const& components, Map const& map)
    : bins_{map.bins},
      limits_{device},
      stretches_{device},
      unit_edges_{device, map.edges},
      box_edges_{device, map.edges.size()} {
  std::vector<Limits> limits;
  std::vector<Stretch> stretches;
  for (auto const& component : components) {
    for (int axis = 0; axis < component.dimension; ++axis) {
      FiniteAxis const finite = finite_axis(component, axis);
      limits.push_back(limits_of(finite, component.single_precision));
      stretches.push_back(finite.stretch);
    }
  }
  limits_.assign(limits);
  if (std::ranges::max(stretches, {}, &Stretch::scale).scale > 0) stretches_.assign(stretches);
  place_in_box();
}

void DeviceMap::swap_edges(Buffer<double>& unit_edges) {
  std::swap(unit_edges_, unit_edges);
  place_in_box();
}

void DeviceMap::transfer(State& state) {
  state(unit_edges_);
  if (state.is_restoring()) place_in_box();
}

void DeviceMap::place_in_box() {
  launch(box_edges_.device(), box_edges_.size(),
         PlaceEdge{limits_.data(), unit_edges_.data(), box_edges_.data(), bins_});
}

}  // namespace wellspring::bases::detail
