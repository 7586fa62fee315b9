#pragma once

#include <cstdint>

#include "wellspring/core/span.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::physics {

/// The first thing found wrong with an event.
enum class EventFault { none, structure, momentum, mass_shell, charge, colour };

constexpr char const* describe(EventFault fault) {
  constexpr char const* texts[] = {
      "no fault",
      "it needs two incoming lines first, and mothers that come before their daughters",
      "momentum is not conserved",
      "a particle is off its mass shell",
      "charge is not conserved",
      "the colour flow is not valid"};
  return texts[static_cast<int>(fault)];
}

/// The tag of the line that a particle carries as colour (side 0) or anticolour (side 1), once
/// an incoming one is crossed to the final state.
WS_INLINE std::int32_t crossed_tag(Particle const& particle, int side) {
  return (particle.status == Status::incoming) == (side == 0) ? particle.anticolour
                                                              : particle.colour;
}

/// The index of the resonance that decays to a particle; -1 if that comes from the collision.
WS_INLINE int parent_resonance(Particle const& particle) {
  return particle.mother1 > 2 ? particle.mother1 - 1 : -1;
}

/// Two incoming particles, then at least one other. A mother is an incoming one or an earlier
/// resonance, and every resonance has a daughter.
WS_HOST_DEVICE inline bool has_valid_structure(Span<Particle const> event) {
  int const size = static_cast<int>(event.size());
  for (int i = 0; i < size; ++i) {
    Particle const& line = event[i];
    bool const is_later = line.status == Status::outgoing || line.status == Status::resonance;
    if (i < 2 ? line.status != Status::incoming : !is_later) return false;
    if (line.mother1 < 0 || line.mother1 > i || line.mother2 < 0 || line.mother2 > i) return false;
    int const parent = parent_resonance(line);
    if (parent >= 0 && event[parent].status != Status::resonance) return false;
    if (line.status != Status::resonance) continue;
    int daughter = i + 1;
    while (daughter < size && parent_resonance(event[daughter]) != i) ++daughter;
    if (daughter == size) return false;
  }
  return size > 2;
}

/// A quark has a colour, an antiquark an anticolour, a gluon two different ones and anything
/// else none; and each tag joins exactly two ends. Resonances are passed over.
WS_HOST_DEVICE inline bool has_valid_colour_flow(Span<Particle const> event) {
  for (Particle const& line : event) {
    if (line.status == Status::resonance) continue;
    bool const is_gluon = line.id == pdg::gluon;
    bool const is_quark = pdg::is_quark(line.id);
    if ((line.colour != 0) != (is_gluon || (is_quark && line.id > 0))) return false;
    if ((line.anticolour != 0) != (is_gluon || (is_quark && line.id < 0))) return false;
    if (line.colour < 0 || line.anticolour < 0) return false;
    if (is_gluon && line.colour == line.anticolour) return false;
    for (int side = 0; side < 2; ++side) {
      std::int32_t const tag = crossed_tag(line, side);
      if (tag == 0) continue;
      int starts = 0, ends = 0;
      for (Particle const& other : event) {
        if (other.status == Status::resonance) continue;
        starts += crossed_tag(other, 0) == tag ? 1 : 0;
        ends += crossed_tag(other, 1) == tag ? 1 : 0;
      }
      if (starts != 1 || ends != 1) return false;
    }
  }
  return true;
}

/// Whether no component is larger than `limit`, or NaN.
WS_INLINE bool is_within(FourVector const& p, double limit) {
  return std::abs(p.e) <= limit && std::abs(p.x) <= limit && std::abs(p.y) <= limit &&
         std::abs(p.z) <= limit;
}

/// Whether momentum is conserved to `limit`, in GeV, in the collision and in each decay.
WS_HOST_DEVICE inline bool is_balanced(Span<Particle const> event, double limit) {
  int const size = static_cast<int>(event.size());
  for (int source = 1; source < size; ++source) {  // entry 1 stands for the collision
    if (event[source].status == Status::outgoing) continue;
    FourVector balance = event[source].momentum;
    if (source == 1) balance += event[0].momentum;
    for (int i = source + 1; i < size; ++i) {
      if (larger(parent_resonance(event[i]), 1) == source) balance -= event[i].momentum;
    }
    if (!is_within(balance, limit)) return false;
  }
  return true;
}

/// Whether the energy is, to `limit`, what the three-momentum and the stated mass give.
WS_INLINE bool is_on_shell(Particle const& line, double limit) {
  double const energy = std::sqrt(dot3(line.momentum, line.momentum) + square(line.mass));
  return std::abs(line.momentum.e - energy) <= limit;
}

/// In the collision and in each decay.
WS_HOST_DEVICE inline bool conserves_charge(Span<Particle const> event) {
  int const size = static_cast<int>(event.size());
  for (int source = 1; source < size; ++source) {
    if (event[source].status == Status::outgoing) continue;
    int charge = pdg::three_charge(event[source].id);
    if (source == 1) charge += pdg::three_charge(event[0].id);
    for (int i = source + 1; i < size; ++i) {
      if (larger(parent_resonance(event[i]), 1) == source) charge -= pdg::three_charge(event[i].id);
    }
    if (charge != 0) return false;
  }
  return true;
}

/// All the checks above. `tolerance` is a fraction of the incoming energy.
WS_HOST_DEVICE inline EventFault check_event(Span<Particle const> event, double tolerance = 1e-9) {
  if (!has_valid_structure(event)) return EventFault::structure;
  double const limit = tolerance * (event[0].momentum.e + event[1].momentum.e);
  if (!is_balanced(event, limit)) return EventFault::momentum;
  for (Particle const& line : event) {
    if (!is_on_shell(line, limit)) return EventFault::mass_shell;
  }
  if (!conserves_charge(event)) return EventFault::charge;
  return has_valid_colour_flow(event) ? EventFault::none : EventFault::colour;
}

}  // namespace wellspring::physics
