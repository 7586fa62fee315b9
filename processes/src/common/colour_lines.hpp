#pragma once

#include <array>
#include <cstdint>

namespace wellspring::processes {

/// A leg in one flow: its colour and anticolour lines, numbered from 1, and its helicity as +1 or
/// -1. Each is 0 for none.
using ColourLines = std::array<std::int8_t, 3>;

}  // namespace wellspring::processes
