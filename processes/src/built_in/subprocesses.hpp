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
  /// The product of its squared CKM elements, or 1.
  double coupling = 1;
};

enum class Family {
  boson,         ///< A W or Z from two partons, stable or as leptons.
  annihilation,  ///< Of e+ e-.
  jets,
  tops,
  dis,
};

/// Subprocesses that share one squared amplitude. Its legs are the two incoming particles, the
/// jets, the colourless particles with the charged leptons first, and then the tops or the quarks
/// that they decay to. The quarks of a W or Z that is no top's count as colourless.
struct SubprocessGroup {
  AmplitudeSpec amplitude;
  Family family;
  /// Which process line, from 0.
  int line = 0;
  int jets = 0;
  /// Those that are not swapped come first.
  std::vector<Subprocess> members;

  int colourless() const;
  /// The product of n! over each n identical jets.
  int symmetry_factor() const;
};

/// As a process line, with beam 1 first.
std::string subprocess_name(Subprocess const& subprocess, SubprocessGroup const& group);

/// All subprocesses of a line. There are none if the CKM matrix forbids them all; a line that no
/// CKM matrix would allow is an InputError.
std::vector<SubprocessGroup> group_subprocesses(ProcessLine const& line, int line_index,
                                                Model const& model);

}  // namespace wellspring::processes
