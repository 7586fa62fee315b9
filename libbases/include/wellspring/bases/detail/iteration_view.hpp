#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/bases/detail/cell.hpp"
#include "wellspring/core/detail/histogram_set_view.hpp"
#include "wellspring/core/detail/sum_array_view.hpp"

// An iteration is a sequence of pairs of points, each pair in one cell of a hypercube. The
// difference of a pair's weights is an unbiased measure of its variance, so no sum has to be taken
// over a hypercube first, and threads have equal work however uneven the hypercubes' counts.
//
// One thread adds up a chunk of consecutive pairs, in order, and hands the result to exact sums.
// Chunks are the same for any batch size and device.
namespace wellspring::bases::detail {

inline constexpr std::uint32_t most_pairs_a_chunk = 16;

/// A component's part of an iteration.
struct Share {
  std::uint64_t first_pair;
  std::uint64_t first_chunk;
  double pairs_a_cube;
  /// One over the pairs' expected difference, in the iteration's unit; 0 if it is not known.
  double inverse_spread;
  /// Along which hypercubes are cut into cells.
  std::uint32_t cell_axes;
};

/// Consecutive pairs of one component.
struct Chunk {
  std::uint32_t component;
  std::uint64_t begin, end;
};

struct Pair {
  std::uint64_t index;
  std::uint32_t component;
  std::uint32_t cube;
  Cell cell;
  /// The mean density of pairs over the density in the cell: a factor on both weights.
  double boost;
};

/// Of a pair's two points.
struct Weights {
  double weight[2];
  double jacobian[2];

  WS_INLINE void set(int point, double value, Jacobian dx_by_dy) {
    weight[point] = dx_by_dy.weight_of(value);
    jacobian[point] = dx_by_dy.map;
  }
};

/// What is kept of a pair to learn from. Its points can be drawn again from its index.
struct alignas(16) Record {
  std::uint32_t cube;
  /// The leading bits of the absolute values, at any magnitude: weights to 1e-6, Jacobians to 3%.
  std::uint32_t weights[2];
  std::uint16_t jacobians[2];

  WS_INLINE static Record of(std::uint32_t cube, Weights const& pair) {
    auto const weight = [&](int point) {
      return static_cast<std::uint32_t>(to_bits(std::abs(pair.weight[point])) >> 32);
    };
    auto const jacobian = [&](int point) {
      return static_cast<std::uint16_t>(to_bits(pair.jacobian[point]) >> 47);
    };
    return {cube, {weight(0), weight(1)}, {jacobian(0), jacobian(1)}};
  }

  /// Records start as zeros, and those of another rank's pairs stay so.
  WS_INLINE bool is_absent() const { return jacobians[0] == 0 && jacobians[1] == 0; }
  WS_INLINE double weight(int point) const {
    return from_bits(std::uint64_t{point == 0 ? weights[0] : weights[1]} << 32);
  }
  WS_INLINE double jacobian(int point) const {
    return from_bits(std::uint64_t{point == 0 ? jacobians[0] : jacobians[1]} << 47);
  }
};

/// Integers of one component. Reals are kept as their bit patterns.
struct Tally {
  std::uint64_t nonzero;
  std::uint64_t non_finite;
  /// The complement of the lowest index of a point that is not finite.
  std::uint64_t first_non_finite;
  std::uint64_t largest_weight;
};

/// Sums over the pairs of one component, with d the difference of the weights and b the boost.
struct Sum {
  enum : int {
    weights,           ///< b (w0 + w1)
    absolute_weights,  ///< b (|w0| + |w1|)
    even_variance,     ///< b d^2: the variance if all hypercubes had equal counts
    variance,          ///< b^2 d^2
    boosted_variance,  ///< b^3 d^2
    squared_variance,  ///< b^4 d^4
    count,
  };
};

/// A hypercube's sum of (d / spread)^2 is in fixed point. It only steers the sampling.
inline constexpr double spread_quanta = 0x1p12;

struct IterationView {
  MapView map;
  HypercubesView cubes;
  /// One a component, and one more that marks the end.
  Share const* shares;
  /// Each hypercube's first pair, and last their total.
  std::uint64_t const* first_pair;
  std::uint64_t seed;
  std::uint32_t number;
  std::uint32_t pairs_a_chunk;
  /// A power of two that keeps the fourth powers of weights within the range of a double.
  double inverse_unit;

