#pragma once

#include <string>

#include "common/cuts.hpp"
#include "subprocesses.hpp"

namespace wellspring::processes {

/// Whether the boson can have a transverse momentum.
inline bool recoils(SubprocessGroup const& group, Order order) {
  return group.jets > 0 || order == Order::nlo;
}

/// In deep inelastic scattering, the lowest Q^2 that the cuts allow.
double min_q2(Cuts const& cuts, SubprocessGroup const& group);

/// Throws InputError, naming the cut that is needed, if the group's cross section diverges.
void require_finite(Cuts const& cuts, SubprocessGroup const& group, Order order,
                    std::string const& line, double sqrt_s);

}  // namespace wellspring::processes
