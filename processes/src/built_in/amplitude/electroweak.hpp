#pragma once

#include <optional>

#include "built_in/model.hpp"
#include "spec.hpp"
#include "table.hpp"

namespace wellspring::processes {

/// A leg's PDG number as if it were outgoing.
int outgoing_id(AmplitudeSpec const& spec, int leg);

/// The electroweak current of an amplitude, and how it couples to a line of partons.
class ElectroweakCurrent {
 public:
  ElectroweakCurrent(AmplitudeSpec const& spec, Model const& model);

  /// Chiralities of the lepton pair, or polarisations of the stable boson.
  int state_count() const { return stable_ ? 3 : 2; }
  bool is_charged() const { return three_charge_ != 0; }
  double mass() const { return three_charge_ == 0 ? model_.z_mass : model_.w_mass; }
  double width() const { return three_charge_ == 0 ? model_.z_width : model_.w_width; }

  /// The current as it meets a line from an outgoing antifermion to an outgoing fermion (both
  /// given as positive numbers), or nothing if they do not couple. No CKM element is included.
  std::optional<Leaf> leaf(int state, int fermion, int antifermion, Chirality chirality) const;

 private:
  Model model_;
  bool stable_;
  int three_charge_ = 0;
  int lepton_ = 0;
  Leaf legs_{};
};

}  // namespace wellspring::processes
