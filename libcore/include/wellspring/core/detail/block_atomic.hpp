#pragma once

#include <cstdint>

#include "wellspring/core/portability.hpp"

// For warps that pass work to each other through their block's memory, without a barrier. On the
// CPU a block is one thread.
namespace wellspring::in_block {

WS_INLINE std::uint32_t read(std::uint32_t const* word) {
  return *static_cast<std::uint32_t const volatile*>(word);
}

/// Returns the old value, and stores `value` if that is `expected`.
WS_INLINE std::uint32_t compare_and_swap(std::uint32_t* word, std::uint32_t expected,
                                         std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(word, expected, value);
#else
  std::uint32_t const old = *word;
  if (old == expected) *word = value;
  return old;
#endif
}

WS_INLINE std::uint32_t exchange(std::uint32_t* word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicExch(word, value);
#else
  std::uint32_t const old = *word;
  *word = value;
  return old;
#endif
}

/// The block sees this thread's earlier reads and writes before its later ones.
WS_INLINE void fence() {
#ifdef __CUDA_ARCH__
  __threadfence_block();
#endif
}

/// Leaves the multiprocessor to other warps for a moment.
WS_INLINE void pause() {
#ifdef __CUDA_ARCH__
  __nanosleep(200);
#endif
}

}  // namespace wellspring::in_block
