#include "wellspring/core/detail/text_output.hpp"

#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "gzip_library.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/state.hpp"

namespace wellspring {
namespace {

/// Blocks are deflated apart, so that threads can share them, and follow each other in one gzip
/// member (RFC 1952): some readers stop after the first member.
constexpr std::size_t block_bytes = 1 << 18;
constexpr std::string_view gzip_header{"\x1f\x8b\x08\0\0\0\0\0\x04\x03", 10};

struct PackedBlock {
  std::string bytes;
  Checksum of_text, of_bytes;
};

std::string little_endian_32(std::uint64_t value) {
  std::string bytes;
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift & 0xFF);
  return bytes;
}

}  // namespace

Compression compression_of(std::string const& path) {
  return lower_case(path).ends_with(".gz") ? Compression::gzip : Compression::none;
}

TextOutput::TextOutput(std::string path, Compression compression, Device const& packers)
    : file_{std::move(path)}, compression_{compression}, packers_{packers} {}

void TextOutput::write(std::string_view text) {
  if (compression_ == Compression::none) {
    append(text);
    return;
  }
  constexpr std::size_t blocks_a_thread = 8;
  unpacked_ += text;
  if (unpacked_.size() >= block_bytes * blocks_a_thread * packers_.concurrency()) pack(false);
}

void TextOutput::write(std::string_view text, Checksum const& of_text) {
  if (compression_ != Compression::none) return write(text);
  file_.append(text);
  written_.add(of_text);
}

void TextOutput::append(std::string_view bytes) {
  file_.append(bytes);
  written_.add(bytes);
}

void TextOutput::commit(std::string_view text) {
  write(text);
  if (compression_ == Compression::gzip) {
    pack(true);
    append(little_endian_32(packed_.value()) + little_endian_32(packed_.bytes()));
  }
  file_.commit();
}

bool TextOutput::transfer(State& state) {
  Checksum written = written_;
  state(written);
  if (!file_.transfer(state, {{0, written}})) return false;
  written_ = written;
  state(unpacked_, packed_);
  return true;
}

void TextOutput::pack(bool is_last) {
  std::vector<std::optional<PackedBlock>> blocks(unpacked_.size() / block_bytes +
                                                 (is_last ? 1 : 0));
  if (packed_.bytes() == 0) append(gzip_header);
  // A block is written as soon as those before it are, while others are still being packed.
  std::mutex writing;
  std::size_t next = 0;
  packers_.for_ranges(blocks.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      auto const text = std::string_view{unpacked_}.substr(i * block_bytes, block_bytes);
      PackedBlock block{deflated(text, is_last && i + 1 == blocks.size()), Checksum{}.add(text)};
      block.of_bytes.add(block.bytes);
      std::scoped_lock const lock{writing};
      blocks[i] = std::move(block);
      for (; next < blocks.size() && blocks[next]; ++next) {
        file_.append(blocks[next]->bytes);
        written_.add(blocks[next]->of_bytes);
        packed_.add(blocks[next]->of_text);
      }
    }
  });
  unpacked_.erase(0, blocks.size() * block_bytes);
}

std::string markup_escaped(std::string_view text) {
  std::string result;
  for (char const c : text) {
    switch (c) {
      case '<':
        result += "&lt;";
        break;
      case '>':
        result += "&gt;";
        break;
      case '&':
        result += "&amp;";
        break;
      case '"':
        result += "&quot;";
        break;
      default:  // XML has no way to write most control characters
        result += static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' ? ' ' : c;
    }
  }
  return result;
}

}  // namespace wellspring
