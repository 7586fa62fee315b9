#pragma once

#include <vector>

#include "wellspring/core/detail/runtime_module.hpp"

namespace wellspring::bases::detail {

/// The text of source_function.hpp, runtime_entry.hpp and all that they include of ours.
std::vector<SourceFile> kernel_headers();

}  // namespace wellspring::bases::detail
