#include "pdf/metadata.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <array>
#include <cmath>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::physics {
namespace {

/// Numbers stay text here, because yaml-cpp would convert them by the global locale. Their bytes
/// are taken from an allowance, since aliases let a small file repeat a long value without end.
std::vector<std::string> scalars_of(YAML::Node const& node, std::size_t& allowance) {
  std::vector<std::string> values;
  auto const keep = [&](YAML::Node const& item) {
    std::size_t const bytes = item.Scalar().size() + 1;
    if (bytes > allowance) throw YAML::Exception{node.Mark(), "aliases repeat too much text"};
    allowance -= bytes;
    values.push_back(item.Scalar());
  };
  if (node.IsSequence()) {
    for (auto const& item : node) keep(item);
  } else {
    keep(node);
  }
  return values;
}

}  // namespace

void PdfMetadata::add(std::string const& yaml, std::string const& source) {
  if (first_source_.empty()) first_source_ = source;
  try {
    YAML::Node const root = YAML::Load(yaml);
    if (root.IsNull()) return;
    if (!root.IsMap()) throw InputError(source + " does not start with lines of 'Key: value'");
    std::size_t allowance = 4 * yaml.size();
    for (auto const& pair : root) {
      entries_[pair.first.Scalar()] = {scalars_of(pair.second, allowance), source};
    }
  } catch (YAML::Exception const& error) {
    throw InputError(source + ", line " + std::to_string(error.mark.line + 1) +
                     ": not valid YAML: " + excerpt(error.msg));
  }
}

void PdfMetadata::add_defaults(std::string const& yaml, std::string const& source) {
  PdfMetadata defaults;
  defaults.add(yaml, source);
  entries_.merge(defaults.entries_);
}

std::string PdfMetadata::word(std::string const& key, std::string_view fallback) const {
  if (!has(key)) return std::string{fallback};
  auto const& values = entries_.at(key).values;
  if (values.size() != 1) reject(key, "one word is wanted");
  return lower_case(values.front());
}

double PdfMetadata::real(std::string const& key, std::optional<double> fallback) const {
  if (fallback && !has(key)) return *fallback;
  auto const values = reals(key);
  if (values.size() != 1) reject(key, "one number is wanted");
  return values.front();
}

int PdfMetadata::integer(std::string const& key, int fallback, int lowest, int highest) const {
  if (!has(key)) return fallback;
  double const value = real(key);
  if (value != std::floor(value) || value < lowest || value > highest) {
    reject(key, "a whole number from " + std::to_string(lowest) + " to " + std::to_string(highest) +
                    " is wanted");
  }
  return static_cast<int>(value);
}

std::vector<double> PdfMetadata::reals(std::string const& key) const {
  if (!has(key)) reject(key, "this set needs it");
  std::vector<double> numbers;
  for (auto const& text : entries_.at(key).values) {
    auto const number = parse_real(text);
    if (!number) reject(key, fmt::format("'{}' is not a finite number", excerpt(text)));
    numbers.push_back(*number);
  }
  return numbers;
}

double PdfMetadata::quark_mass(int id) const {
  constexpr std::array defaults{0.005, 0.002, 0.1, 1.29, 4.19, 172.9};  // of lhapdf.conf
  return real(quark_key("M", id), defaults.at(id - 1));
}

void PdfMetadata::reject(std::string const& key, std::string const& wanted) const {
  if (!has(key)) throw InputError(first_source_ + ": " + key + " is missing; " + wanted);
  auto const& [values, source] = entries_.at(key);
  std::string const found = values.size() == 1 ? fmt::format("'{}'", excerpt(values.front()))
                                               : "a list of " + std::to_string(values.size());
  throw InputError(source + ": " + key + " is " + found + "; " + wanted);
}

std::string quark_key(std::string const& prefix, int id) {
  constexpr std::array names{"Down", "Up", "Strange", "Charm", "Bottom", "Top"};
  return prefix + names.at(id - 1);
}

}  // namespace wellspring::physics
