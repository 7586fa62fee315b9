#pragma once

#include "wellspring/physics/event_check.hpp"
#include "wellspring/shower/detail/record.hpp"

// The dipole maps need partons on their shells, and exact balance. Events that were written with
// few digits, or with other quark masses, are mended here.
namespace wellspring::shower {

/// Scales the three-momenta of the daughters of `parent` (no_slot: the collision) in their rest
/// frame, so that with their shower masses they add up to `total`. False if they cannot.
WS_HOST_DEVICE inline bool rebalance_daughters(Span<physics::Particle const> lines,
                                               SplitArray<Slot> const& slots, QuarkMasses masses,
                                               int parent, physics::FourVector total) {
  int const size = static_cast<int>(lines.size());
  physics::FourVector sum{};
  int count = 0, last = 0;
  for (int i = 2; i < size; ++i) {
    if (slots[i].parent != parent) continue;
    sum += slots[i].momentum;
    ++count;
    last = i;
  }
  if (count == 1) {
    slots[last].momentum = total;
    return true;
  }
  for (int i = 2; i < size; ++i) {
    if (slots[i].parent != parent) continue;
    slots[i].momentum = boost_to_rest(slots[i].momentum, sum, mass(sum));
  }

  double const total_mass = mass(total);
  double factor = 1;
  double excess = infinity;
  // Newton's method, on a convex function.
  for (int iteration = 0; iteration < 50 && std::abs(excess) > 1e-14 * total_mass; ++iteration) {
    double energy = 0, slope = 0;
    for (int i = 2; i < size; ++i) {
      if (slots[i].parent != parent) continue;
      double const p2 = dot3(slots[i].momentum, slots[i].momentum);
      double const e = std::sqrt(square(factor) * p2 + square(masses.of_line(lines[i])));
      energy += e;
      slope += factor * p2 / e;
    }
    excess = energy - total_mass;
    if (slope != 0) factor -= excess / slope;
  }
  if (!(std::abs(excess) <= 1e-12 * total_mass && factor > 0)) return false;
  for (int i = 2; i < size; ++i) {
    if (slots[i].parent != parent) continue;
    physics::FourVector p = factor * slots[i].momentum;
    p.e = std::sqrt(dot3(p, p) + square(masses.of_line(lines[i])));
    slots[i].momentum = boost_from_rest(p, total, total_mass);
  }
  return true;
}

/// Mends the slots' momenta, from the collision down through the decays. Resonances keep their
/// masses, and the collision its rapidity.
WS_NOINLINE bool rebalance(Span<physics::Particle const> lines, SplitArray<Slot> slots,
                           QuarkMasses masses, bool hadron_beams) {
  int const size = static_cast<int>(lines.size());
  if (hadron_beams) {
    physics::FourVector total = lines[0].momentum + lines[1].momentum;
    total.x = total.y = 0;
    int products = 0;
    double masses_alone = 0, with_momenta = 0;
    for (int i = 2; i < size; ++i) {
      if (slots[i].parent != no_slot) continue;
      ++products;
      double const own = masses.of_line(lines[i]);
      physics::FourVector const p = boost_to_rest(lines[i].momentum, total, mass(total));
      masses_alone += own;
      with_momenta += std::sqrt(dot3(p, p) + square(own));
    }
    if (products == 1) {
      // A single product has no three-momentum to scale.
      total = masses_alone / mass(total) * total;
    } else if (masses_alone >= mass(total)) {
      // As for a soft bottom quark in an H event. The beams then give the energy for the masses.
      total = with_momenta / mass(total) * total;
    }
    for (int i = 0; i < 2; ++i) {
      double const direction = lines[i].momentum.z > 0 ? 1 : -1;
      double const energy = (total.e + direction * total.z) / 2;
      slots[i].momentum = {energy, 0, 0, direction * energy};
    }
  } else {
    for (int i = 0; i < 2; ++i) {
      physics::FourVector& p = slots[i].momentum;
      p.e = std::sqrt(dot3(p, p) + square(lines[i].mass));
    }
  }
  bool has_room =
      rebalance_daughters(lines, slots, masses, no_slot, slots[0].momentum + slots[1].momentum);
  for (int i = 2; i < size; ++i) {
    if (lines[i].status != physics::Status::resonance) continue;
    has_room = has_room && rebalance_daughters(lines, slots, masses, i, slots[i].momentum);
  }
  return has_room;
}

}  // namespace wellspring::shower
