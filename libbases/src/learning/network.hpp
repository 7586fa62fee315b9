#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "products.hpp"
#include "wellspring/bases/detail/sampling.hpp"
#include "wellspring/bases/grid.hpp"
#include "wellspring/core/buffer.hpp"

// A network carries a state s through a sequence of steps. Each step takes a few inputs e, of which
// the first is 1, and has three matrices of its own:
//
//   h = max(A [s; e], 0)     s += B [e; h]     outputs = C [s; e]
//
// Components of one dimension share their matrices. Each adds its own terms to the rows that
// multiply e, so that a rare component learns from the others and can still differ from them.
namespace wellspring::bases::detail {

inline constexpr int step_inputs = 1 + max_choices;
inline constexpr int step_outputs = 16;
/// The training then fits the 64 kB of shared memory of the smallest GPUs.
inline constexpr int max_width = 40;

/// Where a step's weights are.
struct StepShape {
  /// Of s and of h; a multiple of 8.
  int width;

  WS_INLINE int rows() const { return width + step_inputs; }
  WS_INLINE int update() const { return rows() * width; }
  WS_INLINE int output() const { return 2 * update(); }
  WS_INLINE int size() const { return rows() * (2 * width + step_outputs); }

  /// A component's own weights: first those of A and B, which are neighbours, and then those of C.
  WS_INLINE int own_size() const { return step_inputs * (2 * width + step_outputs); }
  WS_INLINE int place_of_own(int own) const {
    return own + (own < 2 * step_inputs * width ? width * width : size() - own_size());
  }
};

/// A component's part of a network.
struct Branch {
  std::uint32_t steps;
  /// Where the weights that it shares begin, and its own.
  std::uint32_t shared, own;
  /// As in Axes.
  std::uint32_t first_axis;
};

/// The layout of a network's weights.
struct NetworkLayout {
  /// With no `steps`, there is one for each axis.
  NetworkLayout(std::vector<Component> const& components, int width, int steps = 0);

  StepShape shape;
  std::vector<Branch> branches;
  std::size_t size = 0;
  std::uint32_t most_steps = 0;
};

struct NetworkView {
  StepShape shape;
  Branch const* branches;
  float const* weights;
};

/// Up to `tile_points` consecutive points of one component.
struct TilePoints {
  std::uint32_t component;
  std::size_t first;
  int count;
};

/// Cuts a batch's segments into tiles.
struct TilesView {
  struct Run {
    Segment segment;
    std::size_t first_tile;
  };

  Run const* runs;
  std::uint32_t run_count;
  std::size_t tiles;

  WS_INLINE TilePoints operator[](std::size_t tile) const {
    Run const run =
        runs[find_range(run_count, tile, [&](std::uint32_t i) { return runs[i].first_tile; })];
    std::size_t const skipped = (tile - run.first_tile) * tile_points;
    return {run.segment.component, run.segment.first + skipped,
            static_cast<int>(smaller<std::size_t>(run.segment.count - skipped, tile_points))};
  }
};

/// A network in a device's memory.
class DeviceNetwork {
 public:
  /// If `network` has no weights yet, it gets random ones for which all outputs are 0.
  DeviceNetwork(Device const& device, NetworkLayout layout, Network const& network,
                std::uint64_t seed);

  Device const& device() const { return weights_.device(); }
  NetworkLayout const& layout() const { return layout_; }
  Buffer<float>& weights() { return weights_; }
  NetworkView view() const { return {layout_.shape, branches_.data(), weights_.data()}; }
  Network to_host() const { return {layout_.shape.width, weights_.to_host()}; }

  /// The view holds until the next call.
  TilesView tiles_of(std::span<Segment const> segments);

 private:
  NetworkLayout layout_;
  Buffer<Branch> branches_;
  Buffer<float> weights_;
  Buffer<TilesView::Run> runs_;
};

}  // namespace wellspring::bases::detail
