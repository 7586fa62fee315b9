#pragma once

#include "clusters/cluster.hpp"
#include "clusters/event_threads.hpp"
#include "wellspring/core/span.hpp"

namespace wellspring::hadrons {

WS_INLINE bool has_remnant(Cluster const& cluster) {
  return cluster.ends[0].origin == Origin::remnant || cluster.ends[1].origin == Origin::remnant;
}

/// Whether two clusters may swap their anticolour ends. The halves of a gluon are no singlet.
WS_INLINE bool may_reconnect(Cluster const& a, Cluster const& b) {
  return a.ends[0].line != b.ends[1].line && b.ends[0].line != a.ends[1].line &&
         !(has_remnant(a) && has_remnant(b));
}

/// Plain colour reconnection (Gieseke, Roehr and Siodmok, arXiv:1206.0041). Each cluster, in random
/// order, finds the partner with which a swap of ends gives the smallest sum of masses. If that sum
/// is below the present one, they swap with the given probability.
class Reconnection {
 public:
  /// The reals that it needs for each cluster: the momenta of the two ends, and the mass.
  static constexpr int column_count = 9;

  /// `scratch` has room for twice the clusters.
  WS_INLINE Reconnection(EventThreads const& group, Span<Cluster> clusters, double* columns,
                         std::int32_t* scratch)
      : group_{group},
        clusters_{clusters},
        count_{static_cast<int>(clusters.size())},
        columns_{columns},
        keys_{scratch},
        order_{scratch + count_} {}

  WS_INLINE void run(double probability, Rng& rng) const {
    for (int i = group_.rank(); i < count_; i += group_.size()) copy_to_columns(i);
    int const turns = draw_order(probability, rng);
    for (int turn = 0; turn < turns; ++turn) {
      int const own = order_[turn], partner = find_partner(own);
      if (partner >= 0) group_.once([&] { swap_ends(own, partner); });
    }
  }

 private:
  static constexpr int first_end = 0, second_end = 4, masses = 8;

  /// In columns, neighbouring threads read neighbouring reals.
  WS_INLINE double& cell(int column, int i) const { return columns_[column * count_ + i]; }
  WS_INLINE physics::FourVector momentum(int end, int i) const {
    return {cell(end, i), cell(end + 1, i), cell(end + 2, i), cell(end + 3, i)};
  }

  WS_INLINE void copy_to_columns(int i) const {
    auto const copy = [&](int end, physics::FourVector const p) {
      cell(end, i) = p.e, cell(end + 1, i) = p.x, cell(end + 2, i) = p.y, cell(end + 3, i) = p.z;
    };
    Cluster const cluster = clusters_[i];
    copy(first_end, cluster.first);
    copy(second_end, cluster.momentum - cluster.first);
    cell(masses, i) = cluster.mass;
  }

  /// Lists the clusters that would swap, which spares the search for the others, and counts them.
  /// Each draws a key. Its low bits are the cluster's index, so that no two are equal.
  WS_INLINE int draw_order(double probability, Rng& rng) const {
    for (int i = group_.rank(); i < count_; i += group_.size()) {
      Rng own = rng;
      own.skip_blocks(i);
      keys_[i] = static_cast<std::int32_t>(own.bits().word[0] >> 16 << 15) + i;
    }
    rng.skip_blocks(count_);
    group_.sync();
    int turns = 0;
    for (int i = group_.rank(); i < count_; i += group_.size()) {
      std::int32_t const key = keys_[i];
      if (key >= probability * 0x1p31) continue;
      int place = 0;
      for (int j = 0; j < count_; ++j) place += keys_[j] < key ? 1 : 0;
      order_[place] = i;
      ++turns;
    }
    group_.sync();
    return group_.sum(turns);
  }

  /// -1 if no swap lowers the masses.
  WS_INLINE int find_partner(int i) const {
    physics::FourVector const first = momentum(first_end, i), second = momentum(second_end, i);
    double const own_mass = cell(masses, i);
    EventThreads::Found best;
    for (int j = group_.rank(); j < count_; j += group_.size()) {
      double const limit = smaller(best.value, own_mass + cell(masses, j));
      double const theirs2 = mass2(momentum(first_end, j) + second);
      if (theirs2 >= square(limit)) continue;
      double const ours2 = mass2(first + momentum(second_end, j));
      if (j == i || theirs2 + ours2 >= square(limit)) continue;
      double const sum = std::sqrt(larger(theirs2, 0.0)) + std::sqrt(larger(ours2, 0.0));
      if (sum < limit && may_reconnect(clusters_[i], clusters_[j])) best = {sum, j};
    }
    return group_.minimum(best).index;
  }

  WS_INLINE void swap_ends(int i, int j) const {
    Cluster &own = clusters_[i], &other = clusters_[j];
    own.momentum = own.first + momentum(second_end, j);
    own.mass = mass(own.momentum);
    other.momentum = other.first + momentum(second_end, i);
    other.mass = mass(other.momentum);
    End const own_end = own.ends[1];
    own.ends[1] = other.ends[1];
    other.ends[1] = own_end;
    copy_to_columns(i);
    copy_to_columns(j);
  }

  EventThreads const& group_;
  Span<Cluster> clusters_;
  int count_;
  double* columns_;
  std::int32_t *keys_, *order_;
};

}  // namespace wellspring::hadrons
