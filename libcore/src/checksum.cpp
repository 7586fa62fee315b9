#include "wellspring/core/detail/checksum.hpp"

#include <zlib.h>

#include <array>

#include "gzip_library.hpp"

namespace wellspring {

Checksum& Checksum::add(std::string_view bytes) {
  if (bytes.empty()) return *this;
  value_ = continued_crc32(value_, bytes);
  bytes_ += bytes.size();
  return *this;
}

void Checksum::add(Checksum const& later) {
  value_ = crc32_combine(value_, later.value_, static_cast<z_off_t>(later.bytes_));
  bytes_ += later.bytes_;
}

void Checksum::add_field(std::string_view bytes) {
  add(bytes_of(std::array<std::uint64_t, 1>{bytes.size()})).add(bytes);
}

}  // namespace wellspring
