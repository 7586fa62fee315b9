#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "wellspring/core/gzip_input.hpp"

namespace wellspring::physics {

/// Its views last until the next token is taken.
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

/// Splits a Les Houches file into tags and lines. An XML library would not do: generators paste
/// their run cards into the header unescaped, and write text after the closing tag.
class LheTokens {
 public:
  static constexpr std::size_t max_line_bytes = 1 << 20;

  explicit LheTokens(std::string const& path);

  LheToken next();
  /// Makes `next` give the last token again.
  void put_back() { repeats_ = true; }

  std::string const& path() const { return path_; }
  /// Of the last token, from 1.
  std::uint64_t line() const { return line_; }
  /// Whether blanks come before the last token, on its line.
  bool is_indented() const { return is_indented_; }
  /// At the end: whether the bytes ended early, or failed their checksum.
  bool is_damaged() const { return input_.is_damaged(); }
  [[noreturn]] void refuse(std::string const& reason) const;

 private:
  void look_ahead();
  LheToken cut();
  std::optional<LheToken> cut_tag();
  std::string_view cut_line(std::string_view stop);

  std::string path_;
  GzipInput input_;
  std::string buffer_;
  std::string_view rest_;
  bool has_ended_ = false;
  /// What ends the XML comment or the CDATA that we are in; empty outside.
  std::string_view section_end_;
  std::uint64_t line_ = 1;
  LheToken last_;
  bool repeats_ = false, is_indented_ = false;
};

/// Takes the first attribute off those of a tag: its name, and its value, trimmed and unescaped.
std::optional<std::pair<std::string_view, std::string>> take_attribute(
    std::string_view& attributes);

/// The value of one of a tag's attributes, trimmed and unescaped. It may lack its quotes.
std::optional<std::string> attribute(std::string_view attributes, std::string_view name);

/// With XML's five named entities replaced, and that for a line feed.
std::string unescaped(std::string_view text);

}  // namespace wellspring::physics
