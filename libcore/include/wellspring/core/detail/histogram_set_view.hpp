#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/detail/count_array_view.hpp"
#include "wellspring/core/detail/sum_array_view.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/core/span.hpp"

namespace wellspring {

/// Kernels fill a HistogramSet through this.
struct HistogramSetView {
  struct Layout {
    std::uint32_t first_edge, x_edges, y_edges, first_cell;
  };

  Span<Layout const> layouts;
  Span<double const> edges;
  SumArrayView sums;
  CountArrayView entries;
  std::size_t cells_a_layer = 0;
  int sums_a_cell = 0;

  /// The cell of (x, y) in the whole set. One dimension ignores y.
  WS_INLINE std::size_t locate(std::size_t histogram, double x, double y = 0) const {
    Layout const layout = layouts[histogram];
    double const* const x_edges = edges.data() + layout.first_edge;
    return layout.first_cell + edges_up_to(x_edges, layout.x_edges, x) +
           edges_up_to(x_edges + layout.x_edges, layout.y_edges, y) * (layout.x_edges + 1);
  }

  WS_INLINE void fill_cell(std::size_t cell, double x, double weight, std::size_t layer = 0) const {
    cell += layer * cells_a_layer;
    entries.add(cell, 1);
    sums.add(cell * sums_a_cell, weight);
    sums.add(cell * sums_a_cell + 1, weight * weight);
    if (sums_a_cell > 2 && std::abs(x) < infinity) {
      sums.add(cell * sums_a_cell + 2, weight * x);
      sums.add(cell * sums_a_cell + 3, weight * x * x);
    }
  }

  WS_INLINE void fill(std::size_t histogram, double x, double weight) const {
    fill_cell(locate(histogram, x), x, weight);
  }

 private:
  WS_INLINE static std::uint32_t edges_up_to(double const* edge, std::uint32_t count, double x) {
    std::uint32_t low = 0;
    while (low < count) {
      std::uint32_t const middle = (low + count) / 2;
      if (edge[middle] <= x) {
        low = middle + 1;
      } else {
        count = middle;
      }
    }
    return low;
  }
};

}  // namespace wellspring
