#pragma once

#include <cstdint>

#include "wellspring/core/portability.hpp"

// Threads that do one job together. All of a group must make each call. Share work out as
// `for (i = group.rank(); i < n; i += group.size())`.
namespace wellspring {

/// An index with the key by which it is chosen.
struct Ranked {
  std::uint64_t key = UINT64_MAX;
  int index = INT32_MAX;
};

/// The place of the lowest bit of a value that is not 0.
WS_INLINE int lowest_bit(std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(value)) - 1;
#else
  return __builtin_ctz(value);
#endif
}

WS_INLINE int count_bits(std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return __popc(value);
#else
  return __builtin_popcount(value);
#endif
}

struct OneThread {
  WS_INLINE int rank() const { return 0; }
  WS_INLINE int size() const { return 1; }
  /// Waits for the group, whose threads then see each other's writes.
  WS_INLINE void sync() const {}
  /// A bit for each thread whose condition holds.
  WS_INLINE std::uint32_t ballot(bool condition) const { return condition ? 1 : 0; }
  /// The value that the thread of a rank passes.
  template <class T>
  WS_INLINE T from(int /*rank*/, T value) const {
    return value;
  }
  /// The least key that any thread passes, with the least of its indices. None may be negative.
  WS_INLINE Ranked least(Ranked own) const { return own; }
};

/// The 32 threads of a GPU's warp; one thread on the CPU.
struct Warp : OneThread {
  static constexpr int gpu_size = 32;

#ifdef __CUDA_ARCH__
  WS_INLINE int rank() const { return threadIdx.x % gpu_size; }
  WS_INLINE int size() const { return gpu_size; }
  WS_INLINE void sync() const { __syncwarp(); }
  WS_INLINE std::uint32_t ballot(bool condition) const { return __ballot_sync(all, condition); }
  template <class T>
  WS_INLINE T from(int rank, T value) const {
    return __shfl_sync(all, value, rank);
  }
  WS_INLINE Ranked least(Ranked own) const {
    auto const own_high = static_cast<std::uint32_t>(own.key >> 32);
    std::uint32_t const high = minimum(own_high);
    std::uint32_t const low = minimum(own_high == high ? static_cast<std::uint32_t>(own.key) : all);
    std::uint64_t const key = std::uint64_t{high} << 32 | low;
    return {key, static_cast<int>(minimum(own.key == key ? own.index : INT32_MAX))};
  }

 private:
  static constexpr std::uint32_t all = 0xFFFFFFFF;

  WS_INLINE static std::uint32_t minimum(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(all, value);
#else
    for (int step = 1; step < gpu_size; step *= 2) {
      value = min(value, __shfl_xor_sync(all, value, step));
    }
    return value;
#endif
  }
#endif
};

/// Gives the threads for which `wanted` holds the places from `count` on, in the order of their
/// ranks, and adds them to `count`.
template <class Group>
WS_INLINE int take_place(Group group, bool wanted, int& count) {
  std::uint32_t const takers = group.ballot(wanted);
  int const place = count + count_bits(takers & ((1U << group.rank()) - 1));
  count += count_bits(takers);
  return place;
}

}  // namespace wellspring
