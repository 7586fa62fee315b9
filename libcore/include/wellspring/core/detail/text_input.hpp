#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace wellspring {

/// The whole of a regular file, less a UTF-8 byte-order mark. Throws InputError if it cannot be
/// read, is UTF-16, or is larger than `max_bytes`.
std::string read_text_file(std::string const& path, std::size_t max_bytes);

/// A number as C or Fortran prints it (`+5e1`, `.5D+02`, `0.5-100`), in any locale. Nothing if
/// the word is anything else, or is not finite.
std::optional<double> parse_real(std::string_view word);

/// The length of the UTF-8 byte-order mark that starts a text: 3, or 0 if there is none.
std::size_t byte_order_mark_size(std::string_view text);

std::string_view trimmed(std::string_view text);
/// Changes ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);
/// With spaces for the no-break ones of text that is copied from a paper or a web page.
std::string with_plain_spaces(std::string_view text);
/// Takes the first word off the text; empty if there is none.
std::string_view take_word(std::string_view& text);
/// The start of a text from a file, made safe to print in a message.
std::string excerpt(std::string_view text);

/// Walks over the lines of a text that are neither blank nor comments that start with `#`.
class TextLines {
 public:
  /// `source` is the name that errors give.
  TextLines(std::string_view text, std::string source);

  /// The next line, trimmed; nothing at the end.
  std::optional<std::string_view> next();
  /// Throws InputError with the source and the number of the last line.
  [[noreturn]] void fail(std::string const& problem) const;
  /// parse_real, failing at the last line.
  double real(std::string_view word) const;

 private:
  std::string_view rest_;
  std::string source_;
  std::size_t line_number_ = 0;
};

}  // namespace wellspring
