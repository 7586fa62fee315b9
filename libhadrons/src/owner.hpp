#pragma once

#include <cstdint>

#include "wellspring/core/span.hpp"

namespace wellspring::hadrons {

/// The event that holds an item. `starts` has each event's first item, and last the number of
/// items.
WS_INLINE std::uint32_t owner_of(Span<std::uint32_t const> starts, std::uint32_t item) {
  std::uint32_t event = 0;
  for (auto end = static_cast<std::uint32_t>(starts.size() - 1); end - event > 1;) {
    std::uint32_t const middle = (event + end) / 2;
    (starts[middle] <= item ? event : end) = middle;
  }
  return event;
}

}  // namespace wellspring::hadrons
