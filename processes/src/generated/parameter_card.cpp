#include "parameter_card.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::processes::generated {
namespace {

constexpr std::size_t max_bytes = 1 << 26;

std::optional<long> parse_index(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  long index = 0;
  auto const [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return index;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (!text.starts_with("\r\n")) plain += text.front() == '\r' ? '\n' : text.front();
  }
  return plain;
}

/// For a name such as "mass 6" or "decay 23", without the line's end.
std::string entry_line(std::string_view name, double value) {
  bool const is_width = take_word(name) == "decay";
  return fmt::format("{} {} {}", is_width ? "DECAY" : "", trimmed(name), value);
}

}  // namespace

std::string entries_text(std::map<std::string, double> const& values) {
  std::string text, block;
  for (auto const& [name, value] : values) {
    std::string const own = name.substr(0, name.find(' '));
    if (own != block && own != "decay") text += fmt::format("BLOCK {}\n", own);
    block = own;
    text += entry_line(name, value);
    text += '\n';
  }
  return text;
}

std::string entry_name(std::string_view text) {
  std::string name = lower_case(take_word(text));
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
    auto const index = parse_index(word);
    name += " " + (index ? std::to_string(*index) : std::string{word});
  }
  return name;
}

ParameterCard::ParameterCard(std::string path) : path_{std::move(path)} {
  std::string const text =
      with_plain_line_ends(with_plain_spaces(read_text_file(path_, max_bytes)));
  std::string block;
  std::size_t start = 0;
  for (int number = 1; start < text.size(); ++number) {
    std::size_t const end = std::min(text.find('\n', start), text.size());
    std::string_view line{text.data() + start, end - start};
    start = end + 1;
    lines_.emplace_back(line);
    line = trimmed(line.substr(0, line.find('#')));
    std::string_view rest = line;
    std::string const first = lower_case(take_word(rest));
    if (first == "block") {
      block = lower_case(take_word(rest));
    } else if (first == "decay" || first == "xsection") {
      block.clear();
      add(first, rest, number);
    } else if (!block.empty() && !line.empty()) {
      add(block, line, number);
    }
  }
}

void ParameterCard::add(std::string block, std::string_view rest, int line) {
  while (true) {
    std::string_view after = rest;
    auto const index = parse_index(take_word(after));
    if (!index || trimmed(after).empty()) break;
    block += fmt::format(" {}", *index);
    rest = after;
  }
  entries_.emplace(std::move(block), Entry{std::string{trimmed(rest)}, line});
}

double ParameterCard::value(std::string const& name) const {
  auto const [first, end] = entries_.equal_range(name);
  if (first == end) {
    throw InputError(fmt::format("'{}' has no entry '{}', which the process needs", path_, name));
  }
  for (auto place = first; place != end; ++place) {
    auto const& [text, line] = place->second;
    if (!parse_real(text)) {
      throw InputError(fmt::format(
          "{}:{}: '{}' is '{}'; it must be a finite number{}", path_, line, name, excerpt(text),
          lower_case(text).starts_with("auto") ? ", which MadGraph's compute_widths finds" : ""));
    }
    if (parse_real(text) != parse_real(first->second.text)) {
      throw InputError(fmt::format("{}:{}: '{}' has another value in line {}", path_, line, name,
                                   first->second.line));
    }
  }
  return *parse_real(first->second.text);
}

std::string ParameterCard::text_with(std::map<std::string, double> const& values) const {
  std::vector<std::string> lines = lines_;
  for (auto const& [name, entry] : entries_) {
    auto const used = values.find(name);
    if (used == values.end() || parse_real(entry.text) == used->second) continue;
    lines[entry.line - 1] = entry_line(name, used->second);
  }
  std::string text;
  for (std::string const& line : lines) {
    if (trimmed(line).empty()) continue;
    for (char const c : line) text += c >= ' ' && c <= '~' ? c : ' ';
    text += '\n';
  }
  return text;
}

std::optional<double> ParameterCard::find(std::string const& name) const {
  auto const [first, end] = entries_.equal_range(name);
  return first == end ? std::nullopt : parse_real(first->second.text);
}

}  // namespace wellspring::processes::generated
