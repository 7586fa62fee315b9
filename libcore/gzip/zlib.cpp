#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "gzip_library.hpp"
#include "wellspring/core/detail/gzip_input.hpp"

namespace wellspring {

struct GzipInput::Stream {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file;
};

GzipInput::GzipInput(std::string const& path)
    : stream_{new Stream{{gzopen(path.c_str(), "rbe"), gzclose}}} {
  if (!stream_->file) throw InputError("cannot open '" + path + "' for reading");
  // A request for twice as much goes straight to the caller's memory.
  gzbuffer(stream_->file.get(), 1 << 15);
}

GzipInput::~GzipInput() = default;

std::size_t GzipInput::read(char* bytes, unsigned count) {
  return std::max(gzread(stream_->file.get(), bytes, count), 0);
}

bool GzipInput::is_packed() const { return gzdirect(stream_->file.get()) == 0; }

bool GzipInput::is_damaged() const {
  int code = Z_OK;
  gzerror(stream_->file.get(), &code);
  return code != Z_OK;
}

std::string deflated(std::string_view text, bool is_last) {
  constexpr int fastest = 1, raw_window_bits = -15, memory_level = 8;
  constexpr std::size_t room_to_flush = 16;
  z_stream stream{};
  if (deflateInit2(&stream, fastest, Z_DEFLATED, raw_window_bits, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw Error("there is no memory to compress with");
  }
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

std::uint32_t continued_crc32(std::uint32_t so_far, std::string_view bytes) {
  return crc32_z(so_far, reinterpret_cast<Bytef const*>(bytes.data()), bytes.size());
}

}  // namespace wellspring
