#include <algorithm>
#include <cmath>
#include <tuple>

#include "optimiser.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

struct Adam {
  float* weights;
  Optimiser::Moments* moments;
  float rate;

  /// With these memories the first steps have the right size, and need no correction.
  WS_INLINE void move(std::size_t index, float gradient) const {
    if (!(std::abs(gradient) < 1e15F)) return;
    Optimiser::Moments own = moments[index];
    own.first += 0.1F * (gradient - own.first);
    own.second += 0.01F * (square(gradient) - own.second);
    moments[index] = own;
    weights[index] -= rate * own.first / (std::sqrt(own.second) + 1e-6F);
  }
};

/// For the tiles of one family.
struct MoveShared {
  DescentView descent;
  Adam adam;
  std::uint32_t first_weight, first_tile, end_tile;

  WS_HOST_DEVICE void operator()(std::size_t weight) const {
    float sum = 0;
    for (std::uint32_t tile = first_tile; tile < end_tile; ++tile)
      sum += descent.gradient(tile)[weight];
    adam.move(first_weight + weight, sum);
  }
};

/// A component's first tile acts for all its tiles.
struct MoveOwn {
  DescentView descent;
  Adam adam;
  std::uint32_t tiles;

  WS_HOST_DEVICE void operator()(Block block) const {
    StepShape const shape = descent.network.shape;
    std::size_t const first = block.index() / descent.most_steps;
    std::size_t const step = block.index() % descent.most_steps;
    std::uint32_t const component = descent.candidates[first].component;
    Branch const branch = descent.network.branches[component];
    if (step >= branch.steps) return;
    if (first > 0 && descent.candidates[first - 1].component == component) return;
    std::size_t end = first + 1;
    while (end < tiles && descent.candidates[end].component == component) ++end;
    for (int own = block.rank(); own < shape.own_size(); own += block.size()) {
      std::size_t const place = step * shape.size() + shape.place_of_own(own);
      float sum = 0;
      for (std::size_t tile = first; tile < end; ++tile) sum += descent.gradient(tile)[place];
      adam.move(branch.own + step * shape.own_size() + own, sum);
    }
  }
};

}  // namespace

Optimiser::Optimiser(DeviceNetwork& network, std::uint32_t tiles_a_step)
    : network_{&network},
      tiles_{tiles_a_step},
      moments_{network.device(), network.layout().size},
      candidates_{network.device()},
      traces_{network.device()},
      gradients_{network.device()} {
  NetworkLayout const& layout = network.layout();
  std::size_t const steps = std::size_t{tiles_} * layout.most_steps;
  traces_.resize(steps * TrainingTile::trace_floats(layout.shape));
  gradients_.resize(steps * layout.shape.size());
  moments_.zero();
}

void Optimiser::descend(std::vector<Candidates> runs, double rate,
                        std::function<void(DescentView const&, std::size_t)> const& train) {
  // A component's own weights see few points, and would mostly learn their noise.
  constexpr double own_rate = 0.3;
  NetworkLayout const& layout = network_->layout();
  auto const branch = [&](Candidates const& run) { return layout.branches[run.component]; };
  for (auto first = runs.begin(); first != runs.end(); first += tiles_) {
    std::ranges::sort(first, first + tiles_, {}, [&](Candidates const& run) {
      return std::tuple{branch(run).shared, run.component, run.first};
    });
  }
  candidates_.assign(runs);

  Device const& device = network_->device();
  auto const adam = [&](double factor) {
    return Adam{network_->weights().data(), moments_.data(), static_cast<float>(factor * rate)};
  };
  for (std::size_t first = 0; first < runs.size(); first += tiles_) {
    DescentView const view{network_->view(), candidates_.data() + first, layout.most_steps,
                           traces_.data(), gradients_.data()};
    train(view, tiles_);
    for (std::uint32_t begin = 0, end = 0; begin < tiles_; begin = end) {
      Branch const family = branch(runs[first + begin]);
      while (end < tiles_ && branch(runs[first + end]).shared == family.shared) ++end;
      launch(device, std::size_t{family.steps} * layout.shape.size(),
             MoveShared{view, adam(1), family.shared, begin, end});
    }
    launch_blocks(device, {std::size_t{tiles_} * layout.most_steps},
                  MoveOwn{view, adam(own_rate), tiles_});
  }
}

}  // namespace wellspring::bases::detail
