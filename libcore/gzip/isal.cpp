#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <array>
#include <cstdio>
#include <cstring>

#include "gzip_library.hpp"
#include "wellspring/core/detail/gzip_input.hpp"

namespace wellspring {

struct GzipInput::Stream {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{nullptr, std::fclose};
  std::array<std::uint8_t, 1 << 17> packed;
  inflate_state state;
  bool is_packed = false, has_ended = false, is_damaged = false;

  /// Keeps half of the buffer full, since the library needs a member's header in one piece.
  void refill() {
    if (state.avail_in >= packed.size() / 2) return;
    std::memmove(packed.data(), state.next_in, state.avail_in);
    state.next_in = packed.data();
    state.avail_in +=
        std::fread(&packed[state.avail_in], 1, packed.size() - state.avail_in, file.get());
  }

  /// False if no member follows. As with gzip, any other bytes there are passed over.
  bool start_member() {
    refill();
    if (state.avail_in < 2 || state.next_in[0] != 0x1F || state.next_in[1] != 0x8B) return false;
    isal_inflate_reset(&state);
    state.crc_flag = ISAL_GZIP;
    return true;
  }
};

GzipInput::GzipInput(std::string const& path) : stream_{new Stream} {
  stream_->file.reset(std::fopen(path.c_str(), "rbe"));
  if (!stream_->file) throw InputError("cannot open '" + path + "' for reading");
  isal_inflate_init(&stream_->state);
  stream_->state.next_in = stream_->packed.data();
  stream_->is_packed = stream_->start_member();
}

GzipInput::~GzipInput() = default;

std::size_t GzipInput::read(char* bytes, unsigned count) {
  Stream& stream = *stream_;
  inflate_state& state = stream.state;
  if (!stream.is_packed) {
    unsigned const held = std::min(count, state.avail_in);
    std::memcpy(bytes, state.next_in, held);
    state.next_in += held;
    state.avail_in -= held;
    return held + std::fread(bytes + held, 1, count - held, stream.file.get());
  }
  unsigned done = 0;
  while (done < count && !stream.has_ended) {
    stream.refill();
    bool const lacks_input = state.avail_in == 0;
    state.next_out = reinterpret_cast<std::uint8_t*>(bytes + done);
    state.avail_out = count - done;
    int const status = isal_inflate(&state);
    if (status == ISAL_DECOMP_OK || status == ISAL_INCORRECT_CHECKSUM)
      done = count - state.avail_out;
    if (status == ISAL_DECOMP_OK && state.block_state == ISAL_BLOCK_FINISH) {
      stream.has_ended = !stream.start_member();
    } else if (status != ISAL_DECOMP_OK || (lacks_input && done < count)) {
      stream.has_ended = stream.is_damaged = true;
    }
  }
  return done;
}

bool GzipInput::is_packed() const { return stream_->is_packed; }

bool GzipInput::is_damaged() const {
  return stream_->is_damaged || std::ferror(stream_->file.get()) != 0;
}

std::uint32_t continued_crc32(std::uint32_t so_far, std::string_view bytes) {
  return crc32_gzip_refl(so_far, reinterpret_cast<unsigned char const*>(bytes.data()),
                         bytes.size());
}

}  // namespace wellspring
