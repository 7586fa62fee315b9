#pragma once

#include <vector>

#include "common/cuts.hpp"
#include "groups.hpp"

namespace wellspring::processes::generated {

/// Limits that every point of a group keeps if it passes the cuts. They need not be reached.
class Bounds {
 public:
  Bounds(Group const& group, Cuts const& cuts, double sqrt_s);

  double sqrt_s() const { return sqrt_s_; }
  /// 0 unless the set is a single leg, or all outgoing legs but one.
  double least_pt(LegSet set) const;
  /// Whether some leg of the set must have a transverse momentum.
  bool has_pt(LegSet set) const;
  /// Whether a cut on the pseudorapidity keeps some leg of the set off the beams.
  bool has_angle(LegSet set) const;
  double least_mass(LegSet set) const { return least_masses_[set]; }
  double most_mass(LegSet set) const;
  /// Whether a timelike propagator can be on its mass shell, other than at a threshold.
  bool can_reach(Pole const& pole) const {
    return pole.mass > (1 + 1e-12) * least_mass(pole.legs) && pole.mass < most_mass(pole.legs);
  }

 private:
  double own_pt(Leg const& leg) const;
  double pair_mass2(Leg const& a, Leg const& b) const;
  double find_least_mass(LegSet set) const;

  Group const& group_;
  Cuts cuts_;
  double sqrt_s_;
  std::vector<double> least_masses_;
};

}  // namespace wellspring::processes::generated
