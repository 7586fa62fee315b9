#pragma once

#include <vector>

#include "common/cuts.hpp"
#include "wellspring/physics/detail/expression.hpp"

namespace wellspring::processes {

/// The most particles of each kind that a subprocess has.
struct Multiplicities {
  int jets = 0, leptons = 0, neutrinos = 0, photons = 0;
  /// Stable W and Z bosons, and whatever else there is.
  int bosons = 0, others = 0;
  bool has_massive_lepton = false;
  /// Whether a subprocess has more than jets and one boson, stable or as two leptons.
  bool has_more_than_boson = false;

  void include(FinalState const& state);
};

/// Tightens the short forms to what the conditions demand in any case. They then pass every point
/// that the conditions pass, and tell the phase space and the tests for divergences of them.
void add_implied_cuts(std::vector<physics::Expression> const& conditions,
                      Multiplicities const& most, double sqrt_s, Cuts& cuts);

}  // namespace wellspring::processes
