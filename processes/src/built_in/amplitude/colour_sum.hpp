#pragma once

#include <vector>

#include "recursion.hpp"

namespace wellspring::processes {

/// The colour matrix as blocks on its diagonal.
///
/// The matrix does not change if two gluons swap their places in every flow. So it does not mix
/// the sums and the differences of flows that such a swap exchanges, and each of `swaps` pairs of
/// gluons halves the work.
struct ColourSum {
  int swaps = 0;
  int block_flows = 1;
  /// [j * flows + block * block_flows + i] for j >= i, with the elements off the diagonal doubled.
  std::vector<double> matrix;
};

/// Reorders the recursion's flows, so that swap k exchanges the blocks that differ in bit k.
ColourSum plan_colour_sum(AmplitudeSpec const& spec, Recursion& recursion);

}  // namespace wellspring::processes
