#pragma once

#include <span>
#include <vector>

#include "wellspring/core/span.hpp"
#include "wellspring/processes/generated/diagram_kernel.hpp"

namespace wellspring::processes::generated {

/// A thread takes this many rows of the colour matrix at once, and so reads each partial amplitude
/// that much less often.
inline constexpr int tile_rows = 6;

/// The upper triangle of the matrix, doubled off the diagonal, in the order in which it is read.
inline std::vector<double> colour_tiles(std::span<double const> matrix, int flows) {
  std::vector<double> tiles;
  for (int first = 0; first < flows; first += tile_rows) {
    for (int column = first; column < flows; ++column) {
      for (int row = first; row < first + tile_rows; ++row) {
        tiles.push_back(row > column ? 0 : (row < column ? 2 : 1) * matrix[row * flows + column]);
      }
    }
  }
  return tiles;
}

/// Writes [term * threads + thread].
struct SumColours {
  [[maybe_unused]] static constexpr int max_threads = 128;
  [[maybe_unused]] static constexpr int min_blocks = 4;

  DiagramBatch batch;
  int flows;
  double const* tiles;
  Span<int const> powers;
  int term_count;
  double* terms;

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    std::size_t const stride = batch.threads();
    for (int term = 0; term < term_count; ++term) {
      double sum = 0;
      for (std::size_t a = 0; a < powers.size(); ++a) {
        for (std::size_t b = 0; b < powers.size(); ++b) {
          if (powers[a] + powers[b] - 2 * powers[0] != term) continue;
          sum += product(batch.partials + a * flows * stride + thread,
                         batch.partials + b * flows * stride + thread, stride);
        }
      }
      terms[term * stride + thread] = sum;
    }
  }

 private:
  WS_INLINE double product(Complex const* left, Complex const* right, std::size_t stride) const {
    double sum = 0;
    double const* entry = tiles;
    for (int first = 0; first < flows; first += tile_rows) {
      Complex rows[tile_rows] = {};
      for (int column = first; column < flows; ++column) {
        Complex const partial = right[column * stride];
        WS_UNROLL
        for (Complex& row : rows) row += *entry++ * partial;
      }
      WS_UNROLL
      for (int row = 0; row < tile_rows; ++row) {
        if (first + row < flows) sum += real_product(left[(first + row) * stride], rows[row]);
      }
    }
    return sum;
  }
};

}  // namespace wellspring::processes::generated
