#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/team.hpp"

namespace wellspring::bases::detail {

/// Counts trials by their absolute weight over their maximum, in classes about 2% wide from 2^-64
/// to 2^64. The classes are runs of bit patterns.
class RatioSpectrum {
 public:
  static constexpr int classes = 4096;
  static constexpr int shift = 47;
  static constexpr std::int64_t first_pattern = (1023 - 64) << (52 - shift);

  static double lower_edge(int index) { return from_bits((first_pattern + index) << shift); }

  explicit RatioSpectrum(Device const& device) : counts_{device, classes} { reset(); }

  /// Passes over those that are 0 or not finite.
  void add(double const* ratios, std::size_t count);
  void reset() { counts_.zero(); }
  /// Of all ranks.
  std::vector<std::uint64_t> counts(Team const& team = {}) const {
    auto counts = counts_.to_host();
    team.combine(counts, Combine::add);
    return counts;
  }
  void visit_totals(TotalsVisitor const& visit) { wellspring::visit_totals(counts_, visit); }

 private:
  Buffer<std::uint64_t> counts_;
};

}  // namespace wellspring::bases::detail
