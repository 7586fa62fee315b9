#pragma once

#include "clusters/event_threads.hpp"
#include "clusters/fragmentation.hpp"

namespace wellspring::hadrons {

/// Gives `light` a new mass. The two trade momentum along their axis in their joint rest frame,
/// and `partner` keeps its mass.
WS_INLINE void trade_momentum(Cluster& light, double new_mass, Cluster& partner) {
  physics::FourVector const total = light.momentum + partner.momentum;
  double const joint = mass(total);
  physics::FourVector const old = boost_to_rest(light.momentum, total, joint);
  double const p = breakup_momentum(joint, new_mass, partner.mass), length = norm3(old);
  physics::FourVector const fresh = length > 0 ? p / length * old : physics::FourVector{0, 0, 0, p};
  light.momentum = boost_from_rest(on_shell(fresh, new_mass), total, joint);
  light.mass = new_mass;
  partner.momentum = total - light.momentum;
}

/// Makes one hadron of each cluster that is too light for two, with momentum from the cluster that
/// gives the smallest sufficient joint mass. False if one finds none.
WS_INLINE bool settle_light_clusters(ClusterModelView const& model, EventThreads const& group,
                                     Span<Cluster> clusters, Rng& rng) {
  int const count = static_cast<int>(clusters.size());
  auto const pair_of = [&](int i) -> FlavourPair const& {
    return model.pair(clusters[i].ends[0].flavour, clusters[i].ends[1].flavour);
  };
  auto const is_light = [&](int i) { return !(clusters[i].mass > pair_of(i).pair_threshold); };
  for (int i = group.find(0, count, is_light); i < count; i = group.find(i + 1, count, is_light)) {
    Cluster& light = clusters[i];
    SingleHadron const single = draw_single_hadron(model, pair_of(i), light.mass, rng);
    EventThreads::Found best;
    for (int j = group.rank(); j < count && single.id != 0; j += group.size()) {
      double const joint2 = mass2(light.momentum + clusters[j].momentum);
      if (j != i && joint2 < best.value && joint2 > square(single.mass + clusters[j].mass)) {
        best = {joint2, j};
      }
    }
    int const partner = group.minimum(best).index;
    if (partner < 0) return false;
    group.once([&] {
      trade_momentum(light, single.mass, clusters[partner]);
      light.hadron = single.id;
    });
  }
  return true;
}

}  // namespace wellspring::hadrons
