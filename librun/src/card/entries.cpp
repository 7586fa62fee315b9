#include "entries.hpp"

#include <fmt/core.h>

// toml++ 3.3 asserts things that a damaged card makes false, and then refuses it properly. With
// NDEBUG it would let the compiler assume them.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <algorithm>

#include "wellspring/core/error.hpp"
#include "wellspring/core/text_input.hpp"

namespace wellspring::run {
namespace {

Value value_of(toml::node const& node) {
  if (auto const* flag = node.as_boolean()) return {flag->get()};
  if (auto const* integer = node.as_integer()) return {integer->get()};
  if (auto const* real = node.as_floating_point()) return {real->get()};
  if (auto const* text = node.as_string()) return {text->get()};
  if (auto const* array = node.as_array()) {
    Value::List list;
    for (auto const& item : *array) list.push_back(value_of(item));
    return {std::move(list)};
  }
  return {Value::Other{.is_section = node.is_table()}};
}

/// toml++ recurses once for each part of a dotted key, without a limit of its own.
void check_depth(std::vector<std::string_view> const& lines, std::string const& source) {
  constexpr std::ptrdiff_t most_dots = 2048;
  std::ptrdiff_t dots = 0;
  for (auto const line : lines) {
    if (!trimmed(line).starts_with('#')) dots += std::ranges::count(line, '.');
  }
  if (dots > most_dots) {
    throw InputError(fmt::format("{} has too many dots; the limit is {}", source, most_dots));
  }
}

}  // namespace

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    lines.push_back(text.substr(0, end));
  }
  return lines;
}

std::vector<Entry> parse_entries(std::string_view text, std::string const& source) {
  auto const place = [&](std::size_t line) { return fmt::format("{}, line {}", source, line); };
  auto const lines = lines_of(text);
  check_depth(lines, source);

  toml::table card;
  try {
    card = toml::parse(text);
  } catch (toml::parse_error const& error) {
    std::size_t const line = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
    throw InputError(fmt::format("{}: '{}' is not TOML. {}", place(line),
                                 excerpt(trimmed(lines[line - 1])), error.description()));
  }

  std::vector<Entry> entries;
  auto const add = [&](std::string name, toml::node const& node) {
    entries.push_back({std::move(name), value_of(node), place(node.source().begin.line)});
  };
  for (auto const& [name, node] : card) {
    auto const* section = node.as_table();
    if (section == nullptr || section->empty()) {
      add(std::string{name.str()}, node);
      continue;
    }
    for (auto const& [key, value] : *section)
      add(fmt::format("{}.{}", name.str(), key.str()), value);
  }
  return entries;
}

Value parse_loose_value(std::string_view text) {
  try {
    auto const entries = parse_entries("value = " + std::string{text}, "");
    // A '#' would start a comment, and hide the rest.
    if (entries.size() == 1 && text.find('#') == std::string_view::npos) return entries[0].value;
  } catch (InputError const&) {  // NOLINT(bugprone-empty-catch): it is not TOML, so it is text
  }
  if (auto const number = parse_real(text)) return {*number};
  return {std::string{text}};
}

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (char const c : text) {
    if (c == '"' || c == '\\') result += '\\';
    bool const is_control = static_cast<unsigned char>(c) < ' ' || c == '\x7F';
    result += is_control ? fmt::format("\\u{:04X}", int{c}) : std::string{c};
  }
  return result + '"';
}

}  // namespace wellspring::run
