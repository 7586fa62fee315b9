#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "pdf/member_file.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/physics/pdf_view.hpp"

namespace wellspring::physics {

/// A hash of numbers that changes whenever one of them does: FNV-1a, over words.
class NumberHash {
 public:
  void add(double number);
  void add(std::vector<double> const& numbers);
  std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = fnv_start;
};

/// The arrays behind a PdfView, in one block so that they reach a device in one copy.
class PdfTables {
 public:
  PdfTables(MemberGrid const& grid, PdfMetadata const& metadata);

  std::vector<std::byte> const& bytes() const { return bytes_; }
  /// A view of a copy of the bytes.
  PdfView view_at(std::byte const* copy) const;
  std::uint64_t content_hash() const { return hash_.value(); }

 private:
  /// Returns the offset.
  template <class T>
  std::size_t append(std::vector<T> const& items) {
    constexpr std::size_t sector = 32;
    std::size_t const offset = divide_up(bytes_.size(), sector) * sector;
    bytes_.resize(offset + items.size() * sizeof(T));
    std::memcpy(&bytes_[offset], items.data(), items.size() * sizeof(T));
    return offset;
  }

  std::size_t add_index(std::vector<double> const& log_knots, KnotIndex& index);
  void add_knots(MemberGrid const& grid, bool cubic);
  void add_cubics(MemberGrid const& grid, bool cubic);
  void add_interpolated_coupling(PdfMetadata const& metadata);
  void add_analytic_coupling(PdfMetadata const& metadata);

  struct Offsets {
    std::size_t cubics, x_knots, scale_knots, x_index, scale_index;
    std::size_t coupling_intervals, coupling_index, coupling_ranges;
  };

  std::vector<std::byte> bytes_;
  Offsets offsets_{};
  PdfView view_;  // without its pointers
  NumberHash hash_;
};

/// The natural logarithm of each number's `power`, which is 1 or 2.
std::vector<double> logarithms(std::vector<double> const& numbers, int power);

/// The cubic over interval `i` that takes the values at its ends. Its slope at a knot is the mean
/// of the secants on both sides, or the one secant where the knots end or repeat.
Cubic hermite_cubic(std::vector<double> const& knots, std::vector<double> const& values,
                    std::size_t i);

}  // namespace wellspring::physics
