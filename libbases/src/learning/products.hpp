#pragma once

#include <cstddef>

#include "wellspring/core/detail/block.hpp"

// The matrix products of a network, for a tile of points in a block's memory. Each sum has one
// order for any number of threads, so a point's result does not depend on its tile.
namespace wellspring::bases::detail {

inline constexpr int tile_points = 64;
/// A unit's values for all points of a tile. With the padding, consecutive rows are in different
/// banks of a GPU's shared memory.
inline constexpr int row_floats = tile_points + 4;

/// `in` and `out` are rows. The matrix has a row for each input of the forward products. Both its
/// sizes are multiples of 8.
struct Product {
  enum class Kind {
    set,        ///< out = M^T in
    rectify,    ///< out = max(M^T in, 0)
    add,        ///< out += M^T in
    add_back,   ///< out += M in
    mask_back,  ///< out = M in where out > 0, and else 0
    gradient,   ///< M = in out^T
  };

  Kind kind;
  float* matrix;
  int rows, columns;
  float const* in;
  float* out;
};

/// Loaded with one instruction on a GPU.
struct alignas(16) Quad {
  float part[4];

  WS_INLINE static Quad load(float const* from) { return *reinterpret_cast<Quad const*>(from); }
  WS_INLINE void store(float* to) const { *reinterpret_cast<Quad*>(to) = *this; }
};

/// A thread takes four units, and the points of one `Points`: an array `part` of floats or of
/// vectors.
template <class Points>
class Multiplier {
 public:
  WS_INLINE static void run(Product const& product, int rank, int threads) {
    using Kind = Product::Kind;
    if (product.kind == Kind::gradient) {
      for (int job = rank; job < product.rows * product.columns / 16; job += threads)
        gradient(product, job);
    } else if (product.kind == Kind::add_back || product.kind == Kind::mask_back) {
      for (int job = rank; job < packs * product.rows / 4; job += threads)
        backward(product, job / packs * 4, job % packs * lanes);
    } else {
      for (int job = rank; job < packs * product.columns / 4; job += threads)
        forward(product, job / packs * 4, job % packs * lanes);
    }
  }

 private:
  static constexpr int lanes = sizeof(Points) / sizeof(float);
  static constexpr int parts = sizeof(Points) / sizeof(Points::part[0]);
  static constexpr int packs = tile_points / lanes;

  WS_INLINE static Points at(float const* rows, int row, int point) {
    return Points::load(rows + (row * row_floats + point));
  }
  WS_INLINE static Quad weights(Product const& product, int row, int column) {
    return Quad::load(product.matrix + (row * product.columns + column));
  }
  WS_INLINE static void add(Points& sum, Points const& values, float factor) {
    for (int i = 0; i < parts; ++i) sum.part[i] += values.part[i] * factor;
  }

  WS_INLINE static void forward(Product const& product, int unit, int point) {
    Points sums[4] = {};
    for (int first = 0; first < product.rows; first += 8) {
      WS_UNROLL
      for (int row = first; row < first + 8; ++row) {
        Points const in = at(product.in, row, point);
        Quad const factors = weights(product, row, unit);
        for (int j = 0; j < 4; ++j) add(sums[j], in, factors.part[j]);
      }
    }
    for (int j = 0; j < 4; ++j) store(product, sums[j], unit + j, point);
  }

  WS_INLINE static void backward(Product const& product, int unit, int point) {
    Points sums[4] = {};
    for (int column = 0; column < product.columns; column += 4) {
      Quad factors[4];
      for (int j = 0; j < 4; ++j) factors[j] = weights(product, unit + j, column);
      for (int k = 0; k < 4; ++k) {
        Points const in = at(product.in, column + k, point);
        for (int j = 0; j < 4; ++j) add(sums[j], in, factors[j].part[k]);
      }
    }
    for (int j = 0; j < 4; ++j) store(product, sums[j], unit + j, point);
  }

  WS_INLINE static void store(Product const& product, Points sum, int unit, int point) {
    using Kind = Product::Kind;
    Points const zero = {};
    Points const old = product.kind == Kind::set || product.kind == Kind::rectify
                           ? sum
                           : at(product.out, unit, point);
    for (int i = 0; i < parts; ++i) {
      if (product.kind == Kind::rectify || product.kind == Kind::mask_back) {
        sum.part[i] = old.part[i] > zero.part[i] ? sum.part[i] : zero.part[i];
      } else if (product.kind != Kind::set) {
        sum.part[i] += old.part[i];
      }
    }
    sum.store(product.out + (unit * row_floats + point));
  }

  /// Four rows and four columns. The columns lie apart, so that neighbouring threads read
  /// neighbouring rows of `out`.
  WS_INLINE static void gradient(Product const& product, int job) {
    int const stride = product.columns / 4;
    int const row = job / stride * 4, column = job % stride;
    constexpr int span = sizeof(Points::part[0]) / sizeof(float);
    decltype(+Points{}.part[0]) sums[4][4] = {};
    for (int point = 0; point < tile_points; point += lanes) {
      Points outs[4];
      for (int k = 0; k < 4; ++k) outs[k] = at(product.out, column + k * stride, point);
      for (int j = 0; j < 4; ++j) {
        Points const in = at(product.in, row + j, point);
        for (int k = 0; k < 4; ++k) {
          for (int i = 0; i < parts; ++i) sums[j][k] += in.part[i] * outs[k].part[i];
        }
      }
    }
    for (int j = 0; j < 4; ++j) {
      for (int k = 0; k < 4; ++k) {
        float& target = product.matrix[(row + j) * product.columns + column + k * stride];
        if constexpr (span == 1) {
          target = sums[j][k];
        } else {
          static_assert(span == 8);
          auto const& sum = sums[j][k];
          target =
              ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
        }
      }
    }
  }
};

void multiply_on_cpu(Product const& product);

/// All threads of the block call this. The work starts at thread `first`, so that two products
/// between the same barriers can run side by side.
WS_INLINE void multiply([[maybe_unused]] Block const& block, Product const& product,
                        [[maybe_unused]] int first = 0) {
#ifdef __CUDA_ARCH__
  int const rank = block.rank() - first;
  Multiplier<Quad>::run(product, rank < 0 ? rank + block.size() : rank, block.size());
#else
  multiply_on_cpu(product);
#endif
}

}  // namespace wellspring::bases::detail
