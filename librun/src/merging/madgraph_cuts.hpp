#pragma once

#include <string>

#include "wellspring/physics/sample_info.hpp"

namespace wellspring::run {

/// What the run card in another generator's file says of the events that it lacks. A file without
/// one of MadGraph's lacks none.
struct MadGraphCuts {
  /// The tightest cut on jets, and the lowest merging scale above which it leaves no hole, in GeV.
  std::string jet_cut;
  double reach = 0;
  /// A cut on leptons, tops, bosons or their products, which the shower moves; empty for none.
  std::string decay_cut;
  /// The light quarks in its jets.
  int flavours = 5;

  /// Of a file, or of all files of a stack that has `record`ed them.
  explicit MadGraphCuts(physics::SampleInfo const& foreign);
  MadGraphCuts() = default;

  /// Takes in a file of a stack, whose cuts on jets count only if it has further jets.
  void join(MadGraphCuts const& file, bool has_jets);
  /// A stack keeps only its first file's header.
  void record(physics::SampleInfo& stack) const;
};

}  // namespace wellspring::run
