#pragma once

#include "clusters/cluster.hpp"
#include "wellspring/hadrons/detail/species.hpp"

// Momenta of a decay at rest, flat in phase space.
namespace wellspring::hadrons {

struct Product {
  physics::FourVector momentum;
  double mass;
  std::int32_t id;
  /// Its place in the table.
  std::int32_t species;
};

WS_INLINE physics::FourVector isotropic_direction(Rng& rng) {
  double const cosine = 2 * rng.uniform() - 1;
  return direction_around_z(cosine, rng);
}

WS_INLINE void two_body_decay(double parent, Product& a, Product& b, Rng& rng) {
  physics::FourVector const p = breakup_momentum(parent, a.mass, b.mass) * isotropic_direction(rng);
  a.momentum = {(square(parent) + square(a.mass) - square(b.mass)) / (2 * parent), p.x, p.y, p.z};
  b.momentum = {parent - a.momentum.e, -p.x, -p.y, -p.z};
}

/// The method of Raubold and Lynch (James, CERN 68-15): the first i + 1 products form a system of
/// mass M_i, and the weight is the product of the momenta in the decays M_i -> M_(i-1) + m_i.
class PhaseSpace {
 public:
  /// The products have their masses, whose sum is below `parent`.
  WS_INLINE PhaseSpace(double parent, Product* products, int size)
      : products_{products}, size_{size}, kinetic_energy_{parent} {
    for (int i = 0; i < size_; ++i) kinetic_energy_ -= products_[i].mass;
    // Equal steps of kinetic energy are near the maximum for any masses. A test checks the margin.
    double shares[Channel::max_products];
    for (int i = 0; i < size_; ++i) shares[i] = i / (size_ - 1.0);
    max_weight_ = weigh(shares) * (1 + 0.25 * (size_ - 2));
  }

  /// Draws the systems' masses, and returns their weight over the largest.
  WS_INLINE double propose(Rng& rng) {
    double shares[Channel::max_products] = {};
    for (int i = 1; i < size_ - 1; ++i) {
      double const r = rng.uniform();
      int at = i;
      for (; shares[at - 1] > r; --at) shares[at] = shares[at - 1];
      shares[at] = r;
    }
    shares[size_ - 1] = 1;
    return weigh(shares) / max_weight_;
  }

  /// Gives the products their momenta.
  WS_INLINE void draw(Rng& rng) {
    constexpr int most_tries = 10'000;
    for (int attempt = 0; attempt < most_tries; ++attempt) {
      double const weight = propose(rng);
      if (rng.uniform() < weight) break;
    }
    two_body_decay(systems_[1], products_[0], products_[1], rng);
    for (int i = 2; i < size_; ++i) {
      Product system{.mass = systems_[i - 1]};
      two_body_decay(systems_[i], system, products_[i], rng);
      for (int j = 0; j < i; ++j) {
        products_[j].momentum =
            boost_from_rest(products_[j].momentum, system.momentum, system.mass);
      }
    }
  }

 private:
  WS_INLINE double weigh(double const* shares) {
    double weight = 1, masses = systems_[0] = products_[0].mass;
    for (int i = 1; i < size_; ++i) {
      masses += products_[i].mass;
      systems_[i] = masses + shares[i] * kinetic_energy_;
      weight *= breakup_momentum(systems_[i], systems_[i - 1], products_[i].mass);
    }
    return weight;
  }

  Product* products_;
  int size_;
  double kinetic_energy_, max_weight_;
  double systems_[Channel::max_products];
};

}  // namespace wellspring::hadrons
