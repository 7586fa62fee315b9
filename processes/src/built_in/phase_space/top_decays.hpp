#pragma once

#include "common/mapping.hpp"

// The phase space of the tops' decays, once a mapping has placed the tops.
namespace wellspring::processes {

inline int decay_dimension(Channel const& channel) {
  int count = 0;
  for (TopChannel const& top : channel.tops) count += !top.decays() ? 0 : top.partner > 0 ? 5 : 2;
  return count;
}

/// Splits `parent` into a particle of the given mass and a massless one, with the polar angle from
/// `axis` in its rest frame. Returns the volume of that phase space.
WS_INLINE double split_in_two(physics::FourVector const& parent, double parent_mass, double mass,
                              physics::FourVector const& axis, Coordinates& coordinates,
                              physics::FourVector& massive, physics::FourVector& massless) {
  double const momentum = pair_momentum(parent_mass, mass, 0);
  double const turn = coordinates.next();
  physics::FourVector const p =
      momentum * turned(physics::boost_to_rest(axis, parent, parent_mass), 1 - 2 * turn,
                        2 * std::sqrt(turn * (1 - turn)), 2 * pi * coordinates.next());
  massless = physics::boost_from_rest(p, parent, parent_mass);
  massive =
      physics::boost_from_rest({energy_of(momentum, mass), -p.x, -p.y, -p.z}, parent, parent_mass);
  return momentum / (4 * pi * parent_mass);
}

/// Replaces the two tops that follow the jets by their products. Returns the inverse density.
WS_NOINLINE double decay_tops(Channel const& channel, Coordinates& coordinates,
                              physics::FourVector* momenta) {
  physics::FourVector const tops[2] = {momenta[2 + channel.jets], momenta[3 + channel.jets]};
  double weight = 1;
  for (int i = 0; i < 2; ++i) {
    TopChannel const& own = channel.tops[i];
    if (!own.decays()) {
      momenta[own.leg] = tops[i];
      continue;
    }
    double w_mass = own.w.mass;
    if (own.partner > 0) {
      double const mass2 = larger(own.w.draw(coordinates.next()), 0.0);
      w_mass = std::sqrt(mass2);
      weight /= 2 * pi * own.w.density(mass2);
    }
    double const top_mass = physics::mass(tops[i]);
    if (!(w_mass > own.analyser_mass && w_mass < top_mass)) return 0;
    physics::FourVector w{};
    weight *= split_in_two(tops[i], top_mass, w_mass, momenta[0], coordinates, w, momenta[own.leg]);
    momenta[own.analyser] = w;
    if (own.partner == 0) continue;
    // The angle from the b quark is the W's helicity angle, which the VEGAS map can learn.
    weight *= split_in_two(w, w_mass, own.analyser_mass, momenta[own.leg], coordinates,
                           momenta[own.analyser], momenta[own.partner]);
  }
  return weight;
}

}  // namespace wellspring::processes
