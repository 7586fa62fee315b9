#pragma once

#include <string>

#include "merge_plan.hpp"

namespace wellspring::run {

/// With the output's name forgotten, `merge -o part_*.h5` would replace the first part. So unless
/// it is forced, a merge replaces only another merge, or a file whose events it has itself.
void require_merge_at(std::string const& path, MergePlan const& plan, Options const& options);

}  // namespace wellspring::run
