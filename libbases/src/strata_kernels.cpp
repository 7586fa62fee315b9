#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "strata.hpp"
#include "wellspring/bases/detail/iteration_view.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

constexpr double least_uneven = 0.05;
constexpr double first_uneven = 0.4;
constexpr int cubes_a_block = 2048;

/// Gives a new hypercube the variance of the old one around it, or the mean of those within it.
struct CarryVariance {
  HypercubesView old_cubes;
  float const* old_variances;
  HypercubesView cubes;
  float* variances;

  WS_HOST_DEVICE void operator()(std::size_t cube) const {
    std::uint32_t const component = cubes.component_of(cube);
    std::uint32_t const local = cube - cubes.first[component];
    Axes const axes = cubes.axes[component];
    std::uint32_t const parts = larger(1U, old_cubes.count(component) / cubes.count(component));
    float sum = 0;
    for (std::uint32_t part = 0; part < parts; ++part) {
      std::uint32_t old_cube = old_cubes.first[component];
      std::uint32_t rest = part;
      for (std::uint32_t axis = axes.first; axis < axes.first + axes.count; ++axis) {
        Slicing const now = cubes.slicings[axis];
        Slicing const before = old_cubes.slicings[axis];
        std::uint32_t slice = 0;
        if (now.bits > before.bits) {
          slice = now.slice(local) >> (now.bits - before.bits);
        } else {
          std::uint32_t const finer = before.bits - now.bits;
          slice = now.slice(local) << finer | (rest & ((1U << finer) - 1));
          rest >>= finer;
        }
        old_cube += slice << before.shift;
      }
      sum += old_variances[old_cube];
    }
    variances[cube] = sum / static_cast<float>(parts);
  }
};

/// Sums the priorities within each block of hypercubes. There is one more than there are
/// hypercubes, to mark the end.
struct SumPriorities {
  HypercubesView cubes;
  Span<float const> variances;
  std::uint64_t* before;
  std::uint64_t* block_totals;

  /// A hypercube with few pairs seldom meets the tail of a peak next door, so it is given a little
  /// of the variance of those that share a face with it.
  WS_INLINE float variance(std::uint32_t cube) const {
    constexpr float leak = 0.03F;
    std::uint32_t const component = cubes.component_of(cube);
    std::uint32_t const local = cube - cubes.first[component];
    Axes const axes = cubes.axes[component];
    float around = 0;
    float neighbours = 0;
    for (std::uint32_t axis = axes.first; axis < axes.first + axes.count; ++axis) {
      Slicing const along = cubes.slicings[axis];
      std::uint32_t const slice = along.slice(local);
      if (slice > 0) around += variances[cube - (1U << along.shift)];
      if (slice < along.last()) around += variances[cube + (1U << along.shift)];
      neighbours += (slice > 0 ? 1.F : 0.F) + (slice < along.last() ? 1.F : 0.F);
    }
    return variances[cube] + leak * around / larger(neighbours, 1.F);
  }

  /// The standard deviation to the power 3/4: VEGAS+'s damping against noise.
  WS_INLINE std::uint64_t priority(std::size_t cube) const {
    float const root = cube < variances.size() ? std::sqrt(std::sqrt(variance(cube))) : 0;
    return 1 + static_cast<std::uint64_t>(0x1p16F * root * std::sqrt(root));
  }

  WS_HOST_DEVICE void operator()(Block block) const {
    std::size_t const first = block.index() * cubes_a_block;
    auto const count =
        static_cast<int>(smaller<std::size_t>(cubes_a_block, variances.size() + 1 - first));
    auto* const totals = block.shared<std::uint64_t>();
    for (int i = block.rank(); i < count; i += block.size()) totals[i] = priority(first + i);
    running_totals(block, totals, count);
    for (int i = block.rank(); i < count; i += block.size())
      before[first + i] = i > 0 ? totals[i - 1] : 0;
    if (block.rank() == 0) block_totals[block.index()] = totals[count - 1];
  }
};

struct SumBlocks {
  std::uint64_t* block_totals;
  int count;

  WS_HOST_DEVICE void operator()(Block block) const {
    auto* const totals = block.shared<std::uint64_t>();
    for (int i = block.rank(); i < count; i += block.size()) totals[i] = block_totals[i];
    running_totals(block, totals, count);
    for (int i = block.rank(); i < count; i += block.size()) block_totals[i] = totals[i];
  }
};

struct Quota {
  std::uint64_t first_pair;
  /// Beyond the one that each hypercube has.
  double even_pairs;
  double uneven_pairs;
};

struct SetFirstPair {
  HypercubesView cubes;
  Quota const* quotas;
  std::uint64_t const* before_in_block;
  std::uint64_t const* block_totals;
  std::uint64_t* first_pair;
  std::uint64_t* spreads;

  WS_INLINE std::uint64_t priority_before(std::size_t cube) const {
    std::size_t const block = cube / cubes_a_block;
    return before_in_block[cube] + (block > 0 ? block_totals[block - 1] : 0);
  }

