#pragma once

#include <cstdint>
#include <string_view>

// Seeds and hashes in stored files depend on these functions, so their values must never change.
namespace wellspring {

/// SplitMix64's finaliser (Steele, Lea and Flood, OOPSLA 2014): a one-to-one map in which each bit
/// of the result depends on every bit of the argument.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

inline constexpr std::uint64_t fnv_start = 0xCBF29CE484222325;

/// Adds a value to a 64-bit FNV-1a hash, which begins as `fnv_start`.
constexpr std::uint64_t fnv_step(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ value) * 0x100000001B3;
}

constexpr std::uint64_t fnv_hash(std::string_view text) {
  std::uint64_t hash = fnv_start;
  for (unsigned char const byte : text) hash = fnv_step(hash, byte);
  return hash;
}

}  // namespace wellspring
