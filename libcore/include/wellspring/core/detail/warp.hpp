#pragma once

#include "wellspring/core/portability.hpp"

namespace wellspring {

/// The threads of a GPU's warp that are in step where this is made. After a loop or a branch the
/// compiler may let them run on one group after another; `rejoin` makes them wait for each other.
/// All of them must reach it, so none may return in between.
class Lanes {
 public:
#ifdef __CUDA_ARCH__
  WS_INLINE void rejoin() const { __syncwarp(mask_); }

 private:
  unsigned mask_ = __activemask();
#else
  WS_INLINE void rejoin() const {}
#endif
};

}  // namespace wellspring
