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

/// Tells quickly of most planes that they cannot give the longest sum. Once the hardest particles
/// have their signs, even the best signs for the rest would fall short of a sum that is known.
class PlaneBound {
 public:
  /// It notes each particle's |p| in its `place`, and the k-th hardest in the k-th `neighbour`.
  WS_INLINE explicit PlaneBound(Span<Cluster> particles) : particles_{particles} {
    for (int i = 0; i < static_cast<int>(particles.size()); ++i) {
      double const length = particles[i].place[0] = norm3(particles[i].momentum);
      total_ += length;
      int rank = i;
      for (; rank > 0 && ranked(rank - 1).place[0] < length; --rank) {
        particles[rank].neighbour = particles[rank - 1].neighbour;
      }
      particles[rank].neighbour = i;
    }
    FourVector sum = ranked(0).momentum;
    for (int step = 0; step < 3; ++step) {
      FourVector const axis = sum;
      sum = {};
      for (Cluster const& c : particles) sum += signed_by(dot3(c.momentum, axis), c.momentum);
    }
    known_ = norm3(sum) - 1e-9 * total_;
  }

  WS_INLINE bool excludes(std::size_t i, std::size_t j) const {
    FourVector const normal = cross(particles_[i].momentum, particles_[j].momentum);
    double const flat = 1e4 * flat_angle2 * dot3(normal, normal);
    FourVector sum{};
    // What the particles that have signs must add up to.
    double needed = known_ - total_;
    for (int rank = 0; rank < static_cast<int>(particles_.size()); ++rank) {
      Cluster const& c = ranked(rank);
      double const height = dot3(c.momentum, normal);
      if (&c == &particles_[i] || &c == &particles_[j]) continue;
      if (square(height) <= flat * square(c.place[0])) continue;
      sum += signed_by(height, c.momentum);
      needed += c.place[0];
      if (needed > 0 && dot3(sum, sum) < square(needed)) return true;
    }
    return false;
  }

 private:
  WS_INLINE Cluster const& ranked(int rank) const { return particles_[particles_[rank].neighbour]; }

  Span<Cluster> particles_;
  double total_ = 0, known_ = 0;
};

/// The longest sum of +-p. Its signs are the sides of a plane, and that plane can be turned until
/// it holds two particles (Brandt and Dahmen, Z. Phys. C 1 (1979) 61): N^3 steps at most, not 2^N.
WS_INLINE FourVector longest_signed_sum(Span<Cluster> particles) {
  constexpr std::size_t few = 12;
  bool const is_bounded = particles.size() > few;
  PlaneBound const bound{is_bounded ? particles : particles.subspan(0, 1)};
  FourVector best{};
  for (std::size_t i = 0; i < particles.size(); ++i) {
    for (std::size_t j = i + 1; j < particles.size(); ++j) {
      if (is_bounded && bound.excludes(i, j)) continue;
      FourVector const sum = longest_sum_near_plane(particles, i, j);
      if (dot3(sum, sum) > dot3(best, best)) best = sum;
    }
  }
  return best;
}

/// The same for particles in the plane at right angles to `normal`, where the signs are the sides
/// of a line along one of them: N^2 steps.
WS_INLINE FourVector longest_planar_sum(Span<Cluster const> particles, FourVector const& normal) {
  FourVector best{};
  for (Cluster const& first : particles) {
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
    FourVector const sum = off_line + signed_by(dot3(off_line, on_line), on_line);
    if (dot3(sum, sum) > dot3(best, best)) best = sum;
  }
  return best;
}

}  // namespace detail

/// The exact thrust and its hemispheres, for two or more particles in the frame as given. It
/// leaves their momenta as they are.
WS_HOST_DEVICE inline EventShapes event_shapes(Span<Cluster> particles) {
  FourVector const longest = detail::longest_signed_sum(particles);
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
WS_HOST_DEVICE inline TransverseShapes transverse_shapes(Span<Cluster> particles) {
  FourVector const along = detail::longest_signed_sum(particles);
  double total = 0;
  for (auto& particle : particles) {
    total += norm3(particle.momentum);
    particle.momentum -= dot3(particle.momentum, along) / dot3(along, along) * along;
  }
  FourVector const major = detail::longest_planar_sum(particles, along);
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
