#pragma once

#include <vector>

#include "wellspring/core/detail/toml.hpp"

namespace wellspring::run {

/// Brings the card of an older release's file up to date: a key that it lacks gets the value that
/// gives its old physics. A new card is left as it is.
std::vector<Entry> migrated(std::vector<Entry> entries);

}  // namespace wellspring::run
