#pragma once

#include <cmath>

#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/lane_group.hpp"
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
  /// For detail::LazySequence.
  int origin;
  double spare;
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

/// A LazySequence keeps these for each chunk of its sites: the range of `place[0]`, and the least
/// score with its site.
enum ChunkField { lowest_place, highest_place, least_score, least_site, chunk_fields };

/// The tables of a LazySequence in the clusters themselves, for one thread and HadronicMeasure.
struct SitesInClusters {
  Cluster* clusters;

  WS_INLINE double& place(int site, int k) const { return clusters[site].place[k]; }
  WS_INLINE double& weight(int site) const { return clusters[site].place[2]; }
  WS_INLINE double& score(int site) const { return clusters[site].neighbour_distance; }
  WS_INLINE int& neighbour(int site) const { return clusters[site].neighbour; }
  WS_INLINE int& origin(int site) const { return clusters[site].origin; }
  WS_INLINE double& of_chunk(int chunk, ChunkField field) const {
    return clusters[chunk * chunk_fields + field].spare;
  }
};

/// The same with an array a field, from which a warp reads whole cache lines.
struct SiteColumns {
  static constexpr int reals_a_site = 6, integers_a_site = 2;

  double* reals = nullptr;
  int* integers = nullptr;
  /// At least `chunk_fields`.
  int capacity = 0;

  WS_INLINE double& place(int site, int k) const { return reals[k * capacity + site]; }
  WS_INLINE double& weight(int site) const { return reals[3 * capacity + site]; }
  WS_INLINE double& score(int site) const { return reals[4 * capacity + site]; }
  WS_INLINE int& neighbour(int site) const { return integers[site]; }
  WS_INLINE int& origin(int site) const { return integers[capacity + site]; }
  WS_INLINE double& of_chunk(int chunk, ChunkField field) const {
    return reals[5 * capacity + chunk * chunk_fields + field];
  }
};

/// The same steps for many particles, by a group of threads.
///
/// Clusters have sites in the order of `place[0]`, so neighbours are sought in a few chunks of
/// sites. Of each pair, one has a score of at most their distance. A score is renewed only when it
/// is the least of all and has become too low (Muellner's generic algorithm, arXiv:1109.2378).
template <class Measure, class Group, class Sites>
class LazySequence {
 public:
  static constexpr int none = -1;

  WS_INLINE LazySequence(Span<Cluster> clusters, Measure measure, Group group, Sites sites)
      : clusters_{clusters.data()},
        size_{static_cast<int>(clusters.size())},
        measure_{measure},
        group_{group},
        sites_{sites} {
    group_.sync();
    for (int i = group_.rank(); i < size_; i += group_.size()) {
      sites_.place(i, 0) = located(clusters_[i].momentum).place[0];
      sites_.origin(i) = i;
    }
    sort(size_);
    for (int i = group_.rank(); i < size_; i += group_.size()) {
      Cluster cluster = located(momentum(i));
      cluster.place[0] = sites_.place(i, 0);
      put(i, cluster);
    }
    group_.sync();
    for (int i = group_.rank(); i < size_; i += group_.size()) find_first_neighbour(i);
    for (int chunk = group_.rank(); chunk < chunks(); chunk += group_.size()) {
      sites_.of_chunk(chunk, lowest_place) = sites_.place(chunk * chunk_size, 0);
      sites_.of_chunk(chunk, highest_place) = sites_.place(end_of(chunk) - 1, 0);
    }
    group_.sync();
    for (int chunk = 0; chunk < chunks(); ++chunk) rank_chunk(chunk);
  }

  /// Merges the closest pair, or makes a jet of a cluster. Returns the distance.
  WS_INLINE double step() {
    while (true) {
      Ranked const first = least_of_all();
      int const site = first.index, neighbour = sites_.neighbour(site);
      Cluster cluster = at(site);
      double weight = sites_.weight(site);
      bool holds = neighbour == none || site == renewed_;
      if (!holds) {
        double const distance = measure_.distance(cluster, at(neighbour));
        holds = distance < measure_.reach() &&
                key_of(smaller(weight, sites_.weight(neighbour)) * distance) <= first.key;
      }
      if (holds && neighbour == none) {
        retire(site, is_jet);
        renewed_ = none;
        return from_bits(first.key);
      }
      if (holds) {
        cluster = located(momentum(site) + momentum(neighbour));
        weight = measure_.weight(cluster);
        move(site, cluster);
        retire(neighbour, none);
      }
      renew(site, cluster, weight);
      if (holds) return from_bits(first.key);
    }
  }

