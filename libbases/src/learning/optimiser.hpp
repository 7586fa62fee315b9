#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "tile.hpp"
#include "wellspring/core/state.hpp"

namespace wellspring::bases::detail {

inline constexpr int max_candidates = 512;

/// Consecutive weighted examples of one component, from which a tile draws its points.
struct Candidates {
  std::uint32_t component;
  std::uint32_t count;
  std::size_t first;
};

/// A step of a component's network.
struct Position {
  std::uint32_t component;
  Branch branch;
  int step;
};

/// Where the tiles of one step of the descent work.
struct DescentView {
  NetworkView network;
  Candidates const* candidates;
  std::uint32_t most_steps;
  float* traces;
  float* gradients;

  WS_INLINE float* trace(std::size_t tile) const {
    return traces + tile * most_steps * TrainingTile::trace_floats(network.shape);
  }
  WS_INLINE float* gradient(std::size_t tile) const {
    return gradients + tile * most_steps * network.shape.size();
  }
};

/// The gradient of one tile. With `example` as a candidate's index, a Task has:
///
///   weight(example)                               its chance to be drawn, of about 1
///   set_inputs(inputs, at, example)
///   has_outputs(at)
///   judge(outputs, at, example)                   leaves the loss's derivatives in the outputs
///   factor(sum, example)                          on the loss, given the sum of what judge
///   returned
template <class Task>
struct TrainTile {
  [[maybe_unused]] static constexpr int max_threads = 8 * max_width;

  Task task;
  DescentView descent;

  static BlockShape shape(StepShape step, std::size_t tiles) {
    return {tiles, TrainingTile::threads(step),
            TrainingTile::bytes(step) + (max_candidates + 2 * tile_points) * sizeof(float)};
  }

  WS_HOST_DEVICE void operator()(Block block) const {
    Candidates const run = descent.candidates[block.index()];
    StepShape const shape = descent.network.shape;
    TrainingTile const tile{block, descent.network, run.component, descent.trace(block.index())};
    float* const gradient = descent.gradient(block.index());
    auto* const totals = block.shared<float>(TrainingTile::bytes(shape));
    float* const sums = totals + max_candidates;
    auto* const drawn = reinterpret_cast<std::uint32_t*>(sums + tile_points);

    auto const count = static_cast<int>(run.count);
    for (int i = block.rank(); i < count; i += block.size()) totals[i] = task.weight(run.first + i);
    running_totals(block, totals, count);
    float const total = totals[count - 1];
    if (total == 0) {
      for (int i = block.rank(); i < tile.steps() * shape.size(); i += block.size())
        gradient[i] = 0;
      return;
    }
    for (int point = block.rank(); point < tile_points; point += block.size()) {
      float const mark = (static_cast<float>(point) + 0.5F) / tile_points * total;
      drawn[point] =
          find_range(run.count, mark, [&](std::uint32_t i) { return i > 0 ? totals[i - 1] : 0; });
      sums[point] = 0;
    }

    for (int step = 0; step < tile.steps(); ++step) {
      Position const at{run.component, tile.branch(), step};
      for (int point = block.rank(); point < tile_points; point += block.size())
        task.set_inputs(tile.inputs(point), at, run.first + drawn[point]);
      tile.forward(step, task.has_outputs(at));
      for (int point = block.rank(); point < tile_points && task.has_outputs(at);
           point += block.size()) {
        sums[point] += task.judge(tile.outputs(point), at, run.first + drawn[point]);
      }
      tile.remember(step);
    }
    for (int point = block.rank(); point < tile_points; point += block.size()) {
      sums[point] =
          total / static_cast<float>(count) * task.factor(sums[point], run.first + drawn[point]);
    }
    tile.go_back(sums, gradient);
  }
};

/// Adam (Kingma and Ba, arXiv:1412.6980), on gradients that are added up in the order of the tiles.
class Optimiser {
 public:
  /// The network must outlive this object.
  Optimiser(DeviceNetwork& network, std::uint32_t tiles_a_step);

  /// One step for each `tiles_a_step` of the runs. `train(view, tiles)` launches a TrainTile.
  void descend(std::vector<Candidates> runs, double rate,
               std::function<void(DescentView const&, std::size_t)> const& train);
  void transfer(State& state) { state(network_->weights(), moments_); }

  struct Moments {
    float first, second;
  };

 private:
  DeviceNetwork* network_;
  std::uint32_t tiles_;
  Buffer<Moments> moments_;
  Buffer<Candidates> candidates_;
  Buffer<float> traces_;
  Buffer<float> gradients_;
};

}  // namespace wellspring::bases::detail
