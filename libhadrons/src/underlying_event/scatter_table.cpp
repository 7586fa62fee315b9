#include "underlying_event/scatter_table.hpp"

#include <algorithm>

namespace wellspring::hadrons {

std::vector<double> tabulate_scatter_bound(ScatterModel const& model) {
  constexpr int side = ScatterBoundView::side, nodes = side + 1;
  // The density is smooth, and a cell's largest value is near that of a corner.
  constexpr double margin = 1.15;
  std::vector<double> corners;
  corners.reserve(nodes * nodes * nodes);
  for (int i = 0; i < nodes; ++i) {
    for (int j = 0; j < nodes; ++j) {
      for (int k = 0; k < nodes; ++k) {
        corners.push_back(Scatter{model, 1.0 * i / side, 1.0 * j / side, 1.0 * k / side}.density());
      }
    }
  }
  std::vector<double> cumulative;
  cumulative.reserve(ScatterBoundView::cell_count);
  double sum = 0;
  for (int cell = 0; cell < ScatterBoundView::cell_count; ++cell) {
    int const first = (cell / (side * side) * nodes + cell / side % side) * nodes + cell % side;
    double largest = 0;
    for (int corner = 0; corner < 8; ++corner) {
      int const offset = (corner / 4 * nodes + corner / 2 % 2) * nodes + corner % 2;
      largest = std::max(largest, corners[first + offset]);
    }
    cumulative.push_back(sum += margin * largest / ScatterBoundView::cell_count);
  }
  return cumulative;
}

}  // namespace wellspring::hadrons