  /// After the last step, brings the jets from a pT on to the front of the clusters, by falling pT.
  /// Returns their number.
  WS_INLINE int collect_jets(double minimum_pt) {
    int jets = 0;
    for (int first = 0; first < size_; first += group_.size()) {
      int const site = first + group_.rank();
      int const origin =
          site < size_ && sites_.neighbour(site) == is_jet ? sites_.origin(site) : -1;
      double const hardness = origin >= 0 ? pt2(clusters_[origin].momentum) : 0;
      bool const is_kept = origin >= 0 && !(hardness < square(minimum_pt));
      group_.sync();
      int const place = take_place(group_, is_kept, jets);
      if (!is_kept) continue;
      sites_.place(place, 0) = hardness > 0 ? -hardness : 0;
      sites_.origin(place) = origin;
    }
    sort(jets);
    for (int i = group_.rank(); i < jets; i += group_.size()) {
      FourVector const p = momentum(i);
      sites_.score(i) = p.e;
      sites_.place(i, 0) = p.x, sites_.place(i, 1) = p.y, sites_.place(i, 2) = p.z;
    }
    group_.sync();
    for (int i = group_.rank(); i < jets; i += group_.size()) {
      clusters_[i].momentum = {sites_.score(i), sites_.place(i, 0), sites_.place(i, 1),
                               sites_.place(i, 2)};
    }
    group_.sync();
    return jets;
  }

 private:
  static constexpr int chunk_size = 32;
  /// In place of a neighbour.
  static constexpr int is_jet = -2;

  WS_INLINE int chunks() const { return (size_ + chunk_size - 1) / chunk_size; }
  WS_INLINE int end_of(int chunk) const { return smaller((chunk + 1) * chunk_size, size_); }
  WS_INLINE FourVector& momentum(int site) const { return clusters_[sites_.origin(site)].momentum; }

  /// An active site, even with a score that is not a number, comes before a retired one.
  WS_INLINE static std::uint64_t key_of(double distance) {
    constexpr double huge = 1e300;
    return to_bits(distance < huge ? distance : huge);
  }

  /// The sites must have an order even if a momentum is not a number.
  WS_INLINE Cluster located(FourVector const& p) const {
    constexpr double far = 1e5;
    Cluster cluster{p};
    measure_.locate(cluster);
    if (!(std::abs(cluster.place[0]) < far)) cluster.place[0] = far;
    return cluster;
  }
  WS_INLINE Cluster at(int site) const {
    return {{}, {sites_.place(site, 0), sites_.place(site, 1), sites_.place(site, 2)}};
  }
  WS_INLINE void put(int site, Cluster const& cluster) const {
    for (int k = 0; k < 3; ++k) sites_.place(site, k) = cluster.place[k];
    sites_.weight(site) = measure_.weight(cluster);
  }

  /// Batcher's bitonic sort of the first `count` sites' `place[0]` and `origin`.
  WS_INLINE void sort(int count) const {
    group_.sync();
    for (int width = 1; width < count; width *= 2) {
      for (int gap = width; gap > 0; gap /= 2) {
        for (int pair = group_.rank();; pair += group_.size()) {
          int const low = 2 * pair - (pair & (gap - 1));
          if (low >= count) break;
          int const high = low ^ (gap == width ? 2 * gap - 1 : gap);
          if (high < count) order(low, high);
        }
        group_.sync();
      }
    }
  }
  WS_INLINE void order(int low, int high) const {
    double const a = sites_.place(low, 0), b = sites_.place(high, 0);
    int const of_a = sites_.origin(low), of_b = sites_.origin(high);
    bool const swaps = a > b || (a == b && of_a > of_b);
    sites_.place(low, 0) = swaps ? b : a, sites_.place(high, 0) = swaps ? a : b;
    sites_.origin(low) = swaps ? of_b : of_a, sites_.origin(high) = swaps ? of_a : of_b;
  }

  /// By one thread, while the sites are in strict order.
  WS_INLINE void find_first_neighbour(int site) const {
    Cluster const own = at(site);
    double least = measure_.reach();
    int nearest = none;
    for (int side = -1; side <= 1; side += 2) {
      for (int j = site + side; j >= 0 && j < size_; j += side) {
        Cluster const other = at(j);
        if (square(other.place[0] - own.place[0]) >= least) break;
        double const distance = measure_.distance(own, other);
        if (distance < least) least = distance, nearest = j;
      }
    }
    sites_.score(site) = from_bits(key_of(sites_.weight(site) * least));
    sites_.neighbour(site) = nearest;
  }

