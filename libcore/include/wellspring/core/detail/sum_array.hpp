#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "wellspring/core/buffer.hpp"
#include "wellspring/core/detail/sum_array_view.hpp"
#include "wellspring/core/totals.hpp"

namespace wellspring {

/// Sums of doubles that are exact, so that neither the order nor the grouping of the terms
/// matters, at any magnitude. A term costs up to three integer atomics, and a sum 544 bytes.
class SumArray {
 public:
  static constexpr std::size_t max_terms_a_view = std::size_t{1} << 30;

  SumArray(Device const& device, std::size_t size, unsigned copies = 1);

  std::size_t size() const { return copies_.length / SumArrayView::words; }
  void reset();
  /// For launches that add at most `terms` terms to any one sum.
  SumArrayView view(std::size_t terms);
  /// Each within an ulp of the exact sum; NaN if a term was not finite.
  std::vector<double> totals() const;
  void visit_totals(TotalsVisitor const& visit);

 private:
  Copies copies_;
  Buffer<std::int64_t> words_;
  std::size_t terms_since_carry_ = 0;
};

}  // namespace wellspring
