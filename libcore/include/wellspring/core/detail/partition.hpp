#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "wellspring/core/buffer.hpp"

namespace wellspring {

/// Groups the slots of a batch by a small key, and drops those without one: compaction and a
/// counting sort in one. The order within a group is arbitrary, so no result may depend on it.
class Partition {
 public:
  static constexpr std::uint32_t dropped = 0xFFFFFFFF;
  static constexpr std::size_t max_keys = 4096;

  explicit Partition(Device const& device) : slots_{device}, cursors_{device} {}

  /// Each key is below `key_count`, or is `dropped`. Waits for the device.
  void group(Span<std::uint32_t const> keys, std::size_t key_count);

  /// Every slot that was kept, in the order of the keys.
  Span<std::uint32_t const> slots() const { return slots_.span().subspan(0, offsets_.back()); }
  Span<std::uint32_t const> slots(std::size_t key) const {
    return slots_.span().subspan(offsets_[key], offsets_[key + 1] - offsets_[key]);
  }
  /// Where each key's slots begin, and last their total.
  std::vector<std::uint32_t> const& offsets() const { return offsets_; }

 private:
  Buffer<std::uint32_t> slots_;
  Buffer<std::uint32_t> cursors_;
  std::vector<std::uint32_t> offsets_{0};
};

}  // namespace wellspring
