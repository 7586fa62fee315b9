#pragma once

#include <vector>

namespace wellspring::processes {

/// One tree-level amplitude: partons that couple once to an electroweak current.
struct AmplitudeSpec {
  static constexpr int max_partons = 7;

  /// PDG numbers of all particles, in the order of their momenta; the first two come in.
  std::vector<int> ids;
  /// Which of them make the current: a lepton pair, or one stable W or Z. The rest are the
  /// "partons"; in e+ e- > mu+ mu- they are the muons.
  std::vector<int> current_legs;
  /// Drops the gluon's 1/N part, and gives the square of each colour flow's amplitude.
  bool leading_colour = false;
  /// A gluon whose polarisation is replaced by its momentum, to test gauge invariance.
  int longitudinal_leg = -1;
};

}  // namespace wellspring::processes
