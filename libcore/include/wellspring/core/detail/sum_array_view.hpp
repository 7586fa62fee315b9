#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/atomic.hpp"
#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/copies.hpp"

namespace wellspring {

/// Kernels add to a SumArray through this.
struct SumArrayView {
  /// A sum is a fixed-point number that spans every double, in base 2^32. Each digit has 64 bits,
  /// which leaves room to put off the carries. One more word counts terms that are not finite.
  static constexpr int digits = 67;
  static constexpr int words = digits + 1;

  std::int64_t* data = nullptr;
  Copies copies;

  WS_INLINE void add(std::size_t index, double value) const {
    if (value == 0) return;
    std::int64_t* const sum = data + copies.own_offset() + index * words;
    std::uint64_t const bits = to_bits(value);
    int const exponent = static_cast<int>(bits >> 52) & 0x7FF;
    if (exponent == 0x7FF) {
      atomic_add(sum + digits, 1);
      return;
    }
    constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52;
    std::uint64_t const mantissa = (bits & (hidden_bit - 1)) | (exponent > 0 ? hidden_bit : 0);
    int const position = exponent > 0 ? exponent - 1 : 0;  // of the last bit, above 2^-1074
    int const shift = position % 32;
    std::uint64_t const upper = mantissa >> (32 - shift);
    std::uint64_t const parts[3] = {(mantissa << shift) & 0xFFFFFFFF, upper & 0xFFFFFFFF,
                                    upper >> 32};
    WS_UNROLL
    for (int i = 0; i < 3; ++i) {
      auto const part = static_cast<std::int64_t>(parts[i]);
      if (part != 0) atomic_add(sum + position / 32 + i, value < 0 ? -part : part);
    }
  }
};

}  // namespace wellspring
