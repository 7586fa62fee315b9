#include "quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::apps {
namespace {

std::optional<double> with_unit(std::string_view text, std::map<std::string, double> const& units) {
  std::string const lower = lower_case(trimmed(text));
  std::size_t const unit_start = lower.find_last_of("0123456789.") + 1;
  auto const number = parse_real(lower.substr(0, unit_start));
  auto const unit = units.find(std::string{trimmed(lower.substr(unit_start))});
  if (!number || *number < 0 || unit == units.end()) return std::nullopt;
  return *number * unit->second;
}

/// Two fields would be minutes and seconds to Slurm, and hours and minutes to LSF.
std::optional<double> from_clock(std::string_view text) {
  constexpr std::pair<char, double> fields[] = {{'-', 86400}, {':', 3600}, {':', 60}, {'\0', 1}};
  double seconds = 0;
  for (auto const& [separator, unit] : fields) {
    std::size_t const end = separator == '\0' ? text.size() : text.find(separator);
    if (end == text.npos && separator == '-') continue;
    auto const number = end == text.npos ? std::nullopt : parse_real(text.substr(0, end));
    if (!number || *number < 0) return std::nullopt;
    seconds += *number * unit;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return seconds;
}

}  // namespace

double parse_seconds(std::string const& option, std::string_view text) {
  constexpr double most = 1e9;
  auto const seconds =
      text.find(':') != text.npos
          ? from_clock(trimmed(text))
          : with_unit(text, {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
  if (!seconds || *seconds > most) {
    throw InputError(fmt::format("{} is '{}'; it must be a time such as 90s, 30m, 2h or 01:30:00",
                                 option, excerpt(text)));
  }
  return *seconds;
}

std::size_t parse_bytes(std::string const& option, std::string_view text) {
  std::map<std::string, double> units{{"", 1}, {"b", 1}};
  double binary = 1, decimal = 1;
  for (std::string const prefix : {"k", "m", "g", "t"}) {
    units[prefix] = units[prefix + "ib"] = binary *= 1024;
    units[prefix + "b"] = decimal *= 1000;
  }
  constexpr double least = 1e6, most = 1e18;
  auto const bytes = with_unit(text, units);
  if (!bytes || *bytes < least || *bytes > most) {
    throw InputError(
        fmt::format("{} is '{}'; it must be a size of 1MB or more, such as 500M or 2GiB", option,
                    excerpt(text)));
  }
  return static_cast<std::size_t>(*bytes);
}

}  // namespace wellspring::apps
