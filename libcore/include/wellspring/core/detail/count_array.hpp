#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "wellspring/core/buffer.hpp"
#include "wellspring/core/detail/count_array_view.hpp"
#include "wellspring/core/totals.hpp"

namespace wellspring {

/// How many copies an array of so many bytes should have, if all threads of a device add to it.
unsigned copies_against_contention(Device const& device, std::size_t bytes);

/// Counters on a device, which start at zero.
class CountArray {
 public:
  CountArray(Device const& device, std::size_t size, unsigned copies);

  void reset() { counts_.zero(); }
  CountArrayView view() { return {counts_.data(), copies_}; }
  std::vector<std::uint64_t> totals() const;
  void visit_totals(TotalsVisitor const& visit);

 private:
  std::size_t size_;
  Copies copies_;
  Buffer<std::uint64_t> counts_;
};

}  // namespace wellspring
