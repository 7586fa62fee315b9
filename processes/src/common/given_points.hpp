#pragma once

#include <cstddef>
#include <vector>

#include "wellspring/processes/hard_point.hpp"
#include "wellspring/processes/settings.hpp"

// The points at which a user asks for squared amplitudes. Faults in them are InputErrors.
namespace wellspring::processes {

std::size_t point_count(std::vector<physics::FourVector> const& momenta, std::size_t legs);

/// Checks the points, and puts them in the order of a group's legs. For each of those, `places`
/// has its place in a given point.
std::vector<physics::FourVector> ordered_points(std::vector<physics::FourVector> const& momenta,
                                                std::vector<std::size_t> const& places,
                                                std::vector<double> const& masses);

/// The card's fixed alpha_s, or its PDF set's at the renormalisation scale, at each ordered point.
/// `ids` are the PDG numbers of its legs.
std::vector<double> strong_couplings(ProcessSettings const& settings, FinalState const& state,
                                     std::vector<int> const& ids,
                                     std::vector<physics::FourVector> const& momenta);

void refuse_poles(std::vector<double> const& squares);

}  // namespace wellspring::processes
