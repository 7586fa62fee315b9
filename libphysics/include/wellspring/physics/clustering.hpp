#pragma once

#include <cmath>

#include "wellspring/core/span.hpp"
#include "wellspring/physics/four_vector.hpp"
#include "wellspring/physics/jet_algorithm.hpp"

// Sequential recombination, adding four-momenta, in place in the caller's memory.
//
// Both distances are min(weight_i, weight_j) times a geometrical one. The closest pair is then a
// cluster and its geometrically nearest neighbour (Cacciari and Salam, hep-ph/0512210), so keeping
// those neighbours up to date clusters N particles in N^2 steps.
namespace wellspring::physics {

/// A particle or a jet. The caller sets the momentum; the rest is working space.
struct Cluster {
  FourVector momentum;
  double place[3];
  double neighbour_distance;
  int neighbour;
  /// For detail::RapiditySequence.
  int beside[2], winner;
};

namespace detail {

/// Durham: a cluster's place is its direction, and |n_i - n_j|^2 = 2 (1 - cos), without the
/// cancellation at small angles.
struct DurhamMeasure {
  WS_INLINE double reach() const { return 5; }  // beyond the largest distance, 4

  WS_INLINE void locate(Cluster& c) const {
    double const length = norm3(c.momentum);
    double const inverse = length > 0 ? 1 / length : 0;
    c.place[0] = c.momentum.x * inverse;
    c.place[1] = c.momentum.y * inverse;
    c.place[2] = c.momentum.z * inverse;
  }
  WS_INLINE double weight(Cluster const& c) const { return square(c.momentum.e); }
  WS_INLINE double distance(Cluster const& a, Cluster const& b) const {
    return square(a.place[0] - b.place[0]) + square(a.place[1] - b.place[1]) +
           square(a.place[2] - b.place[2]);
  }
};

/// A cluster's place is its rapidity, its azimuth and its weight.
struct HadronicMeasure {
  JetAlgorithm algorithm;
  double radius;

  WS_INLINE double reach() const { return square(radius); }

  WS_INLINE void locate(Cluster& c) const {
    // The floor keeps a particle along the beam finite, and far from all others.
    constexpr double least_pt2 = 1e-200;
    FourVector const& p = c.momentum;
    double const transverse2 = larger(pt2(p), least_pt2);
    double const mass_squared = larger((p.e + p.z) * (p.e - p.z) - transverse2, 0.0);
    // This form does not cancel at large rapidity, as E - |pz| would.
    double const size = std::log(square(p.e + std::abs(p.z)) / (transverse2 + mass_squared)) / 2;
    c.place[0] = p.z < 0 ? -size : size;
    c.place[1] = azimuth(p);
    c.place[2] = algorithm == JetAlgorithm::anti_kt ? 1 / transverse2
                 : algorithm == JetAlgorithm::kt    ? transverse2
                                                    : 1;
  }
  WS_INLINE double weight(Cluster const& c) const { return c.place[2]; }
  WS_INLINE double distance(Cluster const& a, Cluster const& b) const {
    return square(a.place[0] - b.place[0]) + square(azimuth_distance(a.place[1], b.place[1]));
  }
};

/// The clusters that are still active, at the front of the caller's array.
template <class Measure>
class ClusterSequence {
 public:
  static constexpr int none = -1;

  /// A cluster, its neighbour (or none within reach), and their distance.
  struct Step {
    int cluster, neighbour;
    double distance;
  };

  WS_INLINE ClusterSequence(Span<Cluster> clusters, Measure measure)
      : clusters_{clusters.data()}, size_{static_cast<int>(clusters.size())}, measure_{measure} {
    for (int i = 0; i < size_; ++i) {
      measure_.locate(clusters_[i]);
      introduce(i, i);
    }
  }

  WS_INLINE int size() const { return size_; }

  WS_INLINE Step closest() const {
    Step best{0, clusters_[0].neighbour, infinity};
    for (int i = 0; i < size_; ++i) {
      Cluster const& c = clusters_[i];
      double const distance = measure_.weight(c) * c.neighbour_distance;
      if (distance < best.distance) best = {i, c.neighbour, distance};
    }
    return best;
  }

  /// Merges the step's pair, or drops its cluster if it has no neighbour.
  WS_INLINE void take(Step const& step) {
    int const kept = smaller(step.cluster, step.neighbour);
    int const gone = larger(step.cluster, step.neighbour);
    if (kept != none) {
      clusters_[kept].momentum += clusters_[gone].momentum;
      measure_.locate(clusters_[kept]);
    }
    clusters_[gone] = clusters_[--size_];
    for (int i = 0; i < size_; ++i) {
      int const neighbour = clusters_[i].neighbour;
      if (i == kept || neighbour == none) continue;
      if (neighbour == gone || neighbour == kept) {
        find_neighbour(i);
      } else if (neighbour == size_) {
        clusters_[i].neighbour = gone;
      }
    }
    if (kept != none) introduce(kept, size_);
  }

