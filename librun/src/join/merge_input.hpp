#pragma once

#include <set>
#include <string>
#include <vector>

#include "sample_record.hpp"
#include "slice.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::run {

/// One file of a merge, of events or of histograms.
struct MergeInput {
  std::string path;
  /// It has a provenance.
  physics::SampleInfo sample;
  Card card;
  std::vector<SamplePart> parts;
  /// One, unless the file is a stack.
  std::set<Slice> slices;
  /// Of another generator's hard events, as far as they are known.
  std::set<physics::FinalState> final_states;

  MergeInput(std::string path, physics::SampleInfo sample);

  /// False for another generator's events, and for a user's own process.
  bool names_its_process() const { return !card.process.lines.empty(); }
};

/// Runs of one process.
using MergeGroup = std::vector<MergeInput const*>;

[[noreturn]] void refuse_merge(MergeInput const& a, MergeInput const& b, std::string const& reason);

/// Such as "cuts.jet_pt is 30 and not set".
std::string difference_of(Setting const& a, Setting const& b);

}  // namespace wellspring::run
