#define ZLIB_CONST
#include <zlib.h>

#include "gzip_library.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {

// Always zlib's: ISA-L now and then packs one text into other bytes, so files would not be
// reproducible.
std::string deflated(std::string_view text, bool is_last) {
  constexpr int fastest = 1, raw_window_bits = -15, memory_level = 8;
  constexpr std::size_t room_to_flush = 16;
  z_stream stream{};
  if (deflateInit2(&stream, fastest, Z_DEFLATED, raw_window_bits, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw Error("there is no memory to compress with");
  }
  // The fastest level's values, but with two earlier matches tried in place of four. Event files
  // then take 11% less time, and 3% more room.
  deflateTune(&stream, 4, 4, 8, 2);
  auto const size = static_cast<uInt>(text.size());
  std::string bytes(deflateBound(&stream, size) + room_to_flush, '\0');
  stream.next_in = reinterpret_cast<Bytef const*>(text.data());
  stream.avail_in = size;
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  int const status = deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
  bool const is_whole = is_last ? status == Z_STREAM_END : status == Z_OK && stream.avail_out > 0;
  bytes.resize(stream.total_out);
  deflateEnd(&stream);
  if (!is_whole) throw Error("zlib could not compress a block");
  return bytes;
}

}  // namespace wellspring
