#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wellspring::processes::generated {

/// A name such as "MASS  +6" as "mass 6".
std::string entry_name(std::string_view text);

/// The lines of an SLHA file that has just these entries.
std::string entries_text(std::map<std::string, double> const& values);

/// An SLHA file (hep-ph/0311123). An entry is judged only when it is asked for, since spectrum
/// programs write much else.
class ParameterCard {
 public:
  explicit ParameterCard(std::string path);

  /// Throws InputError if the entry is missing, is not a number, or has two values.
  double value(std::string const& name) const;
  /// The entry's first value, if that is a number.
  std::optional<double> find(std::string const& name) const;
  bool has(std::string const& name) const { return entries_.contains(name); }
  /// The file in plain ASCII, with these values in place of its own where it has the entry.
  std::string text_with(std::map<std::string, double> const& values) const;

 private:
  struct Entry {
    std::string text;
    int line;
  };

  void add(std::string block, std::string_view rest, int line);

  std::string path_;
  std::vector<std::string> lines_;
  std::multimap<std::string, Entry> entries_;
};

}  // namespace wellspring::processes::generated
