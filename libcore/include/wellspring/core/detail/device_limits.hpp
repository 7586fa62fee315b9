#pragma once

#include <cstddef>

#include "wellspring/core/device.hpp"

namespace wellspring {

/// The most that BlockShape::shared_bytes may be: 64 KiB on Turing, and 227 KiB on Hopper.
std::size_t shared_bytes_limit(Device const& device);

}  // namespace wellspring
