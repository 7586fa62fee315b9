#pragma once

#include "clusters/cluster.hpp"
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
WS_HOST_DEVICE inline void reconnect(Span<Cluster> clusters, double probability, Rng& rng) {
  int const count = static_cast<int>(clusters.size());
  for (int i = count - 1; i > 0; --i) {
    int const j = static_cast<int>(rng.uniform() * (i + 1));
    Cluster const last = clusters[i];
    clusters[i] = clusters[j];
    clusters[j] = last;
  }
  for (int i = 0; i < count; ++i) {
    // Drawing first spares the search for the clusters that would not swap.
    if (rng.uniform() >= probability) continue;
    Cluster own = clusters[i];
    physics::FourVector const own_second = own.momentum - own.first;
    int partner = -1;
    double smallest = infinity;
    for (int j = 0; j < count; ++j) {
      Cluster const& other = clusters[j];
      double const limit = smaller(smallest, own.mass + other.mass);
      double const first2 = mass2(other.first + own_second);
      if (j == i || first2 >= square(limit)) continue;
      double const sum =
          std::sqrt(larger(first2, 0.0)) + mass(own.first + other.momentum - other.first);
      if (sum >= limit || !may_reconnect(own, other)) continue;
      smallest = sum;
      partner = j;
    }
    if (partner < 0) continue;
    Cluster& other = clusters[partner];
    End const own_end = own.ends[1];
    own.momentum = own.first + (other.momentum - other.first);
    own.mass = mass(own.momentum);
    own.ends[1] = other.ends[1];
    other.momentum = other.first + own_second;
    other.mass = mass(other.momentum);
    other.ends[1] = own_end;
    clusters[i] = own;
  }
}

}  // namespace wellspring::hadrons
