#pragma once

#include <cstdint>

#include "spectrum.hpp"

namespace wellspring::processes::generated {

inline constexpr int max_nodes = 2 * (max_generated_legs - 2) - 1;

/// A system of outgoing legs: a single one, or two smaller systems.
struct Node {
  /// Of its mass.
  double least = 0, most = 0;
  Spectrum spectrum;
  /// Of -t, where it splits by an exchange: the propagator between its parts, of which the second
  /// lies towards the second beam.
  double least_transfer = 0;
  Spectrum transfer;
  bool has_exchange = false;
  /// Its parts are this node and the next; 0 for a single leg.
  std::uint8_t first_part = 0;
  std::uint8_t parent = 0;
  /// Of a single one.
  std::uint8_t leg = 0;
};

/// A channel: phase space as two-body steps along a diagram's propagators (E. Byckling and
/// K. Kajantie, Nucl. Phys. B9 (1969) 568). Every tree reaches every point that passes the cuts.
struct Tree {
  /// Each comes before its parts. Node 0 is the whole final state.
  Node nodes[max_nodes];
  int node_count = 0;
  /// The nodes whose masses are free, in the order in which they are drawn.
  std::uint8_t draws[max_generated_legs - 3] = {};
  int draw_count = 0;
  /// Whether the beams have changed roles.
  bool is_flipped = false;
  std::uint32_t group = 0;
  std::uint32_t component = 0;
  /// Of its component's points.
  double share = 1;

  /// Fills the masses of all nodes. `choose(node, low, high)` gives a free one within the range
  /// that the earlier ones leave. False if they leave none.
  template <class Choose>
  WS_INLINE bool find_masses(double* masses, Choose& choose) const {
    unsigned is_open = 0;
    for (int i = 0; i < draw_count; ++i) is_open |= 1U << draws[i];
    for (int i = 0; i < node_count; ++i) masses[i] = nodes[i].least;
    for (int draw = 0; draw < draw_count; ++draw) {
      for (int i = node_count - 1; i >= 0; --i) {
        if ((is_open >> i & 1) == 0) continue;
        int const part = nodes[i].first_part;
        masses[i] = larger(nodes[i].least, masses[part] + masses[part + 1]);
      }
      int const at = draws[draw];
      double high = nodes[at].most;
      double others = 0;
      for (int i = at; i > 0 && (is_open >> i & 1) != 0;) {
        others += masses[i % 2 == 1 ? i + 1 : i - 1];
        i = nodes[i].parent;
        high = smaller(high, ((is_open >> i & 1) != 0 ? nodes[i].most : masses[i]) - others);
      }
      if (!(high > masses[at])) return false;
      masses[at] = choose(at, square(masses[at]), square(high));
      is_open &= ~(1U << at);
    }
    return true;
  }
};

/// A system that splits in two, in its rest frame.
struct Split {
  double mass, second_mass;
  /// 0 at and below the threshold.
  double momentum;
  double first_energy, second_energy;

  WS_INLINE Split(double whole, double first, double second) : mass{whole}, second_mass{second} {
    double const above = (whole - first - second) * (whole + first + second);
    double const apart = (whole - first + second) * (whole + first - second);
    momentum = above > 0 ? std::sqrt(above * apart) / (2 * whole) : 0;
    first_energy = std::sqrt(square(momentum) + square(first));
    second_energy = std::sqrt(square(momentum) + square(second));
  }
};

/// The range of -t = -(beam - second part)^2 in a split. `before` is -t of the exchange before it.
struct TransferRange {
  /// 2 mass E, with the beam's energy E.
  double flux;
  double forward, backward;

  WS_INLINE TransferRange(Split const& split, double before) : flux{square(split.mass) + before} {
    double const plus = split.second_energy + split.momentum;
    forward = larger(square(split.second_mass) * (flux / (split.mass * plus) - 1), 0.0);
    backward = forward + 2 * flux * split.momentum / split.mass;
  }
};

}  // namespace wellspring::processes::generated
