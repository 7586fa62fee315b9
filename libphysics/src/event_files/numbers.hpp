#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

// The usual spellings of numbers, read in one go. Each function takes the first word off a line if
// it is such a number, and otherwise leaves the line to take_word and parse_real.
namespace wellspring::physics {

inline std::optional<std::int64_t> take_plain_integer(std::string_view& line) {
  constexpr std::ptrdiff_t most_digits = 15;
  char const* at = line.data();
  char const* const end = at + line.size();
  while (at != end && *at == ' ') ++at;
  bool const is_negative = at != end && *at == '-';
  if (is_negative) ++at;
  char const* const first = at;
  std::uint64_t value = 0;
  for (; at != end && *at >= '0' && *at <= '9'; ++at) value = 10 * value + (*at - '0');
  if (at == first || at - first > most_digits || (at != end && *at != ' ')) return std::nullopt;
  line = {at, end};
  return is_negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
}

inline std::optional<double> take_plain_real(std::string_view& line) {
  char const* at = line.data();
  char const* const end = at + line.size();
  while (at != end && *at == ' ') ++at;
  if (end - at > 1 && *at == '+' && at[1] != '-') ++at;
  double value = 0;
  if (at != end && *at >= '0' && *at <= '9' && (at + 1 == end || at[1] == ' ')) {
    value = *at++ - '0';
  } else {
    auto const [stop, error] = std::from_chars(at, end, value);
    if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
    at = stop;
  }
  if (at != end && *at != ' ') return std::nullopt;
  line = {at, end};
  return value;
}

}  // namespace wellspring::physics
