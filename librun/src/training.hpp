#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

/// The card with the sampler, the mapping and the count that make a job of `events` shortest, where
/// it leaves them open. A process with few jets is left as it is, so that its events do not depend
/// on the count.
Card trained_for(Card card, std::uint64_t events, Options const& options);

/// A warning, if a grid for `events` would save far more than it costs.
std::optional<std::string> advise_on_grid(Card const& of_grid, std::uint64_t events,
                                          Options const& options);

}  // namespace wellspring::run
