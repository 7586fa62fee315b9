#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wellspring::run {

/// The names in a process line, whether or not it can be computed, in lower case. The outgoing
/// ones are sorted, so that two spellings of one process are equal.
struct ProcessNames {
  /// Before any decay.
  std::vector<std::string> incoming, outgoing;
  /// By a particle's name, the products of each of its decays. "t > b e+ ve" counts as the W's.
  std::map<std::string, std::vector<std::vector<std::string>>> decays;

  explicit ProcessNames(std::string_view line);
  auto operator<=>(ProcessNames const&) const = default;
};

bool names_parton(std::string const& name);
bool names_charged_lepton(std::string const& name);

/// Whether some subprocess belongs to both lines.
bool overlap(ProcessNames const& a, ProcessNames const& b);

/// Whether one line has a W or Z where the other has leptons that it may decay to, and the rest
/// overlap, as in "p p > w+ j" and "p p > e+ ve j". Their sum would count that decay twice.
bool overlap_by_decay(ProcessNames const& a, ProcessNames const& b);

/// Whether the lines have the same colourless particles, or a boson and its leptons, and unlike
/// numbers of partons.
bool differ_in_jets_alone(ProcessNames a, ProcessNames b);

}  // namespace wellspring::run
