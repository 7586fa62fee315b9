#pragma once

#include <cstddef>

#include "wellspring/core/portability.hpp"

namespace wellspring {

#ifndef __CUDA_ARCH__
/// The place of this thread in its device's pool.
inline thread_local unsigned cpu_thread_number = 0;
#endif

/// Atomic additions to one address take turns. So an array that many threads add to has several
/// copies, which are added up when it is read.
struct Copies {
  /// A power of two.
  unsigned count = 1;
  /// In elements.
  std::size_t length = 0;

  /// Where the calling thread's copy begins.
  WS_INLINE std::size_t own_offset() const {
#ifdef __CUDA_ARCH__
    return ((threadIdx.x + blockIdx.x) & (count - 1)) * length;
#else
    return (cpu_thread_number & (count - 1)) * length;
#endif
  }
};

}  // namespace wellspring
