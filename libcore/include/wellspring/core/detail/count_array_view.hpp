#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/atomic.hpp"
#include "wellspring/core/detail/copies.hpp"

namespace wellspring {

/// Kernels add to a CountArray through this.
struct CountArrayView {
  std::uint64_t* data = nullptr;
  Copies copies;

  WS_INLINE void add(std::size_t index, std::uint64_t count) const {
    atomic_add(data + copies.own_offset() + index, count);
  }
};

}  // namespace wellspring
