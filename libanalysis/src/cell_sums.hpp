#pragma once

#include <cmath>
#include <cstdint>

#include "wellspring/core/histogram_set.hpp"

namespace wellspring::analysis {

/// Many fills of one cell, added up in a thread's registers. Nothing is rounded away, so the
/// histogram ends as if each had gone to HistogramSetView::fill_cell.
class CellSums {
 public:
  /// The histograms must have the moments of x.
  WS_INLINE CellSums(HistogramSetView const& histograms, std::size_t cell, std::size_t layer)
      : histograms_{histograms}, cell_{cell + layer * histograms.cells_a_layer} {}

  WS_INLINE void fill(double x, double weight) {
    ++entries_;
    add(0, weight);
    add(1, weight * weight);
    if (!(std::abs(x) < infinity)) return;
    add(2, weight * x);
    add(3, weight * x * x);
  }

  /// To be called once, after the last fill.
  WS_INLINE void hand_in() const {
    histograms_.entries.add(cell_, entries_);
    WS_UNROLL
    for (int i = 0; i < moments; ++i) {
      histograms_.sums.add(cell_ * moments + i, high_[i]);
      histograms_.sums.add(cell_ * moments + i, low_[i]);
    }
  }

 private:
  static constexpr int moments = 4;

  /// It is never fused with a product, which would leave that unrounded.
  WS_INLINE static double plus(double a, double b) {
#ifdef __CUDA_ARCH__
    return __dadd_rn(a, b);
#else
    return a + b;
#endif
  }

  /// Knuth's TwoSum: returns exactly what the new sum lacks.
  WS_INLINE static double add_to(double& sum, double term) {
    double const before = sum;
    sum = plus(before, term);
    double const taken = sum - before;
    return (before - (sum - taken)) + plus(term, -taken);
  }

  WS_INLINE void add(int moment, double term) {
    constexpr double safe = 1e300;
    if (std::abs(term) < safe) term = add_to(low_[moment], add_to(high_[moment], term));
    histograms_.sums.add(cell_ * moments + moment, term);
  }

  HistogramSetView const& histograms_;
  std::size_t cell_;
  std::uint32_t entries_ = 0;
  double high_[moments] = {}, low_[moments] = {};
};

}  // namespace wellspring::analysis
