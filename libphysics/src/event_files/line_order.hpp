#pragma once

#include <cstdint>
#include <vector>

#include "wellspring/physics/event.hpp"

namespace wellspring::physics {

inline constexpr auto beam_line = static_cast<Status>(-9),
                      documentation_line = static_cast<Status>(3);

/// Whether the accord (hep-ph/0109068) has this status. Besides those of Status, there are beams
/// (-9), space-like propagators (-2) and resonances for documentation only (3).
constexpr bool is_accord_status(int status) {
  return status == -9 || (status >= -2 && status <= 3 && status != 0);
}

/// Deals with outgoing particles that come straight from a beam, and that the incoming ones
/// therefore do not balance. If those have no colour, the beams become the incoming particles, and
/// the final state stays whole; but a shower needs the partons of a hadron. Otherwise the remnants
/// become lines for documentation, and it returns true.
bool settle_beam_remnants(std::vector<Particle>& lines, bool is_for_shower);

/// Gives the lines the structure of has_valid_structure, and keeps their order where that allows.
/// Lines that are not of a Status go, and so do resonances without daughters. Mothers must be from
/// 0 to the number of lines. `new_places` gets each line's place, from 1, or 0 if it is gone.
///
/// Returns null; or, if it cannot be done, the reason, and then leaves no lines.
char const* put_in_order(std::vector<Particle>& lines, std::vector<std::int16_t>& new_places);

}  // namespace wellspring::physics
