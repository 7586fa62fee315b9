#pragma once

#include "wellspring/core/device.hpp"

namespace wellspring::test {

/// On a GPU, every later CUDA call of the process fails.
void launch_failing_kernel(Device const& device);

}  // namespace wellspring::test
