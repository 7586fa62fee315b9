#pragma once

#include <vector>

#include "wellspring/bases/detail/iteration_view.hpp"
#include "wellspring/core/totals.hpp"

namespace wellspring::bases::detail {

inline void visit_tallies(Buffer<Tally>& on_device, TotalsVisitor const& visit) {
  auto tallies = on_device.to_host();
  std::vector<std::uint64_t*> counts, extremes;
  for (Tally& tally : tallies) {
    counts.insert(counts.end(), {&tally.nonzero, &tally.non_finite});
    extremes.insert(extremes.end(), {&tally.first_non_finite, &tally.largest_weight});
  }
  visit_totals(counts, Combine::add, visit);
  visit_totals(extremes, Combine::maximum, visit);
  on_device.assign(tallies);
}

}  // namespace wellspring::bases::detail
