#include "scientific.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>

namespace wellspring::physics::hepmc {
namespace {

constexpr int decimals = 16, most_bytes = 24;
constexpr std::uint64_t least_digits = 10'000'000'000'000'000;

/// All that fit 64 bits.
constexpr auto powers_of_5 = [] {
  std::array<std::uint64_t, 28> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 5 * powers[i - 1];
  return powers;
}();

constexpr auto digit_pairs = [] {
  std::array<char, 200> pairs{};
  for (int i = 0; i < 100; ++i) {
    pairs[2 * i] = static_cast<char>('0' + i / 10);
    pairs[2 * i + 1] = static_cast<char>('0' + i % 10);
  }
  return pairs;
}();

char* put_pair(char* out, std::uint32_t pair) {
  return std::copy_n(&digit_pairs[2 * pair], 2, out);
}

char* put_eight_digits(char* out, std::uint32_t digits) {
  std::uint32_t const high = digits / 10'000, low = digits % 10'000;
  for (std::uint32_t const pair : {high / 100, high % 100, low / 100, low % 100}) {
    out = put_pair(out, pair);
  }
  return out;
}

/// mantissa 2^power_of_2 10^scale, rounded to even. The product is exact in 128 bits.
std::uint64_t scaled(std::uint64_t mantissa, int power_of_2, int scale) {
  __extension__ using Wide = unsigned __int128;
  Wide const product = Wide{mantissa} * powers_of_5[scale];
  int const shift = -(power_of_2 + scale);
  Wide const below_half = (Wide{1} << (shift - 1)) - 1;
  return static_cast<std::uint64_t>((product + below_half + (product >> shift & 1)) >> shift);
}

}  // namespace

char* put_scientific(char* out, double value) {
  *out++ = ' ';
  auto const bits = std::bit_cast<std::uint64_t>(value);
  // Momenta lie in this range, in which the digits come several times as fast as from to_chars.
  double const size = std::abs(value);
  if (size != 0 && !(size >= 1e-10 && size < 1e12)) {
    return std::to_chars(out, out + most_bytes, value, std::chars_format::scientific, decimals).ptr;
  }
  int exponent = 0;
  std::uint64_t digits = 0;
  if (size != 0) {
    constexpr std::uint64_t leading_bit = std::uint64_t{1} << 52;
    int const binary = static_cast<int>(bits >> 52 & 0x7FF) - 1023;
    std::uint64_t const mantissa = bits % leading_bit + leading_bit;
    exponent = binary * 1233 >> 12;  // 1233/4096 is log10(2), so this is right, or one too low
    digits = scaled(mantissa, binary - 52, decimals - exponent);
    if (digits >= 10 * least_digits) digits = scaled(mantissa, binary - 52, decimals - ++exponent);
  }
  if (bits >> 63 != 0) *out++ = '-';
  *out++ = static_cast<char>('0' + digits / least_digits);
  *out++ = '.';
  out = put_eight_digits(out, digits % least_digits / 100'000'000);
  out = put_eight_digits(out, digits % 100'000'000);
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  return put_pair(out, std::abs(exponent));
}

}  // namespace wellspring::physics::hepmc
