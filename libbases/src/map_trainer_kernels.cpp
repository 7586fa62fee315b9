// A block works on one axis, in its own memory.

#include <cmath>

#include "map_trainer.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

constexpr double first_step = 0.9;
constexpr double least_step = 0.15;

/// Sets each bin's change: the logarithm of the factor that its probability should get.
struct FindChanges {
  Refinement const* refinements;
  std::uint64_t const* all_sums;
  std::uint64_t const* all_counts;
  double const* last_changes;
  int bins;
  double* changes;
  Turn* turns;

  WS_HOST_DEVICE void operator()(Block block) const {
    std::size_t const first = block.index() * bins;
    auto* const sums = block.shared<std::uint64_t>();
    auto* const counts = sums + bins;
    for (int bin = block.rank(); bin < bins; bin += block.size()) {
      sums[bin] = all_sums[first + bin];
      counts[bin] = all_counts[first + bin];
    }
    running_totals(block, sums, bins);
    running_totals(block, counts, bins);
    for (int bin = block.rank(); bin < bins; bin += block.size()) {
      changes[first + bin] = change(refinements[block.index()], sums, counts, bin);
    }
    Turn const turn{overlap(block, changes, changes), overlap(block, changes, last_changes),
                    overlap(block, last_changes, last_changes)};
    if (block.rank() == 0) turns[block.index()] = turn;
  }

  /// Takes a bin's mean moment over the narrowest window around it that holds enough. A bin without
  /// live points so keeps a probability that falls with its distance from them, and is never 0.
  WS_INLINE double change(Refinement const& refinement, std::uint64_t const* sums,
                          std::uint64_t const* counts, int bin) const {
    auto const within = [&](std::uint64_t const* totals, int reach) {
      return static_cast<double>(totals[smaller(bin + reach, bins - 1)] -
                                 (bin > reach ? totals[bin - reach - 1] : 0));
    };
    double const total = within(sums, bins);
    if (total == 0) return 0;
    int reach = 0;
    for (int enough = bins; reach < enough;) {
      int const middle = (reach + enough) / 2;
      if (within(sums, middle) >= refinement.window * total) {
        enough = middle;
      } else {
        reach = middle + 1;
      }
    }
    double const ratio =
        within(sums, reach) / total * (within(counts, bins) / within(counts, reach));
    return std::log(ratio) / refinement.power;
  }

  WS_INLINE double overlap(Block const& block, double const* a, double const* b) const {
    std::size_t const first = block.index() * bins;
    auto* const products = block.shared<double>(2 * bins * sizeof(std::uint64_t));
    block.sync();
    for (int bin = block.rank(); bin < bins; bin += block.size()) {
      // Dead bins ask for large falls time after time, which would hide an overshoot elsewhere.
      products[bin] = larger(a[first + bin], -0.5) * larger(b[first + bin], -0.5);
    }
    running_totals(block, products, bins);
    return products[bins - 1];
  }
};

/// Sets the new edges, and remembers the change that was asked for in each new bin.
struct MoveEdges {
  Refinement const* refinements;
  Turn const* turns;
  double const* all_edges;
  double const* changes;
  int bins;
  double* steps;
  double* new_edges;
  double* last_changes;

  WS_HOST_DEVICE void operator()(Block block) const {
    std::size_t const axis = block.index();
    Refinement const refinement = refinements[axis];
    double const* const edges = all_edges + axis * (bins + 1);
    double const step = next_step(steps[axis], refinement.axes);

    // The new probability up to the end of each old bin.
    auto* const up_to = block.shared<double>();
    for (int bin = block.rank(); bin < bins; bin += block.size()) {
      up_to[bin] = std::exp(step * refinement.step * changes[axis * bins + bin]);
    }
    running_totals(block, up_to, bins);
    double const factor = (1 - refinement.even) / up_to[bins - 1];
    block.sync();
    for (int bin = block.rank(); bin < bins; bin += block.size()) {
      up_to[bin] = factor * up_to[bin] + refinement.even * edges[bin + 1];
    }
    block.sync();

    double* const moved = up_to + bins;
    auto const before = [&](std::uint32_t bin) { return bin > 0 ? up_to[bin - 1] : 0; };
    for (int i = block.rank(); i < bins; i += block.size()) {
      double const probability = static_cast<double>(i) / bins;
      std::uint32_t const bin = find_range(bins, probability, before);
      double const fraction = (probability - before(bin)) / (up_to[bin] - before(bin));
      moved[i] = edges[bin] + (edges[bin + 1] - edges[bin]) * fraction;
      last_changes[axis * bins + i] =
          changes[axis * bins + find_range(bins, probability + 0.5 / bins, before)];
    }
    block.sync();
    if (block.rank() == 0) {
      steps[axis] = step;
      separate(moved);
    }
    block.sync();
    for (int i = block.rank(); i <= bins; i += block.size())
      new_edges[axis * (bins + 1) + i] = moved[i];
  }

  /// Kesten's rule: overshoot and noise both make a change point against the last one.
  WS_INLINE double next_step(double step, Axes axes) const {
    Turn sum;
    for (std::uint32_t axis = axes.first; axis < axes.first + axes.count; ++axis) {
      sum.now_now += turns[axis].now_now;
      sum.now_last += turns[axis].now_last;
      sum.last_last += turns[axis].last_last;
    }
    double const norm = std::sqrt(sum.now_now * sum.last_last);
    if (norm == 0) return step;
    return smaller(larger(step * (1 + 0.6 * sum.now_last / norm), least_step), 1.0);
  }

  /// Keeps edges rising strictly where a singularity draws them together.
  WS_INLINE void separate(double* edge) const {
    constexpr double gap = 0x1p-50;
    double last = 0;
    for (int i = 1; i < bins; ++i) edge[i] = last = larger(edge[i], last * (1 + gap) + 1e-200);
    edge[bins] = 1;
    for (int i = bins - 1; i > 0 && edge[i] >= edge[i + 1]; --i) edge[i] = edge[i + 1] * (1 - gap);
  }
};

}  // namespace

void MapTrainer::move_edges(DeviceMap& map, std::vector<Refinement> const& components) {
  Device const& device = changes_.device();
  std::size_t const axes = map.axes();
  int const bins = map.bins();
  if (steps_.size() == 0) {
    last_changes_.resize(axes * bins);
    last_changes_.zero();
    steps_.assign(std::vector(axes, first_step));
  }
  changes_.resize(axes * bins);
  new_edges_.resize(axes * (bins + 1));
  turns_.resize(axes);
  std::vector<Refinement> refinements;
  for (std::size_t i = 0; i < components.size(); ++i) {
    Refinement own = components[i];
    own.axes = {static_cast<std::uint32_t>(refinements.size()), dimensions_[i]};
    refinements.insert(refinements.end(), dimensions_[i], own);
  }
  refinements_.assign(refinements);

  BlockShape const shape{.blocks = axes, .shared_bytes = 3 * bins * sizeof(double)};
  launch_blocks(device, shape,
                FindChanges{refinements_.data(), sums_.sums(), sums_.counts(), last_changes_.data(),
                            bins, changes_.data(), turns_.data()});
  launch_blocks(device, shape,
                MoveEdges{refinements_.data(), turns_.data(), map.unit_edges(), changes_.data(),
                          bins, steps_.data(), new_edges_.data(), last_changes_.data()});
  map.swap_edges(new_edges_);
}

}  // namespace wellspring::bases::detail
