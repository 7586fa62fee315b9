#pragma once

#include <string>
#include <vector>

#include "built_in/amplitude/spec.hpp"
#include "model.hpp"
#include "process_line.hpp"

namespace wellspring::processes {

/// One choice of every flavour, and of which parton comes from which beam.
struct Subprocess {
  /// In the order of the group's legs.
  std::vector<int> ids;
  /// Whether leg 0 comes from beam 2.
  bool swapped = false;
  /// The square of its CKM element, or 1.
  double coupling = 1;
};

/// Subprocesses that share one squared amplitude. Its legs are the two incoming particles, the
/// jets, and then the colourless particles: a stable boson, or leptons with a charged one first.
struct SubprocessGroup {
  AmplitudeSpec amplitude;
  /// Which process line, from 0.
  int line = 0;
  int jets = 0;
  /// Those that are not swapped come first.
  std::vector<Subprocess> members;

  int colourless() const { return static_cast<int>(amplitude.ids.size()) - 2 - jets; }
};

/// As a process line, with beam 1 first.
std::string subprocess_name(Subprocess const& subprocess, int jets);

/// The product of n! over each n identical outgoing particles.
int symmetry_factor(std::vector<int> const& ids);

/// All subprocesses of a line. There are none if the CKM matrix forbids them all; a line that no
/// CKM matrix would allow is an InputError.
std::vector<SubprocessGroup> group_subprocesses(ProcessLine const& line, int line_index,
                                                Model const& model);

}  // namespace wellspring::processes
