#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wellspring::physics {

/// The keys of lhapdf.conf, a set's .info file and a member's header. Getters throw InputError,
/// with the file and the key, for a value of the wrong kind or a missing key that has no fallback.
class PdfMetadata {
 public:
  /// Adds a YAML map, whose keys replace those already there.
  void add(std::string const& yaml, std::string const& source);
  /// Adds a YAML map, but for the keys that are already there.
  void add_defaults(std::string const& yaml, std::string const& source);

  bool has(std::string const& key) const { return entries_.contains(key); }
  /// In lower case.
  std::string word(std::string const& key, std::string_view fallback) const;
  double real(std::string const& key, std::optional<double> fallback = std::nullopt) const;
  int integer(std::string const& key, int fallback, int lowest, int highest) const;
  std::vector<double> reals(std::string const& key) const;

  /// For a PDG id from 1 to 6, under a key such as `MCharm`; LHAPDF's default if it is absent.
  double quark_mass(int id) const;

  /// Throws InputError: "FILE: KEY is VALUE; `wanted`".
  [[noreturn]] void reject(std::string const& key, std::string const& wanted) const;

 private:
  struct Entry {
    std::vector<std::string> values;
    std::string source;
  };

  std::map<std::string, Entry> entries_;
  std::string first_source_;
};

/// `prefix` followed by "Down" to "Top", for a PDG id from 1 to 6.
std::string quark_key(std::string const& prefix, int id);

}  // namespace wellspring::physics
