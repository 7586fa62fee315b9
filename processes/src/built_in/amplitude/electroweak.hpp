#pragma once

#include <optional>

#include "built_in/model.hpp"
#include "partons.hpp"
#include "table.hpp"

namespace wellspring::processes {

/// The electroweak current of an amplitude, and how it couples to a line of partons.
class ElectroweakCurrent {
 public:
  ElectroweakCurrent(AmplitudeSpec const& spec, Model const& model);

  /// Chiralities of a massless pair, helicities of one with a tau, or polarisations of the boson.
  int state_count() const { return stable_ ? 3 : has_taus() ? 4 : 2; }
  bool has_taus() const { return legs_.kind == Leaf::Kind::tau_current; }
  /// The helicity of a leg in a state, as +1 or -1; 0 if it is no tau.
  int tau_helicity(int state, int leg) const;
  bool is_charged() const { return three_charge_ != 0; }
  double mass() const { return three_charge_ == 0 ? model_.z_mass : model_.w_mass; }
  double width() const { return three_charge_ == 0 ? model_.z_width : model_.w_width; }

  /// The current as it meets a line from an outgoing antifermion to an outgoing fermion (both
  /// given as positive numbers), or nothing if they do not couple. No CKM element is included.
  std::optional<Leaf> leaf(int state, int fermion, int antifermion, Chirality chirality) const;

 private:
  double massive_coupling(int fermion, Chirality chirality, Chirality of_lepton) const;

  Model model_;
  bool stable_;
  int three_charge_ = 0;
  int lepton_ = 0;
  Leaf legs_{};
};

}  // namespace wellspring::processes
