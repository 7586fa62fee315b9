#include <fmt/format.h>
#include <fmt/ranges.h>

#include "wellspring/bases/detail/evaluator.hpp"

namespace wellspring::bases::detail {

std::string describe_point(Component const& component, std::span<double const> x) {
  return fmt::format("x = ({}) in component '{}'", fmt::join(x, ", "), component.name);
}

std::string describe_point(std::vector<Component> const& components, PointStore const& points,
                           std::size_t slot) {
  Component const& component = components[points.read_component(slot)];
  return describe_point(component, points.read_coordinates(slot, component.dimension));
}

}  // namespace wellspring::bases::detail
