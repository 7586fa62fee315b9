#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/core/detail/gzip_input.hpp"
#include "wellspring/core/device.hpp"

namespace wellspring::physics {

/// Text that starts between two events, and seems to end between two.
struct TextPiece {
  std::string_view path, text;
  /// The number of its first line, from 1.
  std::uint64_t line = 1;
  /// Whether the file ends with it.
  bool is_last = true;
  /// Whether the file's bytes then ended early, or failed gzip's checksum.
  bool is_damaged = false;

  /// Throws InputError.
  [[noreturn]] void refuse(std::string const& reason) const;
};

/// One pass over a text file, in rounds of pieces that are parsed at the same time.
///
/// A cut is only a guess, as what looks like an event's end may be in a comment. A round therefore
/// ends before the first piece that its parser does not accept, and the next starts with that one.
class TextPieces {
 public:
  /// The first place from `from` on where an event seems to end; npos if there is none.
  using FindEnd = std::size_t (*)(std::string_view text, std::size_t from);
  /// Takes a piece and its place in the round. Returns how many line feeds it has, or nothing if it
  /// does not end between events. InputError is passed on only from a round's first piece, since
  /// the others are told its line, and not their own.
  using Parser = std::function<std::optional<std::uint64_t>(TextPiece const&, std::size_t slot)>;

  TextPieces(std::string const& path, FindEnd find_end, Device const& threads);

  /// The most pieces in a round.
  std::size_t slots() const { return slots_; }
  /// Returns, for each piece that was accepted, what its line numbers lack. Empty after the last.
  std::vector<std::uint64_t> parse_round(Parser const& parse);

  /// The next piece, for a caller that reads a header. It lasts until the next call.
  TextPiece peek();
  /// Makes that piece longer. Throws InputError beyond the limit.
  void lengthen();
  /// Passes over its start, up to that line.
  void skip(std::size_t bytes, std::uint64_t line);

 private:
  void fill(std::size_t size);
  std::size_t find_first_end(std::size_t from);
  std::vector<std::size_t> cut_round();

  std::string path_;
  GzipInput input_;
  FindEnd find_end_;
  Device threads_;
  std::size_t slots_;
  /// What is not parsed yet, from line `line_`; and what is being parsed.
  std::string text_, round_;
  std::uint64_t line_ = 1;
  /// The length of the last first piece, the least of the next, and by how much that grows.
  std::size_t tried_ = 0, least_ = 0, growth_ = 1;
  bool has_read_all_ = false, has_parsed_all_ = false;
};

}  // namespace wellspring::physics