  WS_INLINE void rank_chunk(int chunk) const {
    Ranked best;
    for (int i = chunk * chunk_size + group_.rank(); i < end_of(chunk); i += group_.size()) {
      std::uint64_t const key = to_bits(sites_.score(i));
      if (key < best.key) best = {key, i};
    }
    best = group_.least(best);
    if (group_.rank() == 0) {
      sites_.of_chunk(chunk, least_score) = from_bits(best.key);
      sites_.of_chunk(chunk, least_site) = best.index;
    }
    group_.sync();
  }

  WS_INLINE Ranked least_of_all() const {
    Ranked best;
    for (int chunk = group_.rank(); chunk < chunks(); chunk += group_.size()) {
      Ranked const own{to_bits(sites_.of_chunk(chunk, least_score)),
                       static_cast<int>(sites_.of_chunk(chunk, least_site))};
      if (own.key < best.key) best = own;
    }
    return group_.least(best);
  }

  WS_INLINE void set_score(int site, double score, int neighbour) const {
    group_.sync();
    if (group_.rank() == 0) sites_.score(site) = score, sites_.neighbour(site) = neighbour;
    group_.sync();
    rank_chunk(site / chunk_size);
  }

  WS_INLINE void retire(int site, int fate) const {
    group_.sync();
    if (group_.rank() == 0) sites_.place(site, 0) = infinity;
    set_score(site, infinity, fate);
  }

  WS_INLINE void move(int site, Cluster const& cluster) const {
    group_.sync();
    if (group_.rank() != 0) return;
    momentum(site) = cluster.momentum;
    put(site, cluster);
    double& lowest = sites_.of_chunk(site / chunk_size, lowest_place);
    double& highest = sites_.of_chunk(site / chunk_size, highest_place);
    lowest = smaller(lowest, cluster.place[0]);
    highest = larger(highest, cluster.place[0]);
  }

  WS_INLINE bool is_in_reach(int chunk, double place) const {
    double const gap = larger(sites_.of_chunk(chunk, lowest_place) - place,
                              place - sites_.of_chunk(chunk, highest_place));
    return gap <= 0 || square(gap) < measure_.reach();
  }

  /// Gives a site the least of its distances as its score.
  WS_INLINE void renew(int site, Cluster const& own, double weight) {
    Ranked best;
    for (int first = 0; first < chunks(); first += group_.size()) {
      int const tested = first + group_.rank();
      std::uint32_t near = group_.ballot(tested < chunks() && is_in_reach(tested, own.place[0]));
      for (; near != 0; near &= near - 1) {
        int const chunk = first + lowest_bit(near);
        for (int j = chunk * chunk_size + group_.rank(); j < end_of(chunk); j += group_.size()) {
          double const distance = measure_.distance(own, at(j)), other_weight = sites_.weight(j);
          if (!(distance < measure_.reach()) || j == site) continue;
          std::uint64_t const key = key_of(smaller(weight, other_weight) * distance);
          if (key < best.key) best = {key, j};
        }
      }
    }
    best = group_.least(best);
    bool const is_alone = best.key == Ranked{}.key;
    set_score(site, from_bits(is_alone ? key_of(weight * measure_.reach()) : best.key),
              is_alone ? none : best.index);
    renewed_ = site;
  }

  Cluster* clusters_;
  int size_;
  Measure measure_;
  Group group_;
  Sites sites_;
  /// No cluster has changed since this site's score was renewed. Testing it again, with other
  /// rounding, might never end.
  int renewed_ = none;
};

/// Returns the number of jets from a pT on, which are at the front by falling pT.
template <class Group, class Sites>
WS_NOINLINE int cluster_many(Span<Cluster> clusters, HadronicMeasure measure, double minimum_pt,
                             Group group, Sites sites) {
  LazySequence sequence{clusters, measure, group, sites};
  for (std::size_t left = clusters.size(); left > 0; --left) sequence.step();
  return sequence.collect_jets(minimum_pt);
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
    return clusters.subspan(0, detail::cluster_many(clusters, {algorithm, radius}, 0, OneThread{},
                                                    detail::SitesInClusters{clusters.data()}));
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
