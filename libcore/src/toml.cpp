#include "wellspring/core/detail/toml.hpp"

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

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

std::string place_of(std::size_t line, std::string const& source) {
  return fmt::format("{}, line {}", source, line);
}

Value value_of(toml::node const& node, std::string const& source);

Entry entry_of(std::string name, toml::node const& node, std::string const& source) {
  return {std::move(name), value_of(node, source), place_of(node.source().begin.line, source)};
}

Value item_of(toml::node const& node, std::string const& source) {
  auto const* table = node.as_table();
  if (table == nullptr) return value_of(node, source);
  Value::Table entries;
  for (auto const& [key, value] : *table) {
    entries.push_back(entry_of(std::string{key.str()}, value, source));
  }
  return {std::move(entries)};
}

Value value_of(toml::node const& node, std::string const& source) {
  if (auto const* flag = node.as_boolean()) return {flag->get()};
  if (auto const* integer = node.as_integer()) return {integer->get()};
  if (auto const* real = node.as_floating_point()) return {real->get()};
  if (auto const* text = node.as_string()) return {text->get()};
  if (auto const* array = node.as_array()) {
    Value::List list;
    for (auto const& item : *array) list.push_back(item_of(item, source));
    return {std::move(list)};
  }
  return {Value::Other{.is_section = node.is_table()}};
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    lines.push_back(text.substr(0, end));
  }
  return lines;
}

/// Those that may join the parts of a key, and so not the decimal points in a list of bin edges.
std::ptrdiff_t joining_dots(std::string_view line) {
  std::ptrdiff_t dots = 0;
  for (auto at = line.find('.'); at != std::string_view::npos; at = line.find('.', at + 1)) {
    auto const end = line.find_first_not_of("0123456789eE+- \r", at + 1);
    if (end != std::string_view::npos && line[end] != ',' && line[end] != ']') ++dots;
  }
  return dots;
}

/// toml++ recurses once for each part of a dotted key, without a limit of its own.
void check_depth(std::vector<std::string_view> const& lines, std::string const& source) {
  constexpr std::ptrdiff_t most_dots = 2048;
  std::ptrdiff_t dots = 0;
  for (auto const line : lines) {
    if (!trimmed(line).starts_with('#')) dots += joining_dots(line);
  }
  if (dots > most_dots) {
    throw InputError(fmt::format("{} has too many dots; the limit is {}", source, most_dots));
  }
}

}  // namespace

std::vector<Entry> parse_entries(std::string_view text, std::string const& source) {
  auto const lines = lines_of(text);
  check_depth(lines, source);

  toml::table card;
  try {
    card = toml::parse(text);
  } catch (toml::parse_error const& error) {
    std::size_t const line = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
    throw InputError(fmt::format("{}: '{}' is not TOML. {}", place_of(line, source),
                                 excerpt(trimmed(lines[line - 1])), error.description()));
  }

  std::vector<Entry> entries;
  auto const add = [&](std::string name, toml::node const& node) {
    entries.push_back(entry_of(std::move(name), node, source));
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

}  // namespace wellspring
