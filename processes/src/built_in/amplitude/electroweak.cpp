#include "electroweak.hpp"

#include <algorithm>
#include <cmath>

#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {

namespace pdg = physics::pdg;

ElectroweakCurrent::ElectroweakCurrent(AmplitudeSpec const& spec, Model const& model)
    : model_{model},
      stable_{spec.current_legs.size() == 1},
      has_photon_{!stable_ && spec.resonance == 0} {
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

std::vector<int> ElectroweakCurrent::states() const {
  if (stable_) return {0, 1, 2};
  if (has_taus() && three_charge_ != 0) return {0, three_charge_ > 0 ? 2 : 1};
  if (has_taus()) return {0, 1, 2, 3};
  if (three_charge_ != 0 || pdg::is_neutrino(lepton_)) return {0};
  return {0, 1};
}

Leaf ElectroweakCurrent::leaf(int state, int fermion, Chirality chirality) const {
  Leaf leaf = legs_;
  leaf.state = state;
  if (has_taus()) leaf.massive_right = massive_coupling(fermion, chirality, Chirality::right);
  leaf.massive = massive_coupling(fermion, chirality,
                                  has_taus() || state == 0 ? Chirality::left : Chirality::right);
  if (three_charge_ == 0 && has_photon_) {
    leaf.photon = model_.photon_coupling(fermion) * model_.photon_coupling(lepton_);
  }
  return leaf;
}

std::vector<Leaf> ElectroweakCurrent::leaves(std::vector<int> const& states, int fermion,
                                             int antifermion, Chirality chirality,
                                             bool is_only_line) const {
  if (pdg::three_charge(fermion) - pdg::three_charge(antifermion) + three_charge_ != 0 ||
      (three_charge_ == 0 && fermion != antifermion)) {
    return {};
  }
  Chirality const flipped = chirality == Chirality::left ? Chirality::right : Chirality::left;
  std::vector<Leaf> all;
  for (int const state : states) {
    Leaf& own = all.emplace_back(leaf(state, fermion, chirality));
    if (!has_mirror()) continue;
    if (is_only_line && stable_) {
      own.massive = std::hypot(own.massive, leaf(state, fermion, flipped).massive);
    } else if (is_only_line && states.size() == 2) {
      own.mirror = Leaf::Mirror::both;
      own.massive_right = leaf(1 - state, fermion, flipped).massive;
    } else {
      Leaf& image = all.emplace_back(leaf(state, fermion, flipped));
      image.mirror = Leaf::Mirror::conjugate;
      if (!stable_) image.state = 1 - state;
    }
  }
  auto const couples = [](Leaf const& own) {
    return own.massive != 0 || own.massive_right != 0 || own.photon != 0;
  };
  if (std::ranges::none_of(all, couples)) all.clear();
  return all;
}

}  // namespace wellspring::processes
