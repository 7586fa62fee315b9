#pragma once

#include <cmath>

#include "wellspring/core/span.hpp"
#include "wellspring/physics/four_vector.hpp"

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
};

/// The longitudinally invariant algorithms (Cacciari, Salam and Soyez, arXiv:0802.1189), whose
/// weights are 1 / pT^2, pT^2 and 1.
enum class JetAlgorithm { anti_kt, kt, cambridge_aachen };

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
