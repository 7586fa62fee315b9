#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "numbers.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics {

/// Takes the numbers of one line in turn. One that cannot be used gives 0, and the first such is
/// described in `fault`, under the name that the accord gives it.
class LheFields {
 public:
  LheFields(std::string_view line, std::string& fault) : rest_{line}, fault_{fault} {}

  double real(char const* name) {
    auto const value = take_plain_real(rest_);
    return value ? *value : unusual_real(name);
  }

  template <class Integer = std::int32_t>
  Integer whole(char const* name, double low = -INT32_MAX, double high = INT32_MAX) {
    auto const plain = take_plain_integer(rest_);
    double const value = plain ? static_cast<double>(*plain) : unusual_real(name);
    if (value >= low && value <= high && (plain || value == std::floor(value))) {
      return static_cast<Integer>(value);
    }
    complain_of_range(name, value, low, high);
    return 0;
  }

  bool has_ended() const { return rest_.empty(); }

  void complain(std::string const& fault) {
    if (fault_.empty()) fault_ = fault;
  }

 private:
  [[gnu::noinline]] double unusual_real(char const* name) {
    std::string_view const word = take_word(rest_);
    if (auto const value = parse_real(word)) return *value;
    complain(word.empty() ? fmt::format("{} is missing", name)
                          : fmt::format("{} is '{}', and not a number", name, excerpt(word)));
    return 0;
  }

  [[gnu::cold]] void complain_of_range(char const* name, double value, double low, double high) {
    complain(
        fmt::format("{} is {}; it must be a whole number from {} to {}", name, value, low, high));
  }

  std::string_view rest_;
  std::string& fault_;
};

}  // namespace wellspring::physics
