#pragma once

#include <cstdint>

#include "wellspring/core/algorithms.hpp"
#include "wellspring/core/buffer.hpp"

namespace wellspring {

/// Lists the slots of a batch that are to be kept. Unlike Partition, it keeps their order.
class Compaction {
 public:
  explicit Compaction(Device const& device) : slots_{device} {}

  /// The slots whose flag is not 0, in rising order, in the device's memory until the next call.
  Span<std::uint32_t const> keep(Span<std::uint8_t const> flags) {
    slots_.resize(flags.size());
    return slots_.span().subspan(0, compact(slots_.device(), flags, slots_.span()));
  }

 private:
  Buffer<std::uint32_t> slots_;
};

}  // namespace wellspring
