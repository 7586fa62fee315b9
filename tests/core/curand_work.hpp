#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wellspring/core/device.hpp"
#include "wellspring/core/random.hpp"

namespace wellspring::test {

/// The block that cuRAND's Philox gives for each counter. Nothing in a build without CUDA.
std::optional<std::vector<RandomBits>> curand_blocks(Device const& device,
                                                     std::vector<RandomBits> const& counters,
                                                     std::uint64_t key);

}  // namespace wellspring::test
