#pragma once

#include <string>
#include <vector>

#include "merge_input.hpp"
#include "wellspring/run/file_tools.hpp"

namespace wellspring::run {

/// Sorts the inputs by process, and each process's by seed and event number. Throws InputError for
/// events that repeat, unlike settings and unlike weights. Adds what is allowed but doubtful to
/// `warnings`.
std::vector<MergeGroup> group_inputs(std::vector<MergeInput> const& inputs, MergeMode mode,
                                     Options const& options, std::vector<std::string>& warnings);

}  // namespace wellspring::run