  /// Each component has `copies` of its sums and tally, so that few threads meet at one.
  std::uint32_t copies;
  SumArrayView sums;
  Tally* tallies;
  std::uint64_t* spreads;
  /// One pair in each run of 2^thinning is recorded. Null if none is.
  Record* records;
  int thinning;
  /// Without layouts if none are to be filled.
  HistogramSetView histograms;

  /// One index from a run of 2^bits. It is scattered, because a fixed stride would favour some
  /// slices of the first axis.
  WS_INLINE std::uint64_t pick(std::uint64_t run, int bits) const {
    std::uint64_t const scattered = (run + number) * 0x9E3779B97F4A7C15;
    return run << bits | scattered >> 1 >> (63 - bits);
  }
  WS_INLINE std::uint64_t recorded_pair(std::uint64_t record) const {
    return pick(record, thinning);
  }

  WS_INLINE double calls(std::uint32_t component) const {
    return static_cast<double>(2 *
                               (shares[component + 1].first_pair - shares[component].first_pair));
  }

  WS_INLINE Chunk chunk_at(std::uint64_t chunk) const {
    std::uint32_t const component =
        find_range(cubes.components, chunk, [&](std::uint32_t i) { return shares[i].first_chunk; });
    Share const& share = shares[component];
    std::uint64_t const begin = share.first_pair + (chunk - share.first_chunk) * pairs_a_chunk;
    return {component, begin, smaller(begin + pairs_a_chunk, shares[component + 1].first_pair)};
  }

  WS_INLINE Pair pair_at(std::uint64_t index, std::uint32_t component, std::uint32_t cube) const {
    std::uint64_t const first = first_pair[cube];
    Share const& share = shares[component];
    Cell const cell = Cell::of(index - first, first_pair[cube + 1] - first, share.cell_axes);
    return {index, component, cube, cell, share.pairs_a_cube / cell.density};
  }

  /// Calls `take(axis, y0, y1)` with the pair's two points, for the axes from `begin`, which is
  /// even, up to `end`.
  ///
  /// One point's leading 32 bits are the other's trailing ones. That halves the random numbers,
  /// leaves each point exactly uniform, and ties the two by 2^-32 of their cell at most.
  template <class Take>
  WS_INLINE void draw(Pair const& pair, int begin, int end, Take const& take) const {
    Slicing const* const slicings = cubes.slicings + cubes.axes[pair.component].first;
    std::uint32_t const cube = pair.cube - cubes.first[pair.component];
    Cell cell = pair.cell;
    for (int axis = 0; axis < begin; ++axis) cell.next_extent(slicings[axis], cube);
    auto const draw_axis = [&](int axis, std::uint32_t one, std::uint32_t other) {
      Cell::Extent const extent = cell.next_extent(slicings[axis], cube);
      take(axis, extent.lower + extent.width * to_uniform(one, other),
           extent.lower + extent.width * to_uniform(other, one));
    };
    Rng rng{seed, Stage::integration, pair.index, number};
    rng.skip_blocks(begin / 2);
    WS_UNROLL
    for (int axis = begin; axis < end; axis += 2) {
      RandomBits const random = rng.bits();
      draw_axis(axis, random.word[0], random.word[1]);
      if (axis + 1 < end) draw_axis(axis + 1, random.word[2], random.word[3]);
    }
  }

  /// Calls `visit(Pair)` for the pairs of a chunk, in order, and returns their component.
  template <class Visit>
  WS_INLINE std::uint32_t for_each_pair(std::uint64_t chunk, Visit const& visit) const {
    auto const [component, begin, end] = chunk_at(chunk);
    std::uint32_t const first_cube = cubes.first[component];
    std::uint32_t cube =
        first_cube + find_range(cubes.count(component), begin,
                                [&](std::uint32_t i) { return first_pair[first_cube + i]; });
    for (std::uint64_t index = begin; index != end; ++index) {
      if (index == first_pair[cube + 1]) ++cube;
      visit(pair_at(index, component, cube));
    }
    return component;
  }

