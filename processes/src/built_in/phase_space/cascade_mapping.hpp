#pragma once

#include "common/cuts.hpp"
#include "common/mapping.hpp"

namespace wellspring::processes {

/// Phase space as a chain of two-body decays, each of which sheds one jet (Byckling and Kajantie,
/// Phys. Rev. 187 (1969) 2008). What is left at the end is the boson, or the last jet.
///
/// With ee beams, each polar angle is taken from the jet before, so that the poles of a colour
/// order lie along the axes. The orders share the integrand in proportion to their poles.
class CascadeMapping {
 public:
  CascadeMapping(Cuts const& cuts, double sqrt_s)
      : hadronic_{cuts.hadronic},
        sqrt_s_{sqrt_s},
        pt_min_{cuts.jet_pt},
        leading_pt_min_{cuts.leading_jet_pt} {}

  int dimension(Channel const& channel) const {
    int const decays = decay_count(channel);
    return (hadronic_ ? 2 + BosonDraw::dimension(channel) : 0) -
           (hadronic_ && decays == 0 ? 1 : 0) + larger(3 * decays - 2, 0);
  }

  /// For leptons that have radiated.
  WS_INLINE void scale_energy(double factor) { sqrt_s_ *= factor; }

  WS_HOST_DEVICE double operator()(Channel const& channel, Coordinates& coordinates, Rng& spare,
                                   physics::FourVector* momenta) const {
    int const row = choose_part(spare.uniform(), channel.order_count);
    JetOrder const& order = channel.orders[row];
    physics::FourVector* const outgoing = momenta + 2;
    double weight = 0;
    if (hadronic_) {
      weight = collide_hadrons(channel, order, coordinates, spare, momenta);
    } else {
      momenta[0] = {sqrt_s_ / 2, 0, 0, sqrt_s_ / 2};
      momenta[1] = {sqrt_s_ / 2, 0, 0, -sqrt_s_ / 2};
      int const decays = decay_count(channel);
      weight =
          shed(decays, order, sqrt_s_, 0, coordinates, spare, outgoing, outgoing[order[decays]]);
    }
    if (!(weight > 0)) return 0;

    double poles = 0;
    for (int other = 0; other < channel.order_count; ++other) {
      poles += 1 / neighbour_product(channel.jets, channel.orders[other], outgoing);
    }
    return weight * channel.order_count /
           (channel.symmetry_factor * poles * neighbour_product(channel.jets, order, outgoing));
  }

 private:
  WS_INLINE int decay_count(Channel const& channel) const {
    return hadronic_ ? channel.jets : channel.jets + channel.colourless - 1;
  }

  WS_INLINE double neighbour_product(int jets, JetOrder const& order,
                                     physics::FourVector const* outgoing) const {
    constexpr double rounding = 1e-12;
    double product = 1;
    for (int i = 1; i < jets; ++i) {
      product *= rounding + std::abs(physics::dot(outgoing[order[i - 1]], outgoing[order[i]])) /
                                square(sqrt_s_);
    }
    return product;
  }

  WS_HOST_DEVICE double collide_hadrons(Channel const& channel, JetOrder const& order,
                                        Coordinates& coordinates, Rng& spare,
                                        physics::FourVector* momenta) const {
    double const u_shat = channel.jets > 0 ? coordinates.next() : 0;
    double const u_boost = coordinates.next();
    BosonDraw const boson{channel, coordinates};
    if (boson.weight == 0) return 0;

    double energy = boson.mass;
    double weight = boson.weight * 2 * pi / square(sqrt_s_);
    if (channel.jets > 0) {
      double const least = boson.mass + larger(channel.jets * pt_min_, leading_pt_min_);
      double const log_range = std::log(sqrt_s_ / least);
      if (!(log_range > 0)) return 0;
      energy = least * std::exp(u_shat * log_range);
      weight *= square(energy) * log_range / pi;
    }
    physics::FourVector rest{};
    weight *= shed(channel.jets, order, energy, boson.mass, coordinates, spare, momenta + 2, rest);
    boson.place(channel, rest, momenta + 2 + channel.jets);

    double const range = 2 * std::log(sqrt_s_ / energy);
    double const factor = std::exp((u_boost - 0.5) * range);
    momenta[0] = {energy / 2, 0, 0, energy / 2};
    momenta[1] = {energy / 2, 0, 0, -energy / 2};
    for (int leg = 0; leg < 2 + channel.jets + channel.colourless; ++leg) {
      momenta[leg] = boost_along_z(momenta[leg], factor);
    }
    return weight * range;
  }

  /// Lets a mass at rest decay to `decays` massless particles and a rest of `last_mass`.
  WS_HOST_DEVICE double shed(int decays, JetOrder const& order, double mass, double last_mass,
                             Coordinates& coordinates, Rng& spare, physics::FourVector* outgoing,
                             physics::FourVector& last) const {
    physics::FourVector rest{mass, 0, 0, 0};
    physics::FourVector axis{1, 0, 0, 1};
    double weight = 1;
    for (int step = 0; step < decays; ++step) {
      double next_mass2 = square(last_mass);
      if (step + 1 < decays) {
        double const range = square(mass) - next_mass2;
        next_mass2 += range * coordinates.next();
        weight *= range / (2 * pi);
      }
      // Flat in the angle itself, which favours the collinear ends.
      double const theta = pi * coordinates.next();
      double const phi = 2 * pi * (step == 0 ? spare.uniform() : coordinates.next());
      double const energy = (square(mass) - next_mass2) / (2 * mass);
      weight *= energy / mass * std::sin(theta) / 8;

      physics::FourVector const jet = energy * turned(physics::boost_to_rest(axis, rest, mass),
                                                      std::cos(theta), std::sin(theta), phi);
      outgoing[order[step]] = physics::boost_from_rest(jet, rest, mass);
      rest = physics::boost_from_rest({mass - energy, -jet.x, -jet.y, -jet.z}, rest, mass);
      mass = std::sqrt(next_mass2);
      if (!hadronic_) axis = outgoing[order[step]];
    }
    last = rest;
    return weight;
  }

  bool hadronic_;
  double sqrt_s_;
  double pt_min_, leading_pt_min_;
};

}  // namespace wellspring::processes
