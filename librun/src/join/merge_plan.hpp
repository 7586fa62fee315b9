#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "merge_input.hpp"
#include "wellspring/bases/result.hpp"
#include "wellspring/run/file_tools.hpp"

namespace wellspring::run {

/// How files become one sample.
///
/// An event's weight times its sample's acceptance has the cross section as its mean. The factors
/// keep that so: they give all runs of a process one mean, and raise it by the share of the merged
/// events that the process has. Parts of one run have the factor 1 exactly.
struct MergePlan {
  struct Run {
    MergeInput const* input;
    /// On all weights.
    double factor = 1;
  };
  struct Process {
    std::vector<Run> runs;
    std::uint64_t events = 0;
    bases::Estimate cross_section;
    /// The merged sample's process lines that come before its own.
    int first_line = 0;
    /// If stages have vetoed the events of all its files.
    std::optional<Survey> survey = {};
  };

  std::vector<Process> processes;
  /// It has the warnings of the inputs, and those about the merge.
  physics::SampleInfo sample;
  /// For parts of one run. Otherwise events are numbered afresh, since numbers key the shower.
  bool keeps_numbers = false;
  /// What other generators' event files say of themselves, and their merge cannot.
  std::vector<std::string> omissions;
};

/// The inputs must outlive the plan. Throws InputError if they do not belong together.
MergePlan plan_merge(std::vector<MergeInput> const& inputs, MergeMode mode, Options const& options);

Summary merge_events(std::vector<std::string> const& paths, Target const& target, MergeMode mode,
                     Options const& options);
Summary merge_histograms(std::vector<std::string> const& paths, Target const& target,
                         MergeMode mode, Options const& options);

}  // namespace wellspring::run
