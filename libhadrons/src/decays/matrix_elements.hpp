#pragma once

#include "decays/phase_space.hpp"

// The masses and momenta of a channel's products in their parent's rest frame, by its model.
namespace wellspring::hadrons {

/// Ends a loop of rejections, none of which accepts less than a few per cent.
inline constexpr int most_decay_tries = 1000;

/// How phase space favours light products: from 1 at the channel's threshold down to 0.
WS_INLINE double mass_weight(Channel const& channel, double parent, Product const* products,
                             int size) {
  double sum = 0;
  for (int i = 0; i < size; ++i) sum += products[i].mass;
  if (sum >= parent) return 0;
  if (size > 2) return (parent - sum) / (parent - channel.threshold);
  if (channel.model == DecayModel::weak_down) {
    // A tau's width into a neutrino and a vector (Tsai, Phys. Rev. D 4 (1971) 2821).
    auto const width = [parent](double mass) {
      double const x = square(mass / parent);
      return square(1 - x) * (1 + 2 * x);
    };
    return width(products[1].mass) / width(channel.threshold);
  }
  return breakup_momentum(parent, products[0].mass, products[1].mass) /
         breakup_momentum(parent, channel.threshold / 2, channel.threshold / 2);
}

/// Fills in all but the momenta. The channel has `size` products, is open, and has no quarks.
WS_INLINE void draw_products(SpeciesView const& table, Channel const& channel, double parent,
                             Product* products, int size, Rng& rng) {
  bool is_broad = false;
  for (int i = 0; i < size; ++i) {
    Species const& species = table.species[channel.species[i]];
    products[i] = {{}, species.min_mass, channel.product[i], channel.species[i]};
    is_broad = is_broad || species.is_broad();
  }
  if (!is_broad) return;
  for (int attempt = 0; attempt < most_decay_tries; ++attempt) {
    for (int i = 0; i < size; ++i) {
      Species const& species = table.species[channel.species[i]];
      if (!species.is_broad()) continue;
      double const limit = parent - channel.threshold + species.min_mass;
      products[i].mass = draw_mass_below(species, limit, rng.uniform());
    }
    if (rng.uniform() < mass_weight(channel, parent, products, size)) return;
  }
  for (int i = 0; i < size; ++i) products[i].mass = table.species[channel.species[i]].min_mass;
}

/// (P . a)(b . c) over its maximum, where P is the parent.
WS_INLINE double weak_weight(double parent, Product const& a, Product const& b, Product const& c) {
  double const range = square(parent) + square(a.mass) - square(b.mass) - square(c.mass);
  return 16 * parent * a.momentum.e * dot(b.momentum, c.momentum) / square(range);
}

/// |p1 x p2|^2 over its value for three equal momenta of the lightest mass.
WS_INLINE double p_wave_weight(double parent, Product const* products) {
  physics::FourVector const &a = products[0].momentum, &b = products[1].momentum;
  double const lightest = smaller(products[0].mass, smaller(products[1].mass, products[2].mass));
  return (dot3(a, a) * dot3(b, b) - square(dot3(a, b))) /
         (0.75 * square(square(parent / 3) - square(lightest)));
}

/// The spectrum of Kroll and Wada, Phys. Rev. 98 (1955) 1355, with no form factor.
WS_INLINE void dalitz_decay(double parent, Product* products, Rng& rng) {
  double const lowest = 2 * products[0].mass, rest = products[2].mass;
  double const log_range = std::log((parent - rest) / lowest);
  double const largest_momentum = breakup_momentum(parent, 0, rest);
  Product pair{};
  for (int attempt = 0; attempt < most_decay_tries; ++attempt) {
    pair.mass = lowest * std::exp(log_range * rng.uniform());
    two_body_decay(parent, pair, products[2], rng);
    two_body_decay(pair.mass, products[0], products[1], rng);
    double const p = norm3(pair.momentum), q = norm3(products[0].momentum);
    double const velocity = 2 * q / pair.mass;
    double const sine2 = 1 - square(dot3(pair.momentum, products[0].momentum) / (p * q));
    double const suppression = p / largest_momentum;
    double const weight =
        suppression * square(suppression) * velocity * (1 - square(velocity) * sine2 / 2);
    if (rng.uniform() < weight) break;
  }
  for (int i = 0; i < 2; ++i) {
    products[i].momentum = boost_from_rest(products[i].momentum, pair.momentum, pair.mass);
  }
}

/// Gives three or more products, which have their masses, their momenta.
WS_INLINE void many_body_decay(DecayModel model, double parent, Product* products, int size,
                               Rng& rng) {
  if (model == DecayModel::dalitz) return dalitz_decay(parent, products, rng);
  PhaseSpace phase_space{parent, products, size};
  for (int attempt = 0; attempt < most_decay_tries; ++attempt) {
    phase_space.draw(rng);
    if (model == DecayModel::phase_space) return;
    int const first = model == DecayModel::weak_down ? 1 : 0;
    double const weight =
        model == DecayModel::p_wave
            ? p_wave_weight(parent, products)
            : weak_weight(parent, products[first], products[1 - first], products[2]);
    if (rng.uniform() < weight) return;
  }
}

/// Gives a charged lepton's weak decay the dependence on its helicity, along `axis`.
/// `helicity` is that of the negative lepton, or minus that of the positive one.
///
/// One product follows 1 + a cos(theta) (Tsai, 1971). Reversing all momenta, with the right
/// probability, turns an isotropic decay into that.
WS_INLINE void polarise(double helicity, physics::FourVector const& axis, double parent,
                        Product* products, int size, Rng& rng) {
  Product const& analyser = products[1];
  double power = 1;
  if (size == 2 && physics::pdg::magnitude(analyser.id) % 10 == 3) {
    double const x = 2 * square(analyser.mass / parent);
    power = (1 - x) / (1 + x);
  }
  double const cosine = dot3(axis, analyser.momentum) / (norm3(axis) * norm3(analyser.momentum));
  if (!(2 * rng.uniform() > 1 + helicity * power * cosine)) return;
  for (int i = 0; i < size; ++i) {
    physics::FourVector& p = products[i].momentum;
    p = {p.e, -p.x, -p.y, -p.z};
  }
}

}  // namespace wellspring::hadrons
