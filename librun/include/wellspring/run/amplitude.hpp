#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

inline constexpr std::size_t max_momenta_bytes = std::size_t{1} << 30;

/// The squared amplitude of a card's single subprocess at each point of a text file. A point is a
/// line with E px py pz of each particle, in the order of the process line. One that does not
/// conserve momentum is refused.
std::vector<double> squared_amplitudes(Card const& card, std::string const& momenta_path,
                                       Options const& options);

}  // namespace wellspring::run
