#pragma once

#include <string>
#include <vector>

#include "card/process_names.hpp"
#include "sample_record.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::run {

/// One file of a merge, of events or of histograms.
struct MergeInput {
  std::string path;
  /// It has a provenance.
  physics::SampleInfo sample;
  Card card;
  /// Empty for another generator's events, and for a user's own process.
  std::vector<ProcessNames> lines;
  std::vector<SamplePart> parts;

  MergeInput(std::string path, physics::SampleInfo sample);
};

/// Runs of one process.
using MergeGroup = std::vector<MergeInput const*>;

}  // namespace wellspring::run
