#include "electroweak.hpp"

#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {

namespace pdg = physics::pdg;

int outgoing_id(AmplitudeSpec const& spec, int leg) {
  return leg < 2 ? pdg::antiparticle(spec.ids[leg]) : spec.ids[leg];
}

ElectroweakCurrent::ElectroweakCurrent(AmplitudeSpec const& spec, Model const& model)
    : model_{model}, stable_{spec.current_legs.size() == 1} {
  legs_.kind = stable_ ? Leaf::Kind::stable_boson : Leaf::Kind::lepton_current;
  for (int const leg : spec.current_legs) {
    int const id = outgoing_id(spec, leg);
    three_charge_ += pdg::three_charge(id);
    if (stable_ || id > 0) {
      legs_.leg = leg;
      lepton_ = id;
    } else {
      legs_.other_leg = leg;
    }
  }
}

std::optional<Leaf> ElectroweakCurrent::leaf(int state, int fermion, int antifermion,
                                             Chirality chirality) const {
  if (pdg::three_charge(fermion) - pdg::three_charge(antifermion) + three_charge_ != 0) {
    return std::nullopt;
  }
  Leaf leaf = legs_;
  leaf.state = state;
  Chirality const lepton_chirality = state == 0 ? Chirality::left : Chirality::right;
  if (three_charge_ != 0) {
    if (chirality == Chirality::left && (stable_ || lepton_chirality == Chirality::left)) {
      leaf.massive = model_.w_coupling() * (stable_ ? 1 : model_.w_coupling());
    }
  } else if (fermion == antifermion) {
    leaf.massive = model_.z_coupling(fermion, chirality);
    if (!stable_) {
      leaf.massive *= model_.z_coupling(lepton_, lepton_chirality);
      leaf.photon = model_.photon_coupling(fermion) * model_.photon_coupling(lepton_);
    }
  }
  if (leaf.massive == 0 && leaf.photon == 0) return std::nullopt;
  return leaf;
}

}  // namespace wellspring::processes
