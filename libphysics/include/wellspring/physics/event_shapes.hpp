#pragma once

#include <cmath>

#include "wellspring/physics/clustering.hpp"

namespace wellspring::physics {

/// What lies on one side of the plane at right angles to the thrust axis.
struct Hemisphere {
  int particles = 0;
  double mass = 0;        ///< Over the event's sum of |p|; not squared.
  double broadening = 0;  ///< The sum of |p x axis|, over twice the event's sum of |p|.
};

struct EventShapes {
  double thrust = 0;
  FourVector axis{};  ///< Its spatial part is a unit vector, of either sign.
  Hemisphere along, against;
};

namespace detail {

WS_INLINE FourVector cross(FourVector const& a, FourVector const& b) {
  return {0, a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

WS_INLINE FourVector signed_by(double side, FourVector const& p) { return side < 0 ? -p : p; }

/// Angles whose square is below this count as zero when particles are sorted into sides.
inline constexpr double flat_angle2 = 1e-20;

/// The longest of the sums of +-p whose signs come from planes close to that of particles i and j.
///
/// Tilting the plane moves the particles that lie in it. Those along p_i move together, and so do
/// the others when it turns about p_i; so there are four choices, even in a planar event.
WS_INLINE FourVector longest_sum_near_plane(Span<Cluster const> particles, std::size_t i,
                                            std::size_t j) {
  FourVector const first = particles[i].momentum;
  FourVector const second = particles[j].momentum;
  FourVector const normal = cross(first, second);
  double const flat = flat_angle2 * dot3(normal, normal);
  FourVector off_plane{}, in_plane = second, along_first = first;
  for (std::size_t k = 0; k < particles.size(); ++k) {
    if (k == i || k == j) continue;
    FourVector const p = particles[k].momentum;
    double const height = dot3(p, normal);
    if (square(height) > flat * dot3(p, p)) {
      off_plane += signed_by(height, p);
      continue;
    }
    FourVector const turn = cross(first, p);
    if (dot3(turn, turn) > flat_angle2 * dot3(first, first) * dot3(p, p)) {
      in_plane += signed_by(dot3(turn, normal), p);
    } else {
      along_first += signed_by(dot3(first, p), p);
    }
  }
  FourVector const plus = off_plane + in_plane;
  FourVector const minus = off_plane - in_plane;
  FourVector const a = plus + signed_by(dot3(plus, along_first), along_first);
  FourVector const b = minus + signed_by(dot3(minus, along_first), along_first);
  return dot3(a, a) > dot3(b, b) ? a : b;
}

WS_INLINE FourVector direction_of(FourVector const& p) {
  return 1 / norm3(p) * FourVector{0, p.x, p.y, p.z};
}

template <class Group>
WS_INLINE FourVector vector_from(Group group, int rank, FourVector const& p) {
  return {group.from(rank, p.e), group.from(rank, p.x), group.from(rank, p.y),
          group.from(rank, p.z)};
}

/// The longest of the sums that a group's threads have tried in turn, and of equal ones the first.
struct LongestSum {
  FourVector sum{};
  int trial = 0;

  WS_INLINE void offer(FourVector const& other, int its_trial) {
    if (dot3(other, other) > dot3(sum, sum)) *this = {other, its_trial};
  }
  template <class Group>
  WS_INLINE FourVector of(Group group) const {
    Ranked const own{~to_bits(dot3(sum, sum)), trial}, best = group.least(own);
    return vector_from(group, lowest_bit(group.ballot(own.key == best.key && trial == best.index)),
                       sum);
  }
};

/// The longest sum of +-p. Its signs are the sides of a plane, and that plane can be turned until
/// it holds two particles (Brandt and Dahmen, Z. Phys. C 1 (1979) 61): N^3 steps, not 2^N.
template <class Group = OneThread>
WS_INLINE FourVector search_all_planes(Span<Cluster const> particles, Group group = {}) {
  LongestSum longest;
  std::size_t const size = particles.size();
  for (std::size_t i = 0, j = 1 + group.rank();; j += group.size()) {
    for (; j >= size && i + 2 < size; ++i) j -= size - i - 2;
    if (j >= size) break;
    longest.offer(longest_sum_near_plane(particles, i, j), static_cast<int>(i));
  }
  return longest.of(group);
}

/// Moves to the front the particles whose sides are open, and returns how many they are. The others
/// add up to `settled`, with their signs.
///
/// With L and P the sums of |p| along and across some axis, one at an angle t to it has a sum of at
/// most L cos t + P sin t. So the best lies within t = 2 atan(P / L), and no plane at right angles
/// to that can pass a particle that is further than t from this axis's plane.
WS_INLINE std::size_t settle_sides(Span<Cluster> particles, FourVector& settled) {
  FourVector axis{};
  for (Cluster const& c : particles) {
    if (dot3(c.momentum, c.momentum) > dot3(axis, axis)) axis = c.momentum;
  }
  for (int step = 0; step < 3; ++step) {
    FourVector sum{};
    for (Cluster const& c : particles) sum += signed_by(dot3(c.momentum, axis), c.momentum);
    axis = direction_of(sum);
  }
  double along = 0, across = 0;
  for (Cluster const& c : particles) {
    along += std::abs(dot3(c.momentum, axis));
    across += norm3(cross(c.momentum, axis));
  }
  double const sine = across < along ? 2 * along * across / (square(along) + square(across)) : 1;
  std::size_t open = 0;
  for (Cluster& c : particles) {
    FourVector const p = c.momentum;
    if (std::abs(dot3(p, axis)) > (sine + 1e-9) * norm3(p)) {
      settled += signed_by(dot3(p, axis), p);
    } else {
      c.momentum = particles[open].momentum;
      particles[open++].momentum = p;
    }
  }
  return open;
}

/// Of many particles, those whose sides are settled are searched as one. It may reorder them.
template <class Group>
WS_INLINE FourVector longest_signed_sum(Span<Cluster> particles, Group group) {
  constexpr std::size_t few = 20;
  bool const leads = group.rank() == 0;
  FourVector settled{};
  std::size_t open = particles.size();
  if (open > few) {
    if (leads) open = settle_sides(particles, settled);
    group.sync();
    open = group.from(0, open);
  }
  if (open == 0) return vector_from(group, 0, settled);
  std::size_t const last = smaller(open, particles.size() - 1);
  FourVector const hidden = leads ? particles[last].momentum : FourVector{};
  if (leads && last == open) particles[last].momentum = settled;
  group.sync();
  FourVector const best = search_all_planes(particles.subspan(0, last + 1), group);
  group.sync();
  if (leads) particles[last].momentum = hidden;
  group.sync();
  return best;
}

/// The longest sum for particles in the plane at right angles to `normal`, where the signs are the
/// sides of a line along one of them: N^2 steps.
template <class Group>
WS_INLINE FourVector longest_planar_sum(Span<Cluster const> particles, FourVector const& normal,
                                        Group group) {
  LongestSum longest;
  for (std::size_t i = group.rank(); i < particles.size(); i += group.size()) {
    Cluster const& first = particles[i];
    FourVector const side = cross(normal, first.momentum);
    double const flat = flat_angle2 * dot3(side, side);
    FourVector off_line{}, on_line{};
    for (Cluster const& other : particles) {
      FourVector const p = other.momentum;
      double const height = dot3(p, side);
      if (square(height) > flat * dot3(p, p)) {
        off_line += signed_by(height, p);
      } else {
        on_line += signed_by(dot3(p, first.momentum), p);
      }
    }
    longest.offer(off_line + signed_by(dot3(off_line, on_line), on_line), static_cast<int>(i));
  }
  return longest.of(group);
}

}  // namespace detail

/// The exact thrust and its hemispheres, for two or more particles in the frame as given. It
/// may reorder them. A group of threads shares the search.
template <class Group = OneThread>
WS_HOST_DEVICE EventShapes event_shapes(Span<Cluster> particles, Group group = {}) {
  FourVector const longest = detail::longest_signed_sum(particles, group);
  EventShapes shapes;
  shapes.axis = detail::direction_of(longest);

  double total = 0;
  FourVector along{}, against{};
  auto const add = [&](FourVector const& p, Hemisphere& side, FourVector& sum) {
    ++side.particles;
    side.broadening += norm3(detail::cross(p, shapes.axis));
    sum += p;
  };
  for (auto const& particle : particles) {
    FourVector const p = particle.momentum;
    total += norm3(p);
    if (dot3(p, shapes.axis) > 0) {
      add(p, shapes.along, along);
    } else {
      add(p, shapes.against, against);
    }
  }
  // Rounding must not take a pencil-like event's 1 - thrust below zero.
  shapes.thrust = smaller(norm3(longest) / total, 1.0);
  shapes.along.mass = mass(along) / total;
  shapes.against.mass = mass(against) / total;
  shapes.along.broadening /= 2 * total;
  shapes.against.broadening /= 2 * total;
  return shapes;
}

struct TransverseShapes {
  double major, minor;
  FourVector major_axis, minor_axis;
};

/// Thrust major and minor: the thrust in the plane at right angles to the thrust axis, and along
/// the direction that is left. It projects the particles into that plane.
template <class Group = OneThread>
WS_HOST_DEVICE TransverseShapes transverse_shapes(Span<Cluster> particles, Group group = {}) {
  FourVector const along = detail::longest_signed_sum(particles, group);
  double total = 0;
  for (auto const& particle : particles) total += norm3(particle.momentum);
  group.sync();
  for (std::size_t i = group.rank(); i < particles.size(); i += group.size()) {
    FourVector& p = particles[i].momentum;
    p -= dot3(p, along) / dot3(along, along) * along;
  }
  group.sync();
  FourVector const major = detail::longest_planar_sum(particles, along, group);
  FourVector const normal = detail::cross(along, major);
  double minor = 0;
  for (auto const& particle : particles) minor += std::abs(dot3(particle.momentum, normal));
  return {norm3(major) / total, minor > 0 ? minor / (norm3(normal) * total) : 0,
          detail::direction_of(major), detail::direction_of(normal)};
}

/// The sum of p_i p_j |p|^(power - 2), scaled to a trace of 1, by its invariants.
struct MomentumTensor {
  /// The sum of the products of two eigenvalues, and the product of all three.
  double pairs, determinant;
  /// The elements, before they are scaled.
  double xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;

  /// `power` is 1 or 2.
  WS_HOST_DEVICE MomentumTensor(Span<Cluster const> particles, int power) {
    for (auto const& particle : particles) {
      FourVector const p = particle.momentum;
      double const length = norm3(p);
      FourVector const q = (power == 1 && length > 0 ? 1 / length : 1) * p;
      xx += p.x * q.x, yy += p.y * q.y, zz += p.z * q.z;
      xy += p.x * q.y, xz += p.x * q.z, yz += p.y * q.z;
    }
    double const trace = xx + yy + zz;
    pairs = xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz;
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    pairs = larger(pairs / square(trace), 0.0);
    determinant = larger(determinant / (trace * square(trace)), 0.0);
  }

  /// The largest for `turn` 0 and the smallest for 1, by Viete's solution of the cubic.
  WS_HOST_DEVICE double eigenvalue(int turn) const {
    double const spread = std::sqrt(larger(1 - 3 * pairs, 0.0));
    if (spread == 0) return 1.0 / 3;
    double const cosine = (2 - 9 * pairs + 27 * determinant) / (2 * spread * square(spread));
    double const angle = std::acos(smaller(larger(cosine, -1.0), 1.0));
    double const value = (1 + 2 * spread * std::cos((angle + 2 * pi * turn) / 3)) / 3;
    return smaller(larger(value, 0.0), 1.0);
  }

  /// That eigenvalue's unit vector, which is at right angles to each row of what is left.
  WS_HOST_DEVICE FourVector axis(int turn) const {
    double const value = eigenvalue(turn) * (xx + yy + zz);
    FourVector const x{0, xx - value, xy, xz}, y{0, xy, yy - value, yz}, z{0, xz, yz, zz - value};
    auto const longer = [](FourVector const& a, FourVector const& b) {
      return dot3(a, a) > dot3(b, b) ? a : b;
    };
    return detail::direction_of(
        longer(longer(detail::cross(x, y), detail::cross(y, z)), detail::cross(z, x)));
  }
};

}  // namespace wellspring::physics
