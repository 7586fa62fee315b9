#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wellspring::physics {

/// A text, and its name for messages.
struct NamedText {
  std::string name;
  std::string text;
};

/// Where the files of a PDF set are.
struct SetFiles {
  std::string name;
  std::string folder;  ///< Empty for the built-in set.
  /// The first lhapdf.conf on the search path; empty if there is none, or for the built-in set.
  std::string configuration;

  /// Throws InputError, with the places searched, if there is no such set.
  static SetFiles find(std::string_view name, std::vector<std::string> const& folders);

  /// The defaults for keys that the set lacks.
  NamedText defaults() const;
  NamedText info() const;
  NamedText member(int index) const;
  /// How many members there are before the first missing file.
  int count_members() const;
};

/// A sentence with the command that installs a set.
std::string how_to_install(std::string_view name);

/// "name" or "name/member" for one of LHAPDF's numbers. Throws InputError if no set has it.
std::string request_of_number(double number, std::vector<std::string> const& folders);

}  // namespace wellspring::physics
