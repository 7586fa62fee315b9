#include "lhe_markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "wellspring/core/detail/text_output.hpp"

namespace wellspring::physics {
namespace {

bool is_xml_name(std::string_view name) {
  auto const is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  auto const is_allowed = [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-' || c == '.';
  };
  return !name.empty() && is_letter(name.front()) && std::ranges::all_of(name, is_allowed);
}

/// With ? for each byte that is not of UTF-8, as those of an older file's Latin-1.
std::string as_utf8(std::string text) {
  auto const ones = [&](std::size_t at) {
    return at < text.size() ? std::countl_one(static_cast<unsigned char>(text[at])) : 0;
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    int const length = ones(at);
    if (length == 0) continue;
    int found = 1;
    while (found < length && ones(at + found) == 1) ++found;
    if (length >= 2 && length <= 4 && found == length) {
      at += length - 1;
    } else {
      text[at] = '?';
    }
  }
  return text;
}

}  // namespace

std::string attribute_text(std::string_view name, std::string_view value) {
  std::string text = fmt::format(" {}=\"", name);
  for (char const c : as_utf8(markup_escaped(value))) {
    if (c == '\n') {
      text += "&#10;";
    } else {
      text += c;
    }
  }
  return text + '"';
}

std::string attributes_text(std::string_view attributes, std::string_view leaving_out) {
  std::string text;
  std::set<std::string_view> names{leaving_out};
  while (auto const found = take_attribute(attributes)) {
    auto const& [name, value] = *found;
    if (is_xml_name(name) && names.insert(name).second) text += attribute_text(name, value);
  }
  return text;
}

std::string element_text(std::string_view text) {
  // Programs search these cards as plain text, so all that XML allows stays as it is.
  std::string escaped;
  for (char const c : unescaped(text)) {
    if (c == '<' || c == '&' || (c == '>' && escaped.ends_with("]]"))) {
      escaped += markup_escaped({&c, 1});
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return as_utf8(std::move(escaped));
}

void MarkupCopy::add(LheToken const& token, LheTokens const& tokens) {
  using Kind = LheToken::Kind;
  constexpr std::size_t deepest = 100;
  bool const closes = token.kind == Kind::closing_tag;
  if (closes && std::ranges::count(open_, token.name) == 0) return;
  if (token.kind == Kind::opening_tag && (!is_xml_name(token.name) || open_.size() == deepest)) {
    return;
  }
  if (!text_.empty() && (tokens.line() != line_ || open_.empty())) text_ += '\n';
  line_ = tokens.line();
  if (closes) {
    while (open_.back() != token.name) close_last();
    close_last();
  } else if (token.kind == Kind::opening_tag) {
    text_ += fmt::format("<{}{}>", token.name, attributes_text(token.text));
    open_.emplace_back(token.name);
    if (token.is_empty) close_last();
  } else {
    // In SLHA only a block's name may start in the first column.
    if (tokens.is_indented()) text_ += ' ';
    text_ += element_text(token.text);
  }
}

void MarkupCopy::close_last() {
  bool const ends_comment = text_.find('#', text_.rfind('\n') + 1) != std::string::npos;
  text_ += fmt::format("{}</{}>", ends_comment ? "\n" : "", open_.back());
  open_.pop_back();
}

std::string MarkupCopy::finish() {
  while (!open_.empty()) close_last();
  if (!text_.empty()) text_ += '\n';
  return std::exchange(text_, {});
}

}  // namespace wellspring::physics