  /// Adds up a chunk. `weigh(pair)` returns the pair's Weights.
  template <class Weigh>
  WS_INLINE void accumulate(std::uint64_t chunk, Weigh const& weigh) const {
    double sum[Sum::count] = {};
    double largest_weight = 0;
    std::uint32_t nonzero = 0;
    std::uint32_t spread_cube = 0;
    double spread = 0;
    auto const flush_spread = [&] {
      if (spread > 0) {
        atomic_add(spreads + spread_cube, static_cast<std::uint64_t>(spread * spread_quanta));
      }
      spread = 0;
    };

    std::uint32_t const component = for_each_pair(chunk, [&](Pair const& pair) {
      Weights found = weigh(pair);
      double* const weights = found.weight;
      WS_UNROLL
      for (int point = 0; point < 2; ++point) {
        if (!is_finite(weights[point])) {
          count_non_finite(pair, point);
          weights[point] = 0;
        }
        nonzero += weights[point] != 0;
        largest_weight = larger(largest_weight, std::abs(weights[point]));
      }
      record(pair, found);

      double const first = weights[0] * inverse_unit;
      double const second = weights[1] * inverse_unit;
      double const even_variance = pair.boost * square(first - second);
      double const variance = pair.boost * even_variance;
      sum[Sum::weights] += pair.boost * (first + second);
      sum[Sum::absolute_weights] += pair.boost * (std::abs(first) + std::abs(second));
      sum[Sum::even_variance] += even_variance;
      sum[Sum::variance] += variance;
      sum[Sum::boosted_variance] += pair.boost * variance;
      sum[Sum::squared_variance] += square(variance);

      if (pair.cube != spread_cube) flush_spread();
      spread_cube = pair.cube;
      spread += smaller(0x1p26, square((first - second) * shares[pair.component].inverse_spread));
    });
    flush_spread();

    if (nonzero == 0) return;
    std::size_t const copy = component * copies + (chunk / 32 & (copies - 1));
    WS_UNROLL
    for (int i = 0; i < Sum::count; ++i) sums.add(copy * Sum::count + i, sum[i]);
    atomic_add(&tallies[copy].nonzero, nonzero);
    atomic_max(&tallies[copy].largest_weight, to_bits(largest_weight));
  }

  /// Adds a pair to each histogram. `observable(point, column)` is read for live points only.
  /// A cell's second sum is its variance, in which the weights of a pair cancel as in the total's.
  template <class Observable>
  WS_INLINE void fill(Pair const& pair, double const* weights, Observable const& observable,
                      int factor_column = -1) const {
    double const factor = pair.boost / calls(pair.component);
    double term[2];
    for (int point = 0; point < 2; ++point) {
      term[point] = is_finite(weights[point]) ? weights[point] * inverse_unit * factor : 0;
    }
    if (term[0] == 0 && term[1] == 0) return;

    auto const add = [&](std::size_t cell, double value, double difference) {
      histograms.sums.add(2 * cell, value);
      histograms.sums.add(2 * cell + 1, square(difference));
    };
    int column = 0;
    for (std::size_t histogram = 0; histogram < histograms.layouts.size(); ++histogram) {
      bool const has_y = histograms.layouts[histogram].y_edges > 0;
      std::size_t cell[2] = {};
      double own[2] = {};
      for (int point = 0; point < 2; ++point) {
        if (term[point] == 0) continue;
        cell[point] = histograms.locate(histogram, observable(point, column),
                                        has_y ? observable(point, column + 1) : 0);
        own[point] = term[point];
        if (factor_column >= 0) own[point] *= observable(point, factor_column + histogram);
      }
      if (cell[0] == cell[1]) {
        add(cell[0], own[0] + own[1], own[0] - own[1]);
      } else {
        add(cell[0], own[0], own[0]);
        add(cell[1], own[1], own[1]);
      }
      column += has_y ? 2 : 1;
    }
  }

 private:
  WS_INLINE void count_non_finite(Pair const& pair, int point) const {
    Tally& tally = tallies[pair.component * copies];
    atomic_add(&tally.non_finite, 1);
    atomic_max(&tally.first_non_finite, ~(2 * pair.index + point));
  }

  WS_INLINE void record(Pair const& pair, Weights const& weights) const {
    std::uint64_t const slot = pair.index >> thinning;
    if (records == nullptr || recorded_pair(slot) != pair.index) return;
    records[slot] = Record::of(pair.cube, weights);
  }
};

}  // namespace wellspring::bases::detail
