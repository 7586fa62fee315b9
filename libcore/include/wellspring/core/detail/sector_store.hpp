#pragma once

#include <cstdint>
#include <cstring>

#include "wellspring/core/portability.hpp"

namespace wellspring {

/// `target = value`, for threads that write structs to scattered places. A GPU's thread stores at
/// most 16 bytes at once, and the cache takes a part of a 32-byte sector far more slowly than a
/// whole one. So two neighbouring threads write each sector together, and neither may read the
/// target before the kernel ends.
template <class T>
WS_INLINE void store_by_sectors(T& target, T const& value) {
  static_assert(sizeof(T) % 32 == 0 && alignof(T) >= 16);
#ifdef __CUDA_ARCH__
  constexpr int count = sizeof(T) / sizeof(uint4);
  uint4 parts[count];
  memcpy(parts, &value, sizeof(T));
  unsigned const mask = __activemask(), lane = threadIdx.x % 32;
  bool const is_odd = (lane & 1) != 0, has_partner = (mask >> (lane ^ 1) & 1) != 0;
  auto const swap = [mask](auto own) { return __shfl_xor_sync(mask, own, 1); };
  auto* const own = reinterpret_cast<uint4*>(&target);
  auto* const other = reinterpret_cast<uint4*>(swap(reinterpret_cast<std::uintptr_t>(own)));
  // A pair writes the even thread's sector first. A thread without a partner writes its two halves.
  bool const helps_first = has_partner && is_odd, helps_second = has_partner && !is_odd;
  uint4* const first = helps_first ? other + 1 : own;
  uint4* const second = helps_second ? other : own + 1;
  WS_UNROLL
  for (int i = 0; i < count; i += 2) {
    uint4 const low = parts[i], high = parts[i + 1];
    auto const choose = [](bool takes_a, uint4 a, uint4 b) {
      return uint4{takes_a ? a.x : b.x, takes_a ? a.y : b.y, takes_a ? a.z : b.z,
                   takes_a ? a.w : b.w};
    };
    uint4 const given = choose(is_odd, low, high);
    uint4 const taken{swap(given.x), swap(given.y), swap(given.z), swap(given.w)};
    first[i] = choose(helps_first, taken, low);
    second[i] = choose(helps_second, taken, high);
  }
#else
  target = value;
#endif
}

}  // namespace wellspring
