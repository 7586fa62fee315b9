#pragma once

#include "wellspring/physics/massive_dipole.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/shower/detail/overestimate.hpp"
#include "wellspring/shower/detail/record.hpp"

namespace wellspring::shower {

/// An emitter with one of its colour partners as spectator. It has two splittings: one emits a
/// gluon, and the other changes the emitter's flavour.
struct DipoleEnd {
  /// A splitting with the bound on its kernel and that on its PDF ratio.
  struct Channel {
    physics::Splitting splitting;
    physics::KernelBound kernel;
    double ratio;
  };

  int emitter, spectator;
  physics::DipoleType type;
  bool is_gluon;
  /// The slot that keeps the colour line's data.
  Slot const* line;
  /// The incoming parton whose momentum a branching changes; for FF, one that changes nothing.
  Leg leg;

  WS_INLINE DipoleEnd(Record const& record, int slot, int side)
      : DipoleEnd{record, slot, record.slots[slot].partner[side], side} {}

  WS_INLINE DipoleEnd(Record const& record, int slot, int partner, int side)
      : emitter{slot},
        spectator{partner},
        type{physics::dipole_type(emitter < 2, spectator < 2)},
        is_gluon{record.slots[slot].flavour == physics::pdg::gluon},
        line{&record.slots[side == 0 ? emitter : spectator]},
        leg{type == physics::DipoleType::ff ? Leg{0, 0, {1, 1}} : record.legs[leg_slot()]} {}

  /// Of the dipole as it is, which are those of a gluon's emission.
  WS_INLINE physics::DipoleMasses masses(Record const& record, QuarkMasses const& quarks) const {
    double const own = square(record.mass(emitter, quarks)) / line->q2;
    return {own, own, 0, square(record.mass(spectator, quarks)) / line->q2};
  }

  WS_INLINE int leg_slot() const { return emitter < 2 ? emitter : spectator; }
  WS_INLINE Overestimate overestimate() const { return {type, *line, leg.eta, leg.log_eta}; }

  template <class Kernels>
  WS_INLINE Channel gluon_emission() const {
    using enum physics::Splitting;
    auto const splitting = is_gluon ? gluon_emits_gluon : quark_emits_gluon;
    return {splitting, Kernels::bound(type, splitting), leg.bound.same_flavour};
  }

  /// An outgoing quark has none, which shows as a ratio of 0.
  template <class Kernels>
  WS_INLINE Channel flavour_change() const {
    using enum physics::Splitting;
    if (emitter < 2) {
      auto const splitting = is_gluon ? gluon_from_quark : quark_from_gluon;
      return {splitting, Kernels::bound(type, splitting), leg.bound.other_flavour};
    }
    return {gluon_to_quarks, Kernels::bound(type, gluon_to_quarks),
            is_gluon ? leg.bound.same_flavour : 0};
  }
};

}  // namespace wellspring::shower
