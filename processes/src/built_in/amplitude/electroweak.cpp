#include "electroweak.hpp"

#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {

namespace pdg = physics::pdg;

ElectroweakCurrent::ElectroweakCurrent(AmplitudeSpec const& spec, Model const& model)
    : model_{model}, stable_{spec.current_legs.size() == 1} {
  legs_.kind = stable_ ? Leaf::Kind::stable_boson : Leaf::Kind::lepton_current;
  for (int const leg : spec.current_legs) {
    int const id = outgoing_id(spec, leg);
    three_charge_ += pdg::three_charge(id);
    if (pdg::magnitude(id) == pdg::tau) {
      legs_.kind = Leaf::Kind::tau_current;
      legs_.mask |= 1U << leg;
    }
    if (stable_ || id > 0) {
      legs_.leg = leg;
      lepton_ = id;
    } else {
      legs_.other_leg = leg;
    }
  }
}

int ElectroweakCurrent::tau_helicity(int state, int leg) const {
  if ((legs_.mask >> leg & 1) == 0) return 0;
  return (leg == legs_.leg ? (state & 1) != 0 : (state & 2) == 0) ? 1 : -1;
}

double ElectroweakCurrent::massive_coupling(int fermion, Chirality chirality,
                                            Chirality of_lepton) const {
  if (three_charge_ == 0) {
    return model_.z_coupling(fermion, chirality) *
           (stable_ ? 1 : model_.z_coupling(lepton_, of_lepton));
  }
  if (chirality == Chirality::right || (!stable_ && of_lepton == Chirality::right)) return 0;
  return model_.w_coupling() * (stable_ ? 1 : model_.w_coupling());
}

std::optional<Leaf> ElectroweakCurrent::leaf(int state, int fermion, int antifermion,
                                             Chirality chirality) const {
  if (pdg::three_charge(fermion) - pdg::three_charge(antifermion) + three_charge_ != 0 ||
      (three_charge_ == 0 && fermion != antifermion)) {
    return std::nullopt;
  }
  Leaf leaf = legs_;
  leaf.state = state;
  if (has_taus()) {
    int const neutrino_bit = three_charge_ > 0 ? 1 : three_charge_ < 0 ? 2 : 0;
    if ((state & neutrino_bit) != 0) return std::nullopt;
    leaf.massive_right = massive_coupling(fermion, chirality, Chirality::right);
  }
  leaf.massive = massive_coupling(fermion, chirality,
                                  has_taus() || state == 0 ? Chirality::left : Chirality::right);
  if (three_charge_ == 0 && !stable_) {
    leaf.photon = model_.photon_coupling(fermion) * model_.photon_coupling(lepton_);
  }
  if (leaf.massive == 0 && leaf.photon == 0) return std::nullopt;
  return leaf;
}

}  // namespace wellspring::processes
