#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// The TeX of plots' labels: between dollar signs, Greek letters, symbols, subscripts and
// superscripts. A command that is not known is shown by its name.
namespace wellspring::run {

struct Typeset {
  /// The contents of an SVG <text>, escaped.
  std::string svg;
  /// About how many letters wide it is.
  double width = 0;
};

Typeset typeset(std::string_view text);

/// Makes text that `typeset` shows as it is.
std::string verbatim(std::string_view text);

}  // namespace wellspring::run
