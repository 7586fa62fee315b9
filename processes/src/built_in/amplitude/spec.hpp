#pragma once

#include <vector>

namespace wellspring::processes {

/// The legs that a top or an antitop decays to.
struct TopDecay {
  int id;
  int bottom;
  /// The W's charged lepton or down-type quark, which follows the top's spin; or a stable W.
  int analyser;
  /// The W's other product; -1 if the W is stable.
  int partner = -1;

  unsigned w_products() const { return 1U << analyser | (partner < 0 ? 0 : 1U << partner); }
  unsigned products() const { return 1U << bottom | w_products(); }
};

/// One tree-level amplitude: of QCD alone, or of partons that couple once to an electroweak
/// current.
struct AmplitudeSpec {
  static constexpr int max_partons = 8;

  /// PDG numbers of all particles, in the order of their momenta; the first two come in.
  std::vector<int> ids;
  /// Which of them make the current: a lepton pair, one stable W or Z, or none. The rest are the
  /// "partons"; in e+ e- > mu+ mu- they are the muons.
  std::vector<int> current_legs;
  /// Drops the gluon's 1/N part, and gives the square of each colour flow's amplitude. With taus,
  /// each of their helicities counts as a flow of its own.
  bool leading_colour = false;
  /// A gluon whose polarisation is replaced by its momentum, to test gauge invariance.
  int longitudinal_leg = -1;
  /// The products of each count as one parton.
  std::vector<TopDecay> decays = {};
  /// The W or Z whose decay the current is, or 0. There is then no photon, and the current's legs
  /// may be quarks, whose colours are not summed.
  int resonance = 0;
};

}  // namespace wellspring::processes
