#pragma once

#include <string>
#include <vector>

#include "wellspring/physics/sample_info.hpp"
#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

/// Refuses hard events whose shower is known to be wrong, unless the run is forced. Returns the
/// warnings that the showered sample must carry.
std::vector<std::string> check_shower_input(Card const& card, physics::SampleInfo const& input,
                                            Options const& options);

}  // namespace wellspring::run
