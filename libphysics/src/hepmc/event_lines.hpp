#pragma once

#include <array>
#include <optional>
#include <vector>

#include "record.hpp"

// From the graph of a HepMC event to the particles of our record.
namespace wellspring::physics::hepmc {

/// The two entries of status 4; or else the two most energetic that come from nothing.
std::optional<std::array<int, 2>> beams_of(Record const& event);

/// Whether a light parton has a history, other than to go from a beam into the collision; or any
/// particle but a beam has a later copy of itself, as after a recoil.
bool is_showered(Record const& event);

/// Without the remnants that the writer gave the event.
void our_lines(Record const& event, std::vector<Particle>& lines);

/// What collides, and the final state, with the statuses of the Les Houches accord. An event
/// without beams gets two incoming particles of number 0, which share its momentum.
void foreign_lines(Record const& event, std::vector<Particle>& lines);

}  // namespace wellspring::physics::hepmc
