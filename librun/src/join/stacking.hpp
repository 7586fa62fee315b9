#pragma once

#include <string>
#include <vector>

#include "merge_input.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

/// Refuses processes whose sum would count events twice. Returns whether some of them are slices of
/// one process.
bool require_no_overlap(std::vector<MergeGroup> const& groups, Options const& options,
                        std::vector<std::string>& warnings);

}  // namespace wellspring::run
