#pragma once

#include <cstdint>

#include "wellspring/shower/detail/trial.hpp"
#include "wellspring/shower/recoil.hpp"

namespace wellspring::shower {

/// Gives the emitter, and the parton in slot `emitted`, their flavours and colour lines.
WS_INLINE void connect_emission(Record const& record, Trial const& trial, int emitted) {
  using enum physics::Splitting;
  constexpr int gluon = physics::pdg::gluon;
  Slot& emitter = record.slots[trial.emitter];
  int emitted_flavour = gluon;
  if (trial.splitting == quark_emits_gluon || trial.splitting == gluon_emits_gluon) {
    record.join(emitted, trial.side, emitter.partner[trial.side]);
    record.join(trial.emitter, trial.side, emitted);
  } else if (trial.splitting == quark_from_gluon) {
    emitted_flavour = -emitter.flavour;
    emitter.flavour = gluon;
    record.join(trial.emitter, 1 - trial.side, emitted);
  } else {
    // The gluon's two lines go one to each quark. An outgoing one keeps the spectator's.
    if (trial.splitting == gluon_to_quarks) {
      int const quark = trial.pair_flavour;
      emitted_flavour = trial.side == 0 ? -quark : quark;
      emitter.flavour = static_cast<std::int8_t>(-emitted_flavour);
    } else {
      emitted_flavour = trial.incoming_flavour;
      emitter.flavour = static_cast<std::int8_t>(emitted_flavour);
    }
    int const side = emitted_flavour > 0 ? 0 : 1;
    record.join(emitted, side, emitter.partner[side]);
    emitter.partner[side] = no_slot;
    record.rates[trial.emitter].side[side] = 0;
  }
  record.slots[emitted].flavour = static_cast<std::int8_t>(emitted_flavour);
}

/// Adds the emitted parton to the record, which must have room, and shares out the recoil.
template <class Model>
WS_INLINE void apply_branching(Record& record, QuarkMasses const& masses, Trial const& trial,
                               double phi) {
  Slot& emitter = record.slots[trial.emitter];
  Slot& spectator = record.slots[emitter.partner[trial.side]];
  int const leg = trial.emitter & 1, parent = emitter.parent;
  Dipole const dipole{
      trial.type,
      emitter.momentum,
      spectator.momentum,
      (trial.side == 0 ? emitter : spectator).q2,
      Model::has_masses ? trial.masses : physics::DipoleMasses{},
      has_incoming_emitter(trial.type) ? record.legs[leg].eta : 0,
      has_incoming_emitter(trial.type) ? record.slots[1 - leg].momentum : physics::FourVector{}};
  typename Model::Recoil const recoil{dipole, trial.point, phi};
  physics::BranchedDipole const& after = recoil.after;
  if (recoil.moves_others()) {
    // Each momentum is read a turn early, so that the wait for it overlaps with work.
    physics::FourVector next = record.slots[2].momentum;
    int next_flavour = int{record.slots[2].flavour};
    for (int i = 2; i < record.size; ++i) {
      physics::FourVector const own = next;
      int const flavour = next_flavour;
      Slot const& following = record.slots[smaller(i + 1, record.size - 1)];
      next = following.momentum, next_flavour = int{following.flavour};
      physics::FourVector const moved = recoil.moved(own);
      double const mass2 =
          Model::has_masses && flavour != 0 ? square(record.mass(i, flavour, masses)) : 0;
      record.slots[i].momentum = flavour == 0 ? moved : physics::put_on_shell(moved, mass2);
    }
  }
  emitter.momentum = after.emitter;
  spectator.momentum = after.spectator;

  int const emitted = record.size++;
  Slot& added = record.slots[emitted];
  added.reset(after.emitted, parent, physics::pdg::gluon, true);
  added.dipole = trial.type, added.splitting = trial.splitting;
  record.rates[emitted] = {};
  connect_emission(record, trial, emitted);
}

}  // namespace wellspring::shower
