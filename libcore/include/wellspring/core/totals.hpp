#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "wellspring/core/buffer.hpp"

namespace wellspring {

enum class Combine { add, maximum };

/// All that a run adds up is kept in integers, which start at 0, and combine in any order to the
/// same bits. An object's `visit_totals` shows them to a visitor, on the host and in an order that
/// no device changes, and then takes them back. So ranks join them, and checkpoints save them.
using TotalsVisitor = std::function<void(std::span<std::uint64_t>, Combine)>;

inline void visit_totals(Buffer<std::uint64_t>& counts, TotalsVisitor const& visit) {
  auto words = counts.to_host();
  visit(words, Combine::add);
  counts.assign(words);
}

/// For totals that lie scattered.
inline void visit_totals(std::vector<std::uint64_t*> const& places, Combine how,
                         TotalsVisitor const& visit) {
  std::vector<std::uint64_t> words(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) words[i] = *places[i];
  visit(words, how);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = words[i];
}

}  // namespace wellspring
