#include "lhe_tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics {
namespace {

using Kind = LheToken::Kind;

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

std::size_t find_lhe_event_end(std::string_view text, std::size_t from) {
  constexpr std::string_view tag = "</event>";
  std::size_t const at = text.find(tag, from);
  return at == std::string_view::npos ? at : at + tag.size();
}

LheToken LheTokens::next() {
  if (!std::exchange(repeats_, false)) last_ = cut();
  return last_;
}

LheToken LheTokens::cut() {
  is_indented_ = false;
  while (true) {
    if (rest_.empty()) return {};
    if (is_blank(rest_.front())) {
      for (; !rest_.empty() && is_blank(rest_.front()); rest_.remove_prefix(1)) {
        if (rest_.front() == '\n') ++line_;
        is_indented_ = rest_.front() == ' ' || rest_.front() == '\t';
      }
    } else if (!section_end_.empty()) {
      if (!rest_.starts_with(section_end_)) return {Kind::comment, cut_line(section_end_)};
      rest_.remove_prefix(std::exchange(section_end_, {}).size());
    } else if (rest_.starts_with("<!--")) {
      rest_.remove_prefix(4);
      section_end_ = "-->";
    } else if (rest_.starts_with("<![CDATA[")) {
      rest_.remove_prefix(9);
      section_end_ = "]]>";
    } else if (rest_.front() == '#') {
      return {Kind::comment, cut_line("</event>")};
    } else {
      auto const tag = rest_.front() == '<' ? cut_tag() : std::nullopt;
      return tag ? *tag : LheToken{Kind::text, cut_line("<")};
    }
  }
}

/// Takes the first character, and those up to `stop` or the end of the line.
std::string_view LheTokens::cut_line(std::string_view stop) {
  // One character at a time is found far more quickly than any of three.
  constexpr std::size_t window = 256;
  std::size_t size = 1;
  for (bool has_ended = false; !has_ended && size < rest_.size();) {
    std::string_view const ahead = rest_.substr(size, window);
    std::string_view part = ahead.substr(0, ahead.find('\n'));
    part = part.substr(0, part.find('\r'));
    part = part.substr(0, part.find(stop.front()));
    size += part.size();
    if (part.size() == ahead.size()) continue;
    has_ended = rest_[size] != stop.front() || rest_.substr(size).starts_with(stop);
    if (!has_ended) ++size;
  }
  if (size > max_line_bytes) {
    refuse(fmt::format("line {} is longer than the limit of {} bytes", line_, max_line_bytes));
  }
  std::string_view const text = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return is_blank(text.back()) ? trimmed(text) : text;
}

/// Nothing if this < starts no tag.
std::optional<LheToken> LheTokens::cut_tag() {
  std::string_view const ahead = rest_.substr(0, max_line_bytes);
  bool const closes = ahead.starts_with("</");
  std::size_t const start = closes ? 2 : 1;
  if (ahead.size() <= start || !is_letter(ahead[start])) return std::nullopt;
  char quote = 0;
  for (std::size_t end = start; end < ahead.size() && ahead[end] != '<'; ++end) {
    char const c = ahead[end];
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '>') {
      std::string_view inside = ahead.substr(start, end - start);
      line_ += std::ranges::count(inside, '\n');
      rest_.remove_prefix(end + 1);
      bool const is_empty = inside.ends_with('/');
      if (is_empty) inside.remove_suffix(1);
      std::string_view const name = take_word(inside);
      return LheToken{closes ? Kind::closing_tag : Kind::opening_tag, inside, name, is_empty};
    }
  }
  return std::nullopt;
}

std::optional<std::pair<std::string_view, std::string_view>> take_escaped_attribute(
    std::string_view& attributes) {
  std::size_t const equals = attributes.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  std::string_view const name = trimmed(attributes.substr(0, equals));
  attributes = trimmed(attributes.substr(equals + 1));
  std::string_view value;
  if (attributes.starts_with('"') || attributes.starts_with('\'')) {
    std::size_t const end = std::min(attributes.find(attributes.front(), 1), attributes.size());
    value = attributes.substr(1, end - 1);
    attributes.remove_prefix(std::min(end + 1, attributes.size()));
  } else {
    value = take_word(attributes);
  }
  return std::pair{name, trimmed(value)};
}

std::optional<std::pair<std::string_view, std::string>> take_attribute(
    std::string_view& attributes) {
  auto const found = take_escaped_attribute(attributes);
  if (!found) return std::nullopt;
  return std::pair{found->first, unescaped(found->second)};
}

std::optional<std::string> attribute(std::string_view attributes, std::string_view name) {
  while (auto const found = take_escaped_attribute(attributes)) {
    if (found->first == name) return unescaped(found->second);
  }
  return std::nullopt;
}

std::string unescaped(std::string_view text) {
  constexpr std::pair<std::string_view, char> entities[] = {{"&lt;", '<'},    {"&gt;", '>'},
                                                            {"&amp;", '&'},   {"&quot;", '"'},
                                                            {"&apos;", '\''}, {"&#10;", '\n'}};
  if (text.find('&') == std::string_view::npos) return std::string{text};
  std::string plain;
  while (!text.empty()) {
    std::pair<std::string_view, char> found{text.substr(0, 1), text.front()};
    for (auto const& entity : entities) {
      if (text.front() == '&' && text.starts_with(entity.first)) found = entity;
    }
    plain += found.second;
    text.remove_prefix(found.first.size());
  }
  return plain;
}

}  // namespace wellspring::physics
