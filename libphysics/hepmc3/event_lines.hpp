#pragma once

#include <HepMC3/GenEvent.h>

#include <vector>

#include "wellspring/physics/event.hpp"

// From the graph of a HepMC event to the particles of our record.
namespace wellspring::physics::hepmc {

/// The two of status 4; or else the two most energetic that come from nothing. Empty if there are
/// not two such.
std::vector<HepMC3::ConstGenParticlePtr> beams_of(HepMC3::GenEvent const& event);

/// Whether a light parton has a history, other than to go from a beam into the collision.
bool is_showered(HepMC3::GenEvent const& event);

/// Without the remnants that the writer gave the event.
std::vector<Particle> our_lines(HepMC3::GenEvent const& event);

/// What collides, and the final state, with the statuses of the Les Houches accord. An event
/// without beams gets two incoming particles of number 0, which share its momentum.
std::vector<Particle> foreign_lines(HepMC3::GenEvent const& event);

double real_attribute(HepMC3::GenEvent const& event, char const* name, double usual,
                      int particle = 0);

}  // namespace wellspring::physics::hepmc
