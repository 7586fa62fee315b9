#include "conditional.hpp"
#include "surrogate.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

struct CorrectTile {
  [[maybe_unused]] static constexpr int max_threads = 4 * max_width;
  [[maybe_unused]] static constexpr int min_blocks = 3;

  NetworkView network;
  FeatureInputs inputs;
  TilesView tiles;
  FeaturesView described;
  float* corrections;

  WS_HOST_DEVICE void operator()(Block block) const {
    TilePoints const own = tiles[block.index()];
    Tile const tile{block, network, own.component};
    for (int step = 0; step < tile.steps(); ++step) {
      for (int point = block.rank(); point < tile_points; point += block.size()) {
        if (point < own.count && described.is_live[own.first + point] != 0) {
          inputs.set(tile.inputs(point), step, own.component, described, own.first + point);
        } else {
          encode_nothing(tile.inputs(point));
        }
      }
      tile.forward(step, step + 1 == tile.steps());
    }
    for (int point = block.rank(); point < own.count; point += block.size()) {
      corrections[own.first + point] = tile.outputs(point)[0];
    }
  }
};

}  // namespace

Surrogate::Surrogate(Device const& device, std::vector<Component> const& components, int features,
                     Maxima const& maxima, std::uint64_t seed)
    : features_{features},
      network_{device,
               {components, maxima.screen_network.width, FeatureInputs::steps(features)},
               maxima.screen_network,
               seed},
      scales_{device, maxima.feature_scales},
      corrections_{device} {}

float const* Surrogate::corrections(std::span<Segment const> segments,
                                    FeaturesView const& described) {
  corrections_.resize(segments.back().first + segments.back().count);
  TilesView const tiles = network_.tiles_of(segments);
  StepShape const shape = network_.layout().shape;
  launch_blocks(network_.device(), {tiles.tiles, Tile::threads(shape), Tile::bytes(shape)},
                CorrectTile{network_.view(), inputs(), tiles, described, corrections_.data()});
  return corrections_.data();
}

}  // namespace wellspring::bases::detail
