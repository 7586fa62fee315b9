#include "conditional.hpp"
#include "learned_map.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

struct DrawTile {
  [[maybe_unused]] static constexpr int max_threads = 4 * max_width;
  [[maybe_unused]] static constexpr int min_blocks = 3;

  NetworkView network;
  int const* choices;
  TilesView tiles;
  std::uint32_t const* slots;
  PointWriter points;
  Jacobian* jacobians;

  WS_HOST_DEVICE void operator()(Block block) const {
    TilePoints const own = tiles[block.index()];
    Tile const tile{block, network, own.component};
    auto* const densities = block.shared<double>(Tile::bytes(network.shape));
    auto const slot = [&](int point) {
      return slots != nullptr ? slots[own.first + point] : own.first + point;
    };
    for (int point = block.rank(); point < tile_points; point += block.size()) {
      encode_nothing(tile.inputs(point));
      densities[point] = 1;
    }
    for (int axis = 0; axis < tile.steps(); ++axis) {
      tile.forward(axis, true);
      int const own_choices = choices[tile.branch().first_axis + axis];
      for (int point = block.rank(); point < own.count; point += block.size()) {
        double& coordinate = points.x(slot(point), axis);
        double const z = coordinate;
        auto const [y, density] =
            Conditional{tile.outputs(point), own_choices, tile.steps()}.draw(z);
        coordinate = y;
        densities[point] *= density;
        encode(tile.inputs(point), static_cast<float>(y), own_choices);
      }
    }
    for (int point = block.rank(); point < own.count; point += block.size()) {
      jacobians[slot(point)] = {.map = 1 / densities[point]};
    }
  }
};

struct PlacePoint {
  MapView map;
  Branch const* branches;
  PointWriter points;
  Jacobian* jacobians;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    Branch const branch = branches[points.components[slot]];
    auto const dimension = static_cast<int>(branch.steps);
    MapView const own = map.from(branch.first_axis);
    auto const x = [&](int axis) -> double& { return points.x(slot, axis); };
    Jacobian jacobian = jacobians[slot];
    for (int axis = 0; axis < dimension; ++axis) x(axis) = own.place(axis, x(axis), jacobian);
    own.stretch(dimension, x, jacobian);
    jacobians[slot] = jacobian;
  }
};

}  // namespace

LearnedMap::LearnedMap(Device const& device, std::vector<Component> const& components,
                       DeviceMap const& vegas, Network const& network, std::uint64_t seed)
    : vegas_{&vegas},
      network_{device, {components, network.width}, network, seed},
      choices_{device, all_choices(components)},
      identity_edges_{device} {
  std::vector<double> edges(2 * choices_.size());
  for (std::size_t i = 1; i < edges.size(); i += 2) edges[i] = 1;
  identity_edges_.assign(edges);
}

void LearnedMap::draw(PointWriter const& points, std::span<Segment const> segments,
                      Jacobian* jacobians, std::uint32_t const* slots) {
  TilesView const tiles = network_.tiles_of(segments);
  if (tiles.tiles == 0) return;
  StepShape const shape = network_.layout().shape;
  launch_blocks(
      network_.device(),
      {tiles.tiles, Tile::threads(shape), Tile::bytes(shape) + tile_points * sizeof(double)},
      DrawTile{network_.view(), choices_.data(), tiles, slots, points, jacobians});
}

void LearnedMap::place(PointWriter const& points, std::size_t count, Jacobian* jacobians) const {
  launch(network_.device(), count,
         PlacePoint{vegas_->view(), network_.view().branches, points, jacobians});
}

}  // namespace wellspring::bases::detail
