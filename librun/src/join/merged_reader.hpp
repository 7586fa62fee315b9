#pragma once

#include <memory>
#include <string>
#include <vector>

#include "merge_plan.hpp"

namespace wellspring::run {

struct MergedEvents {
  std::unique_ptr<physics::EventReader> reader;
  /// It lasts as long as the reader.
  MergePlan const* plan;
};

/// Reads several event files as their merge. Throws InputError if they do not belong together.
MergedEvents open_merged(std::vector<std::string> const& paths, MergeMode mode,
                         physics::ReadFor purpose, physics::ReaderOptions const& reading,
                         Options const& options);

/// For a run's input: one file as it is, or several as their merge. Other generators' files are
/// stacked, and so must hold different processes.
std::unique_ptr<physics::EventReader> open_input_files(std::vector<std::string> const& paths,
                                                       physics::ReadFor purpose,
                                                       physics::ReaderOptions const& reading,
                                                       Options const& options);

}  // namespace wellspring::run
