#pragma once

#include <string>
#include <vector>

#include "wellspring/hadrons/detail/hadronisation.hpp"

namespace wellspring::test {

inline constexpr physics::Beams lepton_beams{{-11, 11}, {45.6, 45.6}};

/// A massless outgoing line of the collision.
physics::Particle parton(int id, int colour, int anticolour, double px, double py, double pz);

/// Numbered copies of an event with these outgoing lines, and incoming ones that share their sum.
physics::HostEvents copies_of(std::vector<physics::Particle> const& outgoing, std::size_t count,
                              physics::Beams const& beams = lepton_beams);

/// Isolated clusters at rest, with the colour end along +z.
physics::HostEvents clusters_of(int first, int second, double mass, std::size_t count);

physics::HostEvents showered(physics::HostEvents const& events);

struct Hadronised {
  physics::HostEvents events;
  physics::StageReport report;

  /// Of outgoing particles with that number, in the mean over events.
  double yield(int id) const;
};

Hadronised hadronised(physics::HostEvents const& events,
                      hadrons::ClusterSettings const& settings = {},
                      physics::Beams const& beams = lepton_beams);

/// The first thing wrong with the hadrons of the events that have not failed; else empty.
std::string first_fault(physics::HostEvents const& events);

}  // namespace wellspring::test
