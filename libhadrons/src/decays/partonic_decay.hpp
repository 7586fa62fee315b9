#pragma once

#include "clusters/light_clusters.hpp"
#include "decays/matrix_elements.hpp"
#include "decays/quark_masses.hpp"

namespace wellspring::hadrons {

/// A decay to quarks, at rest, by the spectator model. Their colour singlets are clusters.
class PartonicDecay {
 public:
  static constexpr int max_products = 20;

  WS_INLINE PartonicDecay(ClusterModelView const& model, Species const& parent, double mass,
                          Channel const& channel)
      : model_{model}, parent_{parent}, channel_{channel}, mass_{mass} {}

  /// Returns the number of products; 0 if it finds none.
  WS_INLINE int operator()(Product* products, Rng& rng) {
    for (int attempt = 0; attempt < most_decay_tries; ++attempt) {
      draw_partons(rng);
      if (!make_clusters(rng)) continue;
      int const size = hadronise(products, rng);
      if (size > 1 && size <= max_products && !is_listed(signature_)) return size;
    }
    return 0;
  }

 private:
  WS_INLINE void draw_partons(Rng& rng) {
    int const size = channel_.size;
    for (int i = 0; i < size; ++i) {
      int const id = channel_.product[i], place = channel_.species[i];
      partons_[i] = {{}, quark_mass_in_decay(id), id, place};
      if (place < 0) continue;
      Species const& species = model_.table.species[place];
      // The products share the energy above the threshold, so that their sum always fits.
      double const limit = species.min_mass + (mass_ - channel_.threshold) / 2;
      partons_[i].mass = draw_mass_below(species, limit, rng.uniform());
    }
    double decaying = mass_;
    if (size > 2) {
      Product& spectator = partons_[size - 1];
      spectator.momentum = {spectator.mass, 0, 0, 0};
      decaying -= spectator.mass;
    }
    if (size < 4) return two_body_decay(decaying, partons_[0], partons_[1], rng);
    many_body_decay(channel_.model, decaying, partons_, 3, rng);
  }

  WS_INLINE static bool is_triplet(Product const& parton) {
    return (parton.id > 0) == physics::pdg::is_quark(parton.id);
  }

  WS_INLINE static Cluster cluster_of(Product const& a, Product const& b) {
    Product const &first = is_triplet(a) ? a : b, &second = is_triplet(a) ? b : a;
    physics::FourVector const sum = a.momentum + b.momentum;
    return {sum, first.momentum, mass(sum), {{flavour_of(first.id)}, {flavour_of(second.id)}}};
  }

  WS_INLINE FlavourPair const& flavours_of(Cluster const& cluster) const {
    return model_.pair(cluster.ends[0].flavour, cluster.ends[1].flavour);
  }

  /// A light cluster becomes one hadron, with momentum from `partner`. False if that has too
  /// little.
  WS_INLINE bool settle(Cluster& cluster, Cluster& partner, Rng& rng) const {
    // A spectator's cluster is mostly below the threshold for two hadrons, and must still reach
    // states above it. This range of limits around the threshold, in GeV, gives the yield of D*.
    constexpr double lowest = -0.2, highest = 0.8;
    FlavourPair const& pair = flavours_of(cluster);
    if (cluster.mass > pair.pair_threshold) return true;
    double const limit = pair.pair_threshold + lowest + (highest - lowest) * rng.uniform();
    SingleHadron const single = draw_single_hadron(model_, pair, limit, rng);
    if (single.id == 0 || single.mass + partner.mass >= mass_) return false;
    trade_momentum(cluster, single.mass, partner);
    cluster.hadron = single.id;
    return true;
  }

  /// Fails if one is too light for its hadrons.
  WS_INLINE bool make_clusters(Rng& rng) {
    int const size = channel_.size;
    Product const &quark = partons_[size - 2], &spectator = partons_[size - 1];
    if (size == 4 && partons_[0].species < 0) {
      int const partner = is_triplet(partons_[0]) == is_triplet(quark) ? 1 : 0;
      bool const is_crossed = channel_.is_crossed;
      clusters_[0] = cluster_of(quark, is_crossed ? partons_[partner] : spectator);
      clusters_[1] = cluster_of(partons_[1 - partner], is_crossed ? spectator : partons_[partner]);
      cluster_count_ = 2;
      colourless_count_ = 0;
      return settle(clusters_[0], clusters_[1], rng) && settle(clusters_[1], clusters_[0], rng);
    }
    Cluster& cluster = clusters_[0] = cluster_of(quark, spectator);
    cluster_count_ = 1;
    colourless_count_ = size - 2;
    if (size == 2) return cluster.mass > flavours_of(cluster).pair_threshold;
    physics::FourVector const before = physics::FourVector{mass_, 0, 0, 0} - cluster.momentum;
    Cluster others{.momentum = before, .mass = size == 3 ? partons_[0].mass : mass(before)};
    if (!settle(cluster, others, rng)) return false;
    for (int i = 0; i < colourless_count_; ++i) {
      physics::FourVector& p = partons_[i].momentum;
      p = boost_from_rest(boost_to_rest(p, before, others.mass), others.momentum, others.mass);
    }
    return true;
  }

  /// Counts all products, and writes those that fit.
  WS_INLINE int hadronise(Product* products, Rng& rng) {
    int size = 0;
    signature_ = 0;
    auto const add = [&](Product const& product) {
      if (size < max_products) products[size] = product;
      ++size;
      signature_ += Channel::signature_of(product.id);
    };
    for (int i = 0; i < colourless_count_; ++i) add(partons_[i]);
    for (int i = 0; i < cluster_count_; ++i) {
      fragment(model_, clusters_[i], rng, [&](Hadron const& hadron) {
        add({hadron.momentum, hadron.mass, hadron.id, model_.table.find(hadron.id)});
      });
    }
    return size;
  }

  /// Whether these products are a channel of their own, which would then count twice.
  WS_INLINE bool is_listed(std::uint32_t signature) const {
    bool is_found = false;
    for (Channel const& other : model_.table.channels_of(parent_)) {
      is_found = is_found || other.signature == signature;
    }
    return is_found;
  }

  ClusterModelView const& model_;
  Species const& parent_;
  Channel const& channel_;
  double mass_;
  Product partons_[4];
  Cluster clusters_[2];
  int cluster_count_ = 0, colourless_count_ = 0;
  std::uint32_t signature_ = 0;
};

}  // namespace wellspring::hadrons
