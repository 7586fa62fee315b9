#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>

#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/core/error.hpp"

// Every cell of an LHEH5 table is a double, and is checked as it is converted.
namespace wellspring::physics::lheh5 {

template <class Row>
Row row_at(double const* values) {
  Row row;
  std::memcpy(&row, values, sizeof row);
  return row;
}

inline bool all_finite(double const* values, std::size_t count) {
  return std::all_of(values, values + count, [](double value) { return std::isfinite(value); });
}

/// Converts the cells of one row, and names the row if one is out of range.
struct Cells {
  Hdf5File const& file;
  char const* table;
  std::size_t row;

  template <class Integer>
  Integer whole(char const* column, double value, double low, double high) const {
    if (value >= low && value <= high) {
      auto const number = static_cast<Integer>(value);
      if (static_cast<double>(number) == value) return number;
    }
    refuse_range(column, value, low, high);
  }

  [[noreturn]] void refuse_range(char const* column, double value, double low, double high) const {
    refuse(
        fmt::format("{} is {}; it must be a whole number from {} to {}", column, value, low, high));
  }

  void expect_finite(double const* values, std::size_t count) const {
    if (!all_finite(values, count)) refuse("a number is not finite");
  }

  [[noreturn]] void refuse(std::string const& reason) const {
    throw InputError(fmt::format("'{}', row {} of {}: {}", file.name(), row, table, reason));
  }
};

/// Some programs write NaN for what they do not know.
inline double known_or(double value, double usual) { return std::isnan(value) ? usual : value; }

inline std::string mismatch(char const* part) {
  return fmt::format(
      "it is damaged, as {} does not match its checksum. If it was changed on purpose, delete "
      "/wellspring/checksums",
      part);
}

}  // namespace wellspring::physics::lheh5
