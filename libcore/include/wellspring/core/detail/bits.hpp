#pragma once

#include <cstdint>
#include <cstring>

#include "wellspring/core/portability.hpp"

namespace wellspring {

/// The IEEE 754 pattern of a double. Non-negative doubles are ordered like their patterns.
WS_INLINE std::uint64_t to_bits(double value) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

WS_INLINE double from_bits(std::uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/// 2^exponent, for an exponent from -1022 to 1023.
WS_INLINE double power_of_two(int exponent) {
  return from_bits(static_cast<std::uint64_t>(1023 + exponent) << 52);
}

/// The place of the highest bit of a value that is not 0.
WS_INLINE int floor_log2(std::uint64_t value) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(value));
#else
  return 63 - __builtin_clzll(value);
#endif
}

WS_INLINE std::uint64_t reverse_bits(std::uint64_t value) {
#ifdef __CUDA_ARCH__
  return __brevll(value);
#else
  value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
  value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
  value = (value & 0x0F0F0F0F0F0F0F0F) << 4 | (value >> 4 & 0x0F0F0F0F0F0F0F0F);
  return __builtin_bswap64(value);
#endif
}

}  // namespace wellspring
