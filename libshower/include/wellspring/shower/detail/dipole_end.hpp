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

  /// What an end needs of a slot.
  struct Parton {
    int slot, flavour;
    double mass2;
  };

  int emitter, spectator;
  physics::DipoleType type;
  int flavour, spectator_flavour;
  ColourLine line;
  /// The incoming parton whose momentum a branching changes; for FF, one that changes nothing.
  Leg leg;
  /// In GeV^2; 0 in a kernel without masses.
  double emitter_mass2, spectator_mass2;

  WS_INLINE DipoleEnd(Record const& record, Parton const& own, Parton const& partner,
                      ColourLine const& its_line)
      : emitter{own.slot},
        spectator{partner.slot},
        type{physics::dipole_type(emitter < 2, spectator < 2)},
        flavour{own.flavour},
        spectator_flavour{partner.flavour},
        line{its_line},
        leg{type == physics::DipoleType::ff ? Leg{0, 0, {1, 1}} : record.legs[leg_slot()]},
        emitter_mass2{own.mass2},
        spectator_mass2{partner.mass2} {}

  /// Of the dipole as it is, which are those of a gluon's emission.
  WS_INLINE physics::DipoleMasses masses() const {
    double const own = in_units(emitter_mass2);
    return {own, own, 0, in_units(spectator_mass2)};
  }
  /// Most masses are 0, and a GPU divides 0 by a slow path.
  WS_INLINE double in_units(double mass2) const { return mass2 == 0 ? 0 : mass2 / line.q2; }

  WS_INLINE bool is_massive() const { return emitter_mass2 + spectator_mass2 > 0; }
  WS_INLINE bool is_gluon() const { return flavour == physics::pdg::gluon; }
  WS_INLINE int leg_flavour() const { return emitter < 2 ? flavour : spectator_flavour; }
  WS_INLINE int leg_slot() const { return emitter < 2 ? emitter : spectator; }
  WS_INLINE Overestimate overestimate() const { return {type, line, leg.eta, leg.log_eta}; }

  template <class Kernels>
  WS_INLINE Channel gluon_emission() const {
    using enum physics::Splitting;
    auto const splitting = is_gluon() ? gluon_emits_gluon : quark_emits_gluon;
    return {splitting, Kernels::bound(type, splitting), leg.bound.same_flavour};
  }

  /// An outgoing quark has none, which shows as a ratio of 0.
  template <class Kernels>
  WS_INLINE Channel flavour_change() const {
    using enum physics::Splitting;
    if (emitter < 2) {
      auto const splitting = is_gluon() ? gluon_from_quark : quark_from_gluon;
      return {splitting, Kernels::bound(type, splitting), leg.bound.other_flavour};
    }
    return {gluon_to_quarks, Kernels::bound(type, gluon_to_quarks),
            is_gluon() ? leg.bound.same_flavour : 0};
  }
};

}  // namespace wellspring::shower