  WS_HOST_DEVICE void operator()(std::size_t cube) const {
    std::uint32_t const component = cubes.component_of(cube);
    std::uint32_t const first = cubes.first[component];
    std::uint64_t const origin = priority_before(first);
    double const fraction =
        static_cast<double>(priority_before(cube) - origin) /
        static_cast<double>(priority_before(cubes.first[component + 1]) - origin);
    Quota const quota = quotas[component];
    first_pair[cube] = quota.first_pair + (cube - first) +
                       static_cast<std::uint64_t>(static_cast<double>(cube - first) /
                                                      cubes.count(component) * quota.even_pairs +
                                                  fraction * quota.uneven_pairs);
    spreads[cube] = 0;
  }
};

struct UpdateVariance {
  HypercubesView cubes;
  std::uint64_t const* first_pair;
  std::uint64_t const* spreads;
  /// For each component, the variance of one quantum; 0 leaves the component as it is.
  double const* quantum;
  double memory;
  float* variances;

  WS_HOST_DEVICE void operator()(std::size_t cube) const {
    double const unit = quantum[cubes.component_of(cube)];
    if (unit == 0) return;
    double const measured = static_cast<double>(spreads[cube]) * unit /
                            static_cast<double>(first_pair[cube + 1] - first_pair[cube]);
    variances[cube] =
        static_cast<float>(memory * variances[cube] + (1 - memory) * smaller(measured, 1e8));
  }
};

}  // namespace

Strata::Strata(Device const& device, std::vector<Component> components, Settings settings)
    : components_{std::move(components)},
      settings_{settings},
      cubes_{device, components_, std::vector<std::int32_t>(components_.size(), 0)},
      spread_(components_.size(), 0),
      uneven_(components_.size(), first_uneven),
      variances_{device, std::vector<float>(components_.size(), 1)},
      spreads_{device},
      priorities_{device},
      block_totals_{device},
      first_pair_{device} {}

void Strata::cut(std::vector<std::uint64_t> const& pairs) {
  std::uint64_t const total = std::accumulate(pairs.begin(), pairs.end(), std::uint64_t{0});
  std::uint64_t const pairs_a_cube =
      std::max<std::uint64_t>(settings_.least_pairs, divide_up(total, 1U << max_hypercube_bits));
  std::vector<std::int32_t> bits(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    bits[i] = static_cast<std::int32_t>(std::bit_width(pairs[i] / pairs_a_cube / 2));
  }
  if (bits == cubes_.bits()) return;

  Device const& device = variances_.device();
  Hypercubes cubes{device, components_, std::move(bits)};
  Buffer<float> variances{device, cubes.total()};
  launch(device, cubes.total(),
         CarryVariance{cubes_.view(), variances_.data(), cubes.view(), variances.data()});
  cubes_ = std::move(cubes);
  variances_ = std::move(variances);
}

void Strata::allocate(std::vector<std::uint64_t> const& pairs) {
  cut(pairs);
  Device const& device = variances_.device();
  std::size_t const cubes = cubes_.total();
  priorities_.resize(cubes + 1);
  std::size_t const blocks = divide_up(cubes + 1, cubes_a_block);
  block_totals_.resize(blocks);
  launch_blocks(
      device, {.blocks = blocks, .shared_bytes = cubes_a_block * sizeof(std::uint64_t)},
      SumPriorities{cubes_.view(), variances_.span(), priorities_.data(), block_totals_.data()});
  if (blocks > 2) {
    launch_blocks(device, {.blocks = 1, .shared_bytes = blocks * sizeof(std::uint64_t)},
                  SumBlocks{block_totals_.data(), static_cast<int>(blocks)});
  }

  std::vector<Quota> quotas;
  std::uint64_t first_pair = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    auto const free = static_cast<double>(pairs[i] - cubes_.count(i));
    double const uneven = std::min(free, std::floor(uneven_[i] * static_cast<double>(pairs[i])));
    quotas.push_back({first_pair, free - uneven, uneven});
    first_pair += pairs[i];
  }
  Buffer<Quota> const quotas_on_device{device, quotas};
  first_pair_.resize(cubes + 1);
  spreads_.resize(cubes + 1);
  launch(device, cubes + 1,
         SetFirstPair{cubes_.view(), quotas_on_device.data(), priorities_.data(),
                      block_totals_.data(), first_pair_.data(), spreads_.data()});
}

void Strata::transfer(State& state) {
  auto bits = cubes_.bits();
  state(bits, spread_, uneven_, variances_);
  if (state.is_restoring()) cubes_ = Hypercubes{variances_.device(), components_, std::move(bits)};
}

void Strata::learn(Outcome const& outcome, double memory) {
  std::vector<double> quanta(components_.size(), 0);
  for (std::size_t i = 0; i < components_.size(); ++i) {
    ComponentOutcome const& found = outcome.components[i];
    if (found.spread == 0) continue;
    // Spreads in a unit that has proved far off are all rounded away or cut short.
    double const ratio = spread_[i] / found.spread;
    if (ratio > 1e-3 && ratio < 1e2) quanta[i] = square(ratio) / spread_quanta;
    spread_[i] = found.spread;
    uneven_[i] = std::clamp(uneven_[i] + std::clamp(2 * found.gain_from_uneven, -0.4, 0.4),
                            least_uneven, settings_.most_uneven);
  }
  Device const& device = variances_.device();
  Buffer<double> const quanta_on_device{device, quanta};
  launch(device, cubes_.total(),
         UpdateVariance{cubes_.view(), first_pair_.data(), spreads_.data(), quanta_on_device.data(),
                        memory, variances_.data()});
}

}  // namespace wellspring::bases::detail
