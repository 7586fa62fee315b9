#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "wellspring/core/detail/count_array.hpp"
#include "wellspring/core/detail/histogram_set_view.hpp"
#include "wellspring/core/detail/sum_array.hpp"
#include "wellspring/core/histogram.hpp"

namespace wellspring {

/// Whether to keep the sums of w x and w x^2, which double the cost of a fill.
enum class Moments { weights_only, with_x };

/// Histograms on a device, with exact sums. Each layer is a copy of them all, for another weight.
class HistogramSet {
 public:
  static constexpr std::size_t max_cells = 8'000'000;

  /// Throws InputError for edges that do not rise, or more than max_cells in all layers.
  HistogramSet(Device const& device, std::vector<HistogramSpec> specs, std::size_t layers = 1,
               Moments moments = Moments::with_x);

  std::vector<HistogramSpec> const& specs() const { return specs_; }
  void reset();
  /// For launches that fill any one cell at most `fills` times.
  HistogramSetView view(std::size_t fills);
  /// Indexed by layer, then by histogram.
  std::vector<std::vector<Histogram>> to_host() const;
  void visit_totals(TotalsVisitor const& visit);

 private:
  std::vector<HistogramSpec> specs_;
  std::size_t layers_;
  std::size_t cells_a_layer_;
  int sums_a_cell_;
  Buffer<HistogramSetView::Layout> layouts_;
  Buffer<double> edges_;
  unsigned copies_;
  CountArray entries_;
  SumArray sums_;
};

}  // namespace wellspring
