#include "scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/physics/detail/expression.hpp"

namespace wellspring::physics {
namespace {

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view digits = "0123456789";
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyz_0123456789";

/// Signs of other languages, and ours for them.
constexpr std::pair<std::string_view, std::string_view> foreign_signs[] = {
    {"&", "'and'"}, {"||", "'or'"}, {"|", "abs(...)"}, {"!", "'not'"},
    {"=>", "'>='"}, {"=<", "'<='"}, {"=", "'=='"}};

}  // namespace

Scanner::Scanner(std::string_view text, std::string_view key) : key_{key} {
  if (text.size() > max_expression_length) {
    throw InputError(fmt::format("{}: '{}' has {} characters; the limit is {}", key, excerpt(text),
                                 text.size(), max_expression_length));
  }
  text_ = with_plain_spaces(text);
  lower_ = lower_case(text_);
}

std::size_t Scanner::place() {
  return at_ = std::min(lower_.find_first_not_of(spaces, at_), lower_.size());
}

bool Scanner::is_next(std::string_view sign) {
  return std::string_view{lower_}.substr(place()).starts_with(sign);
}

bool Scanner::take(std::string_view sign) {
  bool const found = is_next(sign);
  if (found) at_ += sign.size();
  return found;
}

std::string_view Scanner::next_name() {
  std::string_view const rest = std::string_view{lower_}.substr(place());
  if (rest.find_first_of(digits) == 0) return {};
  return rest.substr(0, rest.find_first_not_of(name_letters));
}

bool Scanner::take_keyword(std::string_view keyword) {
  return next_name() == keyword && take(keyword);
}

std::string Scanner::take_name() {
  std::string name{next_name()};
  at_ += name.size();
  return name;
}

std::optional<double> Scanner::take_number() {
  std::size_t const start = place();
  auto const skip = [&](std::size_t from, std::string_view letters) {
    return std::min(lower_.find_first_not_of(letters, from), lower_.size());
  };
  std::size_t end = skip(start, "0123456789.");
  if (end == start) return std::nullopt;
  if (lower_[end] == 'e' || lower_[end] == 'd') {
    std::size_t const first = end + (lower_[end + 1] == '+' || lower_[end + 1] == '-' ? 2 : 1);
    if (skip(first, digits) > first) end = skip(first, digits);
  }
  std::string const word = text_.substr(start, end - start);
  auto const number = parse_real(word);
  if (!number) fail(start, fmt::format("'{}' is not a finite number", excerpt(word)));
  at_ = end;
  return number;
}

std::string Scanner::take_particle() {
  std::size_t const start = place();
  at_ = std::min(lower_.find_first_of(" \t\r\n,()[]", start), lower_.size());
  return lower_.substr(start, at_ - start);
}

void Scanner::fail(std::size_t at, std::string const& problem) const {
  constexpr std::size_t reach = 50;
  std::size_t const first = at - std::min(at, reach);
  std::string shown = text_.substr(first, 2 * reach);
  for (char& c : shown) {
    if (c < ' ' || c > '~') c = spaces.find(c) != std::string_view::npos ? ' ' : '?';
  }
  std::string_view const before = first > 0 ? "..." : "";
  throw InputError(fmt::format("{}, column {}: {}\n    {}{}{}\n    {}^", key_, at + 1, problem,
                               before, shown, first + shown.size() < text_.size() ? "..." : "",
                               std::string(before.size() + at - first, ' ')));
}

void Scanner::fail_to_find(std::string_view wanted) {
  std::size_t const at = place();
  for (auto const& [sign, ours] : foreign_signs) {
    if (is_next(sign) && !is_next("==") && !is_next("!=")) {
      fail(at, fmt::format("'{}' is not known; write {}", sign, ours));
    }
  }
  if (next_name() == "gev") fail(at, "numbers are in GeV, and take no unit");
  if (at_end()) fail(at, fmt::format("the text ends where {} is wanted", wanted));
  fail(at, fmt::format("{} is wanted here", wanted));
}

}  // namespace wellspring::physics
