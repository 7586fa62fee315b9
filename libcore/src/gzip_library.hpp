#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Each source in libcore/gzip defines the checksum, and GzipInput, with one library.
namespace wellspring {

/// Deflate blocks (RFC 1951) that refer to no earlier text, and end with a whole byte.
std::string deflated(std::string_view text, bool is_last);

/// There must be some bytes.
std::uint32_t continued_crc32(std::uint32_t so_far, std::string_view bytes);

}  // namespace wellspring
