#pragma once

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
WS_HOST_DEVICE inline bool settle_light_clusters(ClusterModelView const& model,
                                                 Span<Cluster> clusters, Rng& rng) {
  int const count = static_cast<int>(clusters.size());
  for (int i = 0; i < count; ++i) {
    Cluster& light = clusters[i];
    FlavourPair const& pair = model.pair(light.ends[0].flavour, light.ends[1].flavour);
    if (light.mass > pair.pair_threshold) continue;
    SingleHadron const single = draw_single_hadron(model, pair, light.mass, rng);
    int partner = -1;
    double smallest = infinity;
    for (int j = 0; j < count && single.id != 0; ++j) {
      double const joint2 = mass2(light.momentum + clusters[j].momentum);
      if (j == i || joint2 >= smallest || joint2 <= square(single.mass + clusters[j].mass))
        continue;
      smallest = joint2;
      partner = j;
    }
    if (partner < 0) return false;
    trade_momentum(light, single.mass, clusters[partner]);
    light.hadron = single.id;
  }
  return true;
}

}  // namespace wellspring::hadrons
