#include "wellspring/core/detail/text_input.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <utility>

#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_sign(char c) { return c == '+' || c == '-'; }

}  // namespace

std::string read_text_file(std::string const& path, std::size_t max_bytes) {
  std::error_code error;
  auto const size = std::filesystem::file_size(path, error);
  if (error) throw InputError("cannot read " + path + ": " + error.message());
  if (size > max_bytes) {
    throw InputError(path + " has " + std::to_string(size) + " bytes; the limit is " +
                     std::to_string(max_bytes));
  }
  std::string text(size, '\0');
  if (!std::ifstream{path, std::ios::binary}.read(text.data(), std::ssize(text))) {
    throw InputError("cannot read " + path);
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(path + " is in UTF-16; save it as UTF-8");
  }
  text.erase(0, byte_order_mark_size(text));
  return text;
}

std::size_t byte_order_mark_size(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? mark.size() : 0;
}

std::optional<double> parse_real(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  double value = 0;
  char const* const begin = word.data();
  char const* const end = begin + word.size();
  auto const [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
  if (stop == end) return value;

  // Fortran marks an exponent with D, and one of three digits by its sign alone.
  std::string_view const mantissa{begin, stop};
  bool const has_letter = *stop == 'D' || *stop == 'd';
  bool const has_bare_sign = is_sign(*stop) && end - stop == 4;
  if (!(has_letter || has_bare_sign) || mantissa.find_first_of("eE") != std::string_view::npos) {
    return std::nullopt;
  }
  return parse_real(std::string{mantissa} + 'e' + std::string{stop + (has_letter ? 1 : 0), end});
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string with_plain_spaces(std::string_view text) {
  constexpr std::string_view no_break = "\xC2\xA0";
  std::string plain;
  for (auto at = text.find(no_break); at != std::string_view::npos; at = text.find(no_break)) {
    plain.append(text.substr(0, at)) += ' ';
    text.remove_prefix(at + no_break.size());
  }
  return plain.append(text);
}

std::string_view take_word(std::string_view& text) {
  auto const space = [](char c) { return is_space(c); };
  auto const begin = std::find_if_not(text.begin(), text.end(), space);
  auto const end = std::find_if(begin, text.end(), space);
  text = {end, text.end()};
  return {begin, end};
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t length = 60;
  std::string shown{text.substr(0, length)};
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > length ? shown + "..." : shown;
}

TextLines::TextLines(std::string_view text, std::string source)
    : rest_{text}, source_{std::move(source)} {}

std::optional<std::string_view> TextLines::next() {
  while (!rest_.empty()) {
    std::size_t const length = std::min(rest_.find('\n'), rest_.size() - 1) + 1;
    std::string_view const line = trimmed(rest_.substr(0, length));
    rest_.remove_prefix(length);
    ++line_number_;
    if (!line.empty() && line.front() != '#') return line;
  }
  return std::nullopt;
}

void TextLines::fail(std::string const& problem) const {
  throw InputError(source_ + ", line " + std::to_string(line_number_) + ": " + problem);
}

double TextLines::real(std::string_view word) const {
  auto const value = parse_real(word);
  if (!value) fail("found '" + excerpt(word) + "' where a finite number is wanted");
  return *value;
}

}  // namespace wellspring
