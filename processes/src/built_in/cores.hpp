#pragma once

#include <set>
#include <vector>

#include "subprocesses.hpp"

namespace wellspring::processes {

/// One choice of all outgoing particles but the jets.
struct Core {
  /// In the order of a group's legs.
  std::vector<int> ids;
  /// The same, with flavours that do not change the amplitude or the cuts made standard.
  std::vector<int> standard_ids;
  /// Three times the charge that the electroweak current takes from the partons.
  int three_charge = 0;
  /// Of the CKM elements in the decays, and of the colours in a boson's.
  double coupling = 1;
  std::vector<TopDecay> decays = {};
};

/// What a line has besides its jets.
struct Cores {
  Family family;
  std::vector<Core> choices;
  /// The W or Z that the line makes decay; else 0.
  int resonance = 0;
};

/// `names` are the line's outgoing particles but its `jets`. Throws InputError if they are of no
/// family that is built in.
Cores find_cores(ProcessLine const& line, std::vector<Choices> const& names, int jets,
                 Model const& model);

/// Every way to choose one particle from each list, as sorted lists without repeats.
std::set<std::vector<int>> multisets(std::vector<Choices> const& lists);

}  // namespace wellspring::processes