 private:
  WS_INLINE static void offer(Cluster& c, int neighbour, double distance) {
    if (distance < c.neighbour_distance) {
      c.neighbour_distance = distance;
      c.neighbour = neighbour;
    }
  }

  /// A copy with no neighbour, which stays in registers while the others are scanned.
  WS_INLINE Cluster alone(int i) const {
    double const* const place = clusters_[i].place;
    return {{}, {place[0], place[1], place[2]}, measure_.reach(), none};
  }

  WS_INLINE void store_neighbour(int i, Cluster const& c) {
    clusters_[i].neighbour_distance = c.neighbour_distance;
    clusters_[i].neighbour = c.neighbour;
  }

  WS_INLINE void find_neighbour(int i) {
    Cluster c = alone(i);
    for (int j = 0; j < size_; ++j) {
      if (j != i) offer(c, j, measure_.distance(c, clusters_[j]));
    }
    store_neighbour(i, c);
  }

  /// Finds the neighbour of `i` among the first `count`, and offers it to each of them.
  WS_INLINE void introduce(int i, int count) {
    Cluster c = alone(i);
    for (int j = 0; j < count; ++j) {
      if (j == i) continue;
      double const distance = measure_.distance(c, clusters_[j]);
      offer(c, j, distance);
      offer(clusters_[j], i, distance);
    }
    store_neighbour(i, c);
  }

  Cluster* clusters_;
  int size_;
  Measure measure_;
};

/// The same jets for many particles, in fewer steps.
///
/// The active clusters form a list by rapidity, so that neighbours are sought in a strip, and the
/// closest pair is the winner of a tournament. Its match k, for k from 1 to N - 1, is between 2k
/// and 2k + 1, where N + i stands for cluster i.
class RapiditySequence {
 public:
  WS_INLINE RapiditySequence(Span<Cluster> clusters, HadronicMeasure measure)
      : clusters_{clusters.data()}, size_{static_cast<int>(clusters.size())}, measure_{measure} {}

  /// Returns the number of jets, which are at the front by falling pT. It needs two particles.
  WS_INLINE int run() {
    for (int i = 0; i < size_; ++i) locate(clusters_[i]);
    sort(size_);
    for (int i = 0; i < size_; ++i) {
      clusters_[i].beside[0] = i - 1;
      clusters_[i].beside[1] = i + 1 < size_ ? i + 1 : none;
    }
    for (int i = 0; i < size_; ++i) find_neighbour(i);
    for (int match = size_ - 1; match > 0; --match) play(match);
    for (int left = size_; left > 0; --left) {
      int const first = clusters_[1].winner, second = clusters_[first].neighbour;
      retire(second == none ? first : second);
      if (second != none) merge(first, second);
    }
    int jets = 0;
    for (int i = 0; i < size_; ++i) {
      if (clusters_[i].neighbour != none) continue;
      clusters_[jets].momentum = clusters_[i].momentum;
      double const hardness = pt2(clusters_[i].momentum);
      clusters_[jets++].place[0] = hardness > 0 ? -hardness : 0;
    }
    sort(jets);
    return jets;
  }

 private:
  static constexpr int none = -1;

  /// The list must stay in order even if a momentum is not a number.
  WS_INLINE void locate(Cluster& c) const {
    constexpr double far = 1e5;
    measure_.locate(c);
    if (!(std::abs(c.place[0]) < far)) c.place[0] = far;
  }

  /// Shell's sort of the first `count`, by `place[0]`.
  WS_INLINE void sort(int count) {
    for (int gap = count; gap > 1;) {
      gap = larger(gap * 5 / 11, 1);
      for (int i = gap; i < count; ++i) {
        Cluster const moved = clusters_[i];
        int to = i;
        for (; to >= gap && clusters_[to - gap].place[0] > moved.place[0]; to -= gap) {
          clusters_[to] = clusters_[to - gap];
        }
        clusters_[to] = moved;
      }
    }
  }

  /// An active cluster always beats a retired one.
  WS_INLINE double score(int i) const {
    constexpr double huge = 1e300;
    if (clusters_[i].neighbour_distance == infinity) return infinity;
    double const distance = measure_.weight(clusters_[i]) * clusters_[i].neighbour_distance;
    return distance < huge ? distance : huge;
  }
  WS_INLINE int winner_of(int match) const {
    return match >= size_ ? match - size_ : clusters_[match].winner;
  }
  WS_INLINE void play(int match) {
    int const a = winner_of(2 * match), b = winner_of(2 * match + 1);
    clusters_[match].winner = score(b) < score(a) ? b : a;
  }
  /// After a change to a cluster's score. It ends at a match that another cluster wins again.
  WS_INLINE void replay(int i) {
    for (int match = (size_ + i) / 2; match > 0; match /= 2) {
      int const before = clusters_[match].winner;
      play(match);
      if (before != i && clusters_[match].winner == before) return;
    }
  }

