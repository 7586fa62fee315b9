#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "text_pieces.hpp"

namespace wellspring::physics {

struct LheToken {
  /// A comment is a line that starts with #, or a line of an XML comment or of CDATA.
  enum class Kind { text, comment, opening_tag, closing_tag, end };

  Kind kind = Kind::end;
  /// At most one line, trimmed; or a tag's attributes.
  std::string_view text;
  /// Of a tag.
  std::string_view name;
  /// Whether a tag closes itself.
  bool is_empty = false;

  bool opens(std::string_view tag) const { return kind == Kind::opening_tag && name == tag; }
  bool closes(std::string_view tag) const { return kind == Kind::closing_tag && name == tag; }
};

/// Splits a piece of a Les Houches file into tags and lines. An XML library would not do:
/// generators paste their run cards into the header unescaped, and write text after the closing
/// tag.
class LheTokens {
 public:
  static constexpr std::size_t max_line_bytes = 1 << 20;

  explicit LheTokens(TextPiece const& piece)
      : piece_{piece}, rest_{piece.text}, line_{piece.line} {}

  LheToken next();
  /// Makes `next` give the last token again.
  void put_back() { repeats_ = true; }

  TextPiece const& piece() const { return piece_; }
  /// The bytes after the last token.
  std::size_t bytes_left() const { return rest_.size(); }
  /// Of the last token, from 1.
  std::uint64_t line() const { return line_; }
  /// Whether blanks come before the last token, on its line.
  bool is_indented() const { return is_indented_; }
  [[noreturn]] void refuse(std::string const& reason) const { piece_.refuse(reason); }

 private:
  LheToken cut();
  std::optional<LheToken> cut_tag();
  std::string_view cut_line(std::string_view stop);

  TextPiece piece_;
  std::string_view rest_;
  /// What ends the XML comment or the CDATA that we are in; empty outside.
  std::string_view section_end_;
  std::uint64_t line_;
  LheToken last_;
  bool repeats_ = false, is_indented_ = false;
};

/// As a TextPieces::FindEnd.
std::size_t find_lhe_event_end(std::string_view text, std::size_t from);

/// Takes the first attribute off those of a tag: its name, and its value, trimmed.
std::optional<std::pair<std::string_view, std::string_view>> take_escaped_attribute(
    std::string_view& attributes);
/// Likewise, with the value unescaped.
std::optional<std::pair<std::string_view, std::string>> take_attribute(
    std::string_view& attributes);

/// The value of one of a tag's attributes, trimmed and unescaped. It may lack its quotes.
std::optional<std::string> attribute(std::string_view attributes, std::string_view name);

/// With XML's five named entities replaced, and that for a line feed.
std::string unescaped(std::string_view text);

}  // namespace wellspring::physics
