#pragma once

#include <cstddef>

#include "wellspring/core/math.hpp"

namespace wellspring::hadrons {

/// Neighbouring threads of a GPU's warp that work on one item together. On the CPU the group is a
/// single thread, so share work out as `for (i = group.rank(); i < n; i += group.size())`. All its
/// threads must make the same calls, and all get the same results from them.
class LaneGroup {
 public:
  static constexpr int max_size = 32;

  /// A value, and the index at which it was found.
  struct Found {
    double value = infinity;
    int index = -1;
  };

#ifdef __CUDA_ARCH__
  /// For a launch of `size` threads an item; `size` is a power of two.
  WS_INLINE explicit LaneGroup(int size)
      : size_{size}, mask_{~0U >> (max_size - size) << (threadIdx.x & (max_size - size))} {}

  WS_INLINE int rank() const { return threadIdx.x & (size_ - 1); }
  WS_INLINE int size() const { return size_; }
  WS_INLINE void sync() const { __syncwarp(mask_); }
#else
  WS_INLINE explicit LaneGroup(int /*size*/) {}

  WS_INLINE int rank() const { return 0; }
  WS_INLINE int size() const { return 1; }
  /// Waits for the group, and shows each thread what the others have written.
  WS_INLINE void sync() const {}
#endif

  /// Whether this thread is the one that takes `index` in a shared loop from 0.
  WS_INLINE bool owns(int index) const { return (index & (size() - 1)) == rank(); }

  /// The order of the additions depends on the group's size alone.
  template <class T>
  WS_INLINE T sum(T value) const {
    for (int step = 1; step < size(); step *= 2) value += from_neighbour(value, step);
    return value;
  }

  WS_INLINE int minimum(int value) const {
    for (int step = 1; step < size(); step *= 2)
      value = smaller(value, from_neighbour(value, step));
    return value;
  }

  /// Of equal values, that with the lower index. None may be NaN.
  WS_INLINE Found minimum(Found own) const {
    for (int step = 1; step < size(); step *= 2) {
      Found const other{from_neighbour(own.value, step), from_neighbour(own.index, step)};
      if (other.value < own.value || (other.value == own.value && other.index < own.index)) {
        own = other;
      }
    }
    return own;
  }

  /// The lowest index from `begin` on for which `holds(index)`; `end` if there is none.
  template <class Condition>
  WS_INLINE int find(int begin, int end, Condition const& holds) const {
    int index = begin + rank();
    while (index < end && !holds(index)) index += size();
    return minimum(smaller(index, end));
  }

  /// One thread does the work, while no other reads or writes.
  template <class Work>
  WS_INLINE void once(Work const& work) const {
    sync();
    if (rank() == 0) work();
    sync();
  }

 private:
  template <class T>
  WS_INLINE T from_neighbour(T value, [[maybe_unused]] int step) const {
#ifdef __CUDA_ARCH__
    return __shfl_xor_sync(mask_, value, step);
#else
    return value;
#endif
  }

#ifdef __CUDA_ARCH__
  int size_;
  unsigned mask_;
#endif
};

}  // namespace wellspring::hadrons
