#pragma once

#include <cstdint>

#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/portability.hpp"

// NVRTC works without a toolkit, and so without cuRAND's headers.
#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <curand_philox4x32_x.h>
#define WS_HAS_CURAND
#endif

namespace wellspring {

/// Who draws. Stages never share a random number. The values are part of every stored result.
enum class Stage : std::uint8_t {
  integration = 1,
  integration_spare = 2,
  maxima = 3,
  maxima_spare = 4,
  probe = 5,
  probe_spare = 6,
  trial = 7,
  trial_spare = 8,
  cell_choice = 9,
  shower = 10,
  scramble = 11,
  user = 128,  ///< and above: free for users and tests
};

struct RandomBits {
  std::uint32_t word[4];
};

struct WideProduct {
  std::uint32_t high, low;
};

WS_INLINE WideProduct multiply_wide(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDA_ARCH__
  return {__umulhi(a, b), a * b};  // a product of 64 bits makes Philox a third longer
#else
  std::uint64_t const product = std::uint64_t{a} * b;
  return {static_cast<std::uint32_t>(product >> 32), static_cast<std::uint32_t>(product)};
#endif
}

/// Philox4x32-10 written out, for the CPU and for code that is compiled at run time.
WS_INLINE RandomBits portable_philox(RandomBits counter, std::uint64_t key) {
  auto low = static_cast<std::uint32_t>(key);
  auto high = static_cast<std::uint32_t>(key >> 32);
  WS_UNROLL
  for (int round = 0; round < 10; ++round) {
    auto const& c = counter.word;
    WideProduct const first = multiply_wide(0xD2511F53, c[0]);
    WideProduct const second = multiply_wide(0xCD9E8D57, c[2]);
    counter = {{second.high ^ c[1] ^ low, second.low, first.high ^ c[3] ^ high, first.low}};
    low += 0x9E3779B9;
    high += 0xBB67AE85;
  }
  return counter;
}

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11). Both branches give the same bits.
WS_INLINE RandomBits philox(RandomBits counter, std::uint64_t key) {
#if defined(WS_HAS_CURAND) && defined(__CUDA_ARCH__)
  auto const& c = counter.word;
  uint4 const block = curand_Philox4x32_10(
      {c[0], c[1], c[2], c[3]},
      {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32)});
  return {{block.x, block.y, block.z, block.w}};
#else
  return portable_philox(counter, key);
#endif
}

/// 52 random bits as the midpoint of one of 2^52 equal parts of (0, 1): never 0, never 1.
WS_INLINE double to_uniform(std::uint32_t high, std::uint32_t low) {
  std::uint64_t const mantissa = (std::uint64_t{high} << 32 | low) >> 12;
  return from_bits(0x3FF0000000000000 | mantissa) - (1 - 0x1p-53);
}

/// A stream of random numbers that is a function of (seed, stage, index, sub-index) alone.
/// It is 2^24 blocks of 128 bits long; a block makes two doubles.
class Rng {
 public:
  WS_INLINE Rng(std::uint64_t seed, Stage stage, std::uint64_t index, std::uint32_t sub_index = 0)
      : seed_{seed},
        counter_{{static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(index >> 32),
                  sub_index, static_cast<std::uint32_t>(stage) << 24}} {}

  /// The next block.
  WS_INLINE RandomBits bits() {
    RandomBits const block = philox(counter_, seed_);
    ++counter_.word[3];
    return block;
  }

  /// Uniform in (0, 1).
  WS_INLINE double uniform() {
    if (held_ > 0) {
      double const value = held_;
      held_ = 0;
      return value;
    }
    RandomBits const block = bits();
    held_ = to_uniform(block.word[2], block.word[3]);
    return to_uniform(block.word[0], block.word[1]);
  }

  /// Jumps ahead, and drops any half-used block.
  WS_INLINE void skip_blocks(std::uint32_t count) {
    counter_.word[3] += count;
    held_ = 0;
  }

 private:
  std::uint64_t seed_;
  RandomBits counter_;
  double held_ = 0;
};

}  // namespace wellspring
