// The half of Sampler that serves batch integrands.

#include <algorithm>

#include "learning/learned_map.hpp"
#include "sampler.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

struct ListPairs {
  IterationView iteration;
  std::uint64_t first_chunk;
  std::uint64_t first_pair;
  Pair* pairs;

  WS_HOST_DEVICE void operator()(std::size_t chunk) const {
    iteration.for_each_pair(first_chunk + chunk,
                            [&](Pair const& pair) { pairs[pair.index - first_pair] = pair; });
  }
};

struct DrawPair {
  IterationView iteration;
  SobolView sobol;
  Pair const* pairs;
  PointWriter points;
  Jacobian* jacobians;

  WS_HOST_DEVICE void operator()(std::size_t place) const {
    Pair const pair = pairs[place];
    Axes const axes = iteration.cubes.axes[pair.component];
    MapView const map = iteration.map.from(axes.first);
    Jacobian own[2];
    draw_pair(iteration, sobol, pair, [&](int axis, double first, double second) {
      points.x(2 * place, axis) = map.place(axis, first, own[0]);
      points.x(2 * place + 1, axis) = map.place(axis, second, own[1]);
    });
    WS_UNROLL
    for (int point = 0; point < 2; ++point) {
      std::size_t const slot = 2 * place + point;
      map.stretch(
          axes.count, [&](int axis) -> double& { return points.x(slot, axis); }, own[point]);
      points.components[slot] = pair.component;
      points.ids[slot] = {2 * pair.index + point, iteration.number};
      jacobians[slot] = own[point];
    }
  }
};

struct BatchWeights {
  double const* values;
  Jacobian const* jacobians;

  WS_INLINE Weights read(std::size_t pair) const {
    Weights weights;
    weights.set(0, values[2 * pair], jacobians[2 * pair]);
    weights.set(1, values[2 * pair + 1], jacobians[2 * pair + 1]);
    return weights;
  }
};

struct AccumulateChunk {
  [[maybe_unused]] static constexpr int max_threads = 64;

  IterationView iteration;
  std::uint64_t first_chunk;
  std::uint64_t first_pair;
  BatchWeights batch;

  WS_HOST_DEVICE void operator()(std::size_t chunk) const {
    iteration.accumulate(first_chunk + chunk,
                         [&](Pair const& pair) { return batch.read(pair.index - first_pair); });
  }
};

struct FillPair {
  IterationView iteration;
  Pair const* pairs;
  BatchWeights batch;
  ResultsView results;
  int factor_column;

  WS_HOST_DEVICE void operator()(std::size_t pair) const {
    auto const observable = [&](int point, int column) {
      return results.observable(2 * pair + point, column);
    };
    iteration.fill(pairs[pair], batch.read(pair).weight, observable, factor_column);
  }
};

std::uint32_t component_of(std::vector<Share> const& shares, std::uint64_t chunk) {
  return find_range(shares.size(), chunk, [&](std::uint32_t i) { return shares[i].first_chunk; });
}

std::uint64_t first_pair_of(std::vector<Share> const& shares, std::uint64_t chunk,
                            std::uint32_t pairs_a_chunk) {
  Share const& share = shares[component_of(shares, chunk)];
  return share.first_pair + (chunk - share.first_chunk) * pairs_a_chunk;
}

}  // namespace

std::uint64_t Sampler::draw_batch(std::uint64_t first_chunk, std::uint64_t chunks) {
  std::uint64_t const first_pair = first_pair_of(shares_, first_chunk, view_.pairs_a_chunk);
  pairs_.resize(first_pair_of(shares_, first_chunk + chunks, view_.pairs_a_chunk) - first_pair);
  jacobians_.resize(2 * pairs_.size());
  Device const& device = evaluator_->device();
  launch(device, chunks, ListPairs{view_, first_chunk, first_pair, pairs_.data()});
  PointWriter const points = evaluator_->points().reset(jacobians_.size());
  launch(device, pairs_.size(),
         DrawPair{view_, sobol_view_, pairs_.data(), points, jacobians_.data()});

  std::uint64_t const end_pair = first_pair + pairs_.size();
  segments_.clear();
  for (auto i = component_of(shares_, first_chunk); shares_[i].first_pair < end_pair; ++i) {
    std::uint64_t const begin = std::max(first_pair, shares_[i].first_pair);
    std::uint64_t const end = std::min(end_pair, shares_[i + 1].first_pair);
    segments_.push_back({i, 2 * (begin - first_pair), 2 * (end - begin)});
  }
  if (learned_ != nullptr) {
    learned_->draw(points, segments_, jacobians_.data());
    learned_->place(points, jacobians_.size(), jacobians_.data());
  }
  return first_pair;
}

void Sampler::sample_batch(std::uint64_t first_chunk, std::uint64_t chunks) {
  std::uint64_t const first_pair = draw_batch(first_chunk, chunks);
  ResultsView const results = evaluator_->evaluate(segments_, view_.seed, Stage::integration_spare,
                                                   fills() ? observables_ : 0);

  Device const& device = evaluator_->device();
  BatchWeights batch{results.values, jacobians_.data()};
  if (value_sums_) {
    batch.values = value_sums_->add(
        view_, {first_chunk, chunks, first_pair, pairs_.span(), jacobians_.data(), results},
        trains());
  }
  launch(device, chunks, AccumulateChunk{view_, first_chunk, first_pair, batch});
  if (!fills()) return;
  launch(device, pairs_.size(), FillPair{view_, pairs_.data(), batch, results, factor_column_});
}

}  // namespace wellspring::bases::detail
