#pragma once

#include <vector>

#include "underlying_event/scatter.hpp"

namespace wellspring::hadrons {

/// An upper bound on the density of scatters, which is constant in each cell of the unit cube.
/// Trials that follow it, and are accepted with the ratio, are a Poisson process with the true
/// rate.
struct ScatterBoundView {
  static constexpr int side = 24, cell_count = side * side * side;

  /// The integral up to and with each cell, in mb.
  Span<double const> cumulative;

  /// Fills in a point, and returns the bound there.
  WS_INLINE double draw(double (&point)[3], Rng& rng) const {
    double const target = rng.uniform() * cumulative[cell_count - 1];
    int cell = 0;
    for (int last = cell_count - 1; cell < last;) {
      int const middle = (cell + last) / 2;
      bool const is_later = cumulative[middle] < target;
      cell = is_later ? middle + 1 : cell;
      last = is_later ? last : middle;
    }
    int const places[] = {cell / (side * side), cell / side % side, cell % side};
    for (int axis = 0; axis < 3; ++axis) point[axis] = (places[axis] + rng.uniform()) / side;
    return (cumulative[cell] - (cell > 0 ? cumulative[cell - 1] : 0)) * cell_count;
  }
};

/// The `cumulative` of that view, for a model whose PDF is the host's.
std::vector<double> tabulate_scatter_bound(ScatterModel const& model);

}  // namespace wellspring::hadrons
