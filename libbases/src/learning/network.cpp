#include "network.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace wellspring::bases::detail {
namespace {

/// A keeps the size of what it is given, as in He et al., arXiv:1502.01852. B is small, as the
/// state adds up all steps.
std::vector<float> first_weights(NetworkLayout const& layout, std::uint64_t seed) {
  StepShape const shape = layout.shape;
  std::vector<float> weights(layout.size);
  double const hidden = std::sqrt(2.0 / shape.rows());
  double const input = 0.15, update = 0.3 / std::sqrt(shape.width);
  std::map<std::uint32_t, std::uint32_t> families;
  for (Branch const& branch : layout.branches) families[branch.shared] = branch.steps;
  Rng rng{seed, Stage::scramble, layout.size, 0};
  for (auto const& [first, steps] : families) {
    for (std::size_t step = 0; step < steps; ++step) {
      for (int i = 0; i < shape.output(); ++i) {
        double const deviation = i < shape.update()                               ? hidden
                                 : i < shape.update() + step_inputs * shape.width ? input
                                                                                  : update;
        weights[first + step * shape.size() + i] =
            static_cast<float>(deviation * std::sqrt(12.0) * (rng.uniform() - 0.5));
      }
    }
  }
  return weights;
}

}  // namespace

NetworkLayout::NetworkLayout(std::vector<Component> const& components, int width, int steps)
    : shape{width} {
  std::map<int, std::size_t> families;
  std::uint32_t axis = 0;
  branches.reserve(components.size());
  for (Component const& component : components) {
    std::uint32_t const count = steps > 0 ? steps : component.dimension;
    auto const [family, is_new] = families.try_emplace(component.dimension, size);
    if (is_new) size += std::size_t{count} * shape.size();
    branches.push_back({count, static_cast<std::uint32_t>(family->second),
                        static_cast<std::uint32_t>(size), axis});
    size += std::size_t{count} * shape.own_size();
    axis += component.dimension;
    most_steps = std::max(most_steps, count);
  }
}

DeviceNetwork::DeviceNetwork(Device const& device, NetworkLayout layout, Network const& network,
                             std::uint64_t seed)
    : layout_{std::move(layout)},
      branches_{device, layout_.branches},
      weights_{device, network.weights.empty() ? first_weights(layout_, seed) : network.weights},
      runs_{device} {}

TilesView DeviceNetwork::tiles_of(std::span<Segment const> segments) {
  std::vector<TilesView::Run> runs;
  runs.reserve(segments.size());
  std::size_t tiles = 0;
  for (Segment const& segment : segments) {
    runs.push_back({segment, tiles});
    tiles += divide_up(segment.count, tile_points);
  }
  runs_.assign(runs);
  return {runs_.data(), static_cast<std::uint32_t>(runs.size()), tiles};
}

}  // namespace wellspring::bases::detail