  WS_INLINE void join(int lower, int upper) {
    if (lower != none) clusters_[lower].beside[1] = upper;
    if (upper != none) clusters_[upper].beside[0] = lower;
  }
  WS_INLINE void retire(int i) {
    join(clusters_[i].beside[0], clusters_[i].beside[1]);
    clusters_[i].neighbour_distance = infinity;
    replay(i);
  }

  WS_INLINE void find_neighbour(int i) {
    Cluster const own = clusters_[i];
    double least = measure_.reach();
    int nearest = none;
    for (int side = 0; side < 2; ++side) {
      for (int j = clusters_[i].beside[side]; j != none; j = clusters_[j].beside[side]) {
        if (square(clusters_[j].place[0] - own.place[0]) >= least) break;
        double const distance = measure_.distance(own, clusters_[j]);
        if (distance < least) least = distance, nearest = j;
      }
    }
    clusters_[i].neighbour_distance = least;
    clusters_[i].neighbour = nearest;
  }

  /// Moves a cluster along the list, to its new rapidity.
  WS_INLINE void reorder(int i) {
    double const y = clusters_[i].place[0];
    int lower = clusters_[i].beside[0], upper = clusters_[i].beside[1];
    join(lower, upper);
    while (lower != none && clusters_[lower].place[0] > y) {
      upper = lower;
      lower = clusters_[lower].beside[0];
    }
    while (upper != none && clusters_[upper].place[0] < y) {
      lower = upper;
      upper = clusters_[upper].beside[1];
    }
    join(lower, i);
    join(i, upper);
  }

  WS_INLINE void merge(int kept, int gone) {
    Cluster& sum = clusters_[kept];
    double const y_kept = sum.place[0], y_gone = clusters_[gone].place[0];
    sum.momentum += clusters_[gone].momentum;
    clusters_[gone].neighbour = kept;
    locate(sum);
    reorder(kept);
    find_neighbour(kept);
    replay(kept);
    // All that had one of the two as its neighbour, or now has their sum, lies in this strip.
    double const y = sum.place[0];
    double const half_width =
        1.001 * measure_.radius + larger(std::abs(y_kept - y), std::abs(y_gone - y));
    for (int side = 0; side < 2; ++side) {
      for (int j = sum.beside[side]; j != none; j = clusters_[j].beside[side]) {
        Cluster& other = clusters_[j];
        if (std::abs(other.place[0] - y) > half_width) break;
        if (other.neighbour == kept || other.neighbour == gone) {
          find_neighbour(j);
        } else {
          double const distance = measure_.distance(sum, other);
          if (!(distance < other.neighbour_distance)) continue;
          other.neighbour_distance = distance;
          other.neighbour = kept;
        }
        replay(j);
      }
    }
  }

  Cluster* clusters_;
  int size_;
  HadronicMeasure measure_;
};

WS_NOINLINE int cluster_many(Span<Cluster> clusters, HadronicMeasure measure) {
  return RapiditySequence{clusters, measure}.run();
}

}  // namespace detail

/// Merges by the Durham algorithm (Catani et al., Phys. Lett. B 269 (1991) 432) until `jets`
/// are left, at the front of `clusters`. After each merge it calls `merged(jets_left, kt2)`, with
/// kt2 = 2 min(Ei, Ej)^2 (1 - cos) in GeV^2; successive values need not rise.
template <class Merged>
WS_HOST_DEVICE void cluster_durham(Span<Cluster> clusters, int jets, Merged&& merged) {
  detail::ClusterSequence<detail::DurhamMeasure> sequence{clusters, {}};
  while (sequence.size() > larger(jets, 1)) {
    auto const step = sequence.closest();
    sequence.take(step);
    merged(sequence.size(), step.distance);
  }
}

/// The inclusive jets, by falling pT, with distances in rapidity and azimuth. They are a part of
/// `clusters`.
WS_HOST_DEVICE inline Span<Cluster> cluster_jets(Span<Cluster> clusters, JetAlgorithm algorithm,
                                                 double radius) {
  constexpr std::size_t many = 48;
  if (clusters.size() >= many) {
    return clusters.subspan(0, detail::cluster_many(clusters, {algorithm, radius}));
  }
  detail::ClusterSequence<detail::HadronicMeasure> sequence{clusters, {algorithm, radius}};
  // Each step frees a place, so the jets can grow down from the end of the array.
  std::size_t first_jet = clusters.size();
  while (sequence.size() > 0) {
    auto const step = sequence.closest();
    FourVector const jet = clusters[step.cluster].momentum;
    sequence.take(step);
    if (step.neighbour >= 0) continue;
    std::size_t place = --first_jet;
    for (; place + 1 < clusters.size() && pt2(clusters[place + 1].momentum) > pt2(jet); ++place) {
      clusters[place].momentum = clusters[place + 1].momentum;
    }
    clusters[place].momentum = jet;
  }
  return clusters.subspan(first_jet, clusters.size() - first_jet);
}

WS_INLINE Span<Cluster> cluster_anti_kt(Span<Cluster> clusters, double radius) {
  return cluster_jets(clusters, JetAlgorithm::anti_kt, radius);
}

}  // namespace wellspring::physics
