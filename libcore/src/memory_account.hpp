#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

#include "wellspring/core/error.hpp"

namespace wellspring {

/// What a device's buffers take, and may take. Any thread may use it.
class MemoryAccount {
 public:
  void limit(std::size_t bytes) {
    std::scoped_lock const lock{mutex_};
    limit_ = bytes;
  }
  /// Unlike the limit, this only guides the size of batches.
  void expect_free(std::size_t bytes) {
    std::scoped_lock const lock{mutex_};
    free_ = bytes;
  }

  std::size_t room() const {
    std::scoped_lock const lock{mutex_};
    return std::max(std::min(limit_, free_), used_) - used_;
  }

  template <class Allocate>
  void* take(std::size_t bytes, Allocate const& allocate) {
    std::scoped_lock const lock{mutex_};
    if (bytes > std::max(limit_, used_) - used_) {
      throw OutOfMemory("the memory limit of " + std::to_string(limit_) +
                        " bytes is too low for this run, which needs " +
                        std::to_string(used_ + bytes) + " or more");
    }
    void* const memory = allocate();
    sizes_[memory] = bytes;
    used_ += bytes;
    return memory;
  }

  void give_back(void* memory) noexcept {
    std::scoped_lock const lock{mutex_};
    if (auto const entry = sizes_.extract(memory)) used_ -= entry.mapped();
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_map<void*, std::size_t> sizes_;
  std::size_t used_ = 0;
  std::size_t limit_ = SIZE_MAX;
  std::size_t free_ = SIZE_MAX;
};

}  // namespace wellspring
