#pragma once

#include <string>
#include <vector>

#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

enum class Chirality { left, right };

/// The electroweak parameters at tree level, with the derived ones worked out.
struct Model {
  /// Throws InputError for a value that makes no sense.
  explicit Model(ModelSettings const& given);

  double alpha;
  double z_mass, z_width, w_mass, w_width;
  bool running_widths;
  /// Sets the strength of the W's and Z's couplings: g = e / sin(theta_W).
  double sin2_theta_w;
  /// Sets the ratio of the Z's vector and axial couplings.
  double sin2_theta_effective;
  CkmMatrix ckm;
  double top_mass, top_width, tau_mass;
  /// As in MadGraph's standalone amplitudes, every propagator then has its width, even a spacelike
  /// one or a stable top's; and the tops' decays are not normalised to branching ratios.
  bool follows_madgraph;
  Arithmetic arithmetic;

  double mass_of(int id) const;

  // A fermion's couplings to the bosons, the charge e included.
  double photon_coupling(int fermion) const;
  double z_coupling(int fermion, Chirality chirality) const;
  double w_coupling() const;
  double ckm_element(int up_quark, int down_quark) const;
};

/// Of inputs that are given and not used.
std::vector<std::string> model_warnings(ModelSettings const& given);

}  // namespace wellspring::processes
