#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace wellspring {

/// The bytes of a vector, a span or a string of plain values.
template <class Array>
std::string_view bytes_of(Array const& values) {
  auto const bytes = std::as_bytes(std::span{values});
  return {reinterpret_cast<char const*>(bytes.data()), bytes.size()};
}

/// The CRC-32 of zlib and gzip (RFC 1952).
class Checksum {
 public:
  std::uint32_t value() const { return value_; }
  std::uint64_t bytes() const { return bytes_; }

  Checksum& add(std::string_view bytes);
  /// As if its bytes were added.
  void add(Checksum const& later);
  /// The 64-bit length first, so that no byte can move from one field to the next.
  void add_field(std::string_view bytes);

 private:
  std::uint32_t value_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace wellspring
