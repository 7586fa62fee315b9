#pragma once

#include <optional>
#include <string>

namespace wellspring {

/// Why this machine's GPU cannot be used, such as a driver that is too old. Nothing if it can, if
/// there is no NVIDIA driver or no GPU, or if this build has no GPU back end.
std::optional<std::string> gpu_fault();

}  // namespace wellspring
