#pragma once

#include <vector>

#include "built_in/model.hpp"
#include "partons.hpp"
#include "table.hpp"

namespace wellspring::processes {

/// The electroweak current of an amplitude, and how it couples to a line of partons.
class ElectroweakCurrent {
 public:
  ElectroweakCurrent(AmplitudeSpec const& spec, Model const& model);

  /// Chiralities of a massless pair, helicities of one with a tau, or polarisations of the boson.
  /// Those that never couple are left out.
  std::vector<int> states() const;
  /// Whether `leaves` also stand for the partons with every chirality flipped: see Leaf::Mirror.
  bool has_mirror() const { return three_charge_ == 0 && !has_taus(); }
  bool has_taus() const { return legs_.kind == Leaf::Kind::tau_current; }
  /// The helicity of a leg in a state, as +1 or -1; 0 if it is no tau.
  int tau_helicity(int state, int leg) const;
  bool is_charged() const { return three_charge_ != 0; }
  double mass() const { return three_charge_ == 0 ? model_.z_mass : model_.w_mass; }
  double width() const { return three_charge_ == 0 ? model_.z_width : model_.w_width; }

  /// The current in each state as it meets a line from an outgoing antifermion to an outgoing
  /// fermion (both given as positive numbers), or nothing if they do not couple. No CKM element is
  /// included. `is_only_line` if the amplitude has no other.
  std::vector<Leaf> leaves(std::vector<int> const& states, int fermion, int antifermion,
                           Chirality chirality, bool is_only_line) const;

 private:
  Leaf leaf(int state, int fermion, Chirality chirality) const;
  double massive_coupling(int fermion, Chirality chirality, Chirality of_lepton) const;

  Model model_;
  bool stable_, has_photon_;
  int three_charge_ = 0;
  int lepton_ = 0;
  Leaf legs_{};
};

}  // namespace wellspring::processes
