#pragma once

#include <cstddef>
#include <type_traits>

#include "wellspring/core/atomic.hpp"
#include "wellspring/core/portability.hpp"

namespace wellspring {

/// One thread's handle on a group of threads that share fast memory. On the CPU the group is a
/// single thread, so share work out as `for (i = block.rank(); i < n; i += block.size())`.
class Block {
 public:
  WS_HOST_DEVICE Block(std::size_t index, std::size_t count, void* shared)
      : index_{index}, count_{count}, shared_{shared} {}

  /// This block's place among the `count()` blocks of the launch.
  WS_INLINE std::size_t index() const { return index_; }
  WS_INLINE std::size_t count() const { return count_; }

  /// The block's memory, aligned to 16 bytes or more and not initialised.
  template <class T>
  WS_INLINE T* shared(std::size_t byte_offset = 0) const {
    return reinterpret_cast<T*>(static_cast<char*>(shared_) + byte_offset);
  }

#ifdef __CUDA_ARCH__
  WS_INLINE int rank() const { return threadIdx.x; }
  WS_INLINE int size() const { return blockDim.x; }
  WS_INLINE void sync() const { __syncthreads(); }
  WS_INLINE int sync_and_count(bool condition) const { return __syncthreads_count(condition); }
  template <class T>
  WS_INLINE T add(T* target, std::type_identity_t<T> value) const {
    return atomic_add(target, value);
  }
#else
  WS_INLINE int rank() const { return 0; }
  WS_INLINE int size() const { return 1; }
  /// Waits for every thread of the block.
  WS_INLINE void sync() const {}
  /// Waits likewise, and tells each for how many of them the condition holds.
  WS_INLINE int sync_and_count(bool condition) const { return condition ? 1 : 0; }
  /// Adds to an integer in the block's memory, atomically, and returns the old value.
  template <class T>
  WS_INLINE T add(T* target, std::type_identity_t<T> value) const {
    T const old = *target;
    *target += value;
    return old;
  }
#endif

 private:
  std::size_t index_;
  std::size_t count_;
  void* shared_;
};

/// Replaces each of some values in the block's memory by the sum up to and with it. All threads
/// call this, and it waits for them before and after. The order of the additions is the same for
/// any number of threads.
template <class T>
WS_HOST_DEVICE void running_totals(Block const& block, T* values, int count) {
  constexpr int run = 17;  // odd, so that threads meet in no bank of the memory
  block.sync();
  for (int begin = block.rank() * run; begin < count; begin += block.size() * run) {
    T total = 0;
    for (int i = begin; i < begin + run && i < count; ++i) values[i] = total += values[i];
  }
  block.sync();
  if (block.rank() == 0) {
    T total = 0;
    for (int last = run - 1; last < count; last += run) values[last] = total += values[last];
  }
  block.sync();
  for (int i = run + block.rank(); i < count; i += block.size()) {
    if (i % run != run - 1) values[i] += values[i / run * run - 1];
  }
  block.sync();
}

/// The shape of a launch of blocks.
struct BlockShape {
  /// 0 asks for as many blocks as the device runs at once, for a kernel that fetches its own work.
  std::size_t blocks = 0;
  /// On the GPU.
  int threads = 256;
  std::size_t shared_bytes = 0;
};

}  // namespace wellspring
