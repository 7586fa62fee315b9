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

std::uint32_t continued_crc32(std::uint32_t so_far, std::string_view bytes) {
  return crc32_z(so_far, reinterpret_cast<Bytef const*>(bytes.data()), bytes.size());
}

}  // namespace wellspring
