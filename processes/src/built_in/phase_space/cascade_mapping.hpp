#pragma once

#include "common/cuts.hpp"
#include "common/mapping.hpp"

namespace wellspring::processes {

/// Phase space as a chain of two-body decays, each of which sheds one jet (Byckling and Kajantie,
/// Phys. Rev. 187 (1969) 2008). What is left at the end is the boson, or the last jet.
///
/// With ee beams, each polar angle is taken from the jet before, so that the poles of a colour
/// order lie along the axes. The orders share the integrand in proportion to their poles. In deep
/// inelastic scattering the chain starts from the jets' sum, once the lepton has scattered.
class CascadeMapping {
 public:
  CascadeMapping(Cuts const& cuts, double sqrt_s)
      : hadronic_{cuts.hadronic},
        sqrt_s_{sqrt_s},
        pt_min_{cuts.jet_pt},
        leading_pt_min_{cuts.leading_jet_pt},
        pair_mass_min_{cuts.dijet_mass} {}

  int dimension(Channel const& channel) const {
    int const decays = decay_count(channel);
    if (channel.is_dis) return 2 + larger(3 * decays - 1, 0);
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
    if (channel.is_dis) {
      weight = scatter_lepton(channel, order, coordinates, spare, momenta);
    } else if (hadronic_) {
      weight = collide_hadrons(channel, order, coordinates, spare, momenta);
    } else {
      weight = annihilate(channel, order, coordinates, spare, momenta);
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
  struct System {
    physics::FourVector momentum;
    double mass;
    /// Of the first polar angle.
    physics::FourVector axis;
  };

  WS_INLINE static System at_rest(double mass) { return {{mass, 0, 0, 0}, mass, {1, 0, 0, 1}}; }

  WS_INLINE int decay_count(Channel const& channel) const {
    if (!hadronic_) return channel.jets + channel.recoilers - 1;
    return channel.is_dis || channel.recoilers == 0 ? channel.jets - 1 : channel.jets;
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

  WS_HOST_DEVICE double annihilate(Channel const& channel, JetOrder const& order,
                                   Coordinates& coordinates, Rng& spare,
                                   physics::FourVector* momenta) const {
    momenta[0] = {sqrt_s_ / 2, 0, 0, sqrt_s_ / 2};
    momenta[1] = {sqrt_s_ / 2, 0, 0, -sqrt_s_ / 2};
    int const decays = decay_count(channel);
    double const weight = shed(decays, order, at_rest(sqrt_s_), 0, coordinates, spare, momenta + 2,
                               momenta[2 + order[decays]]);
    double const mass = channel.recoiler_masses[0];
    if (mass == 0) return weight;
    double const velocity = pair_momentum(sqrt_s_, mass, mass) / (sqrt_s_ / 2);
    for (int leg = 2; leg < 4; ++leg) {
      momenta[leg] = velocity * momenta[leg];
      momenta[leg].e = sqrt_s_ / 2;
    }
    return weight * velocity;
  }

  /// Draws Q^2, the jets' mass, and the parton's momentum fraction, flat in its logarithm.
  WS_HOST_DEVICE double scatter_lepton(Channel const& channel, JetOrder const& order,
                                       Coordinates& coordinates, Rng& spare,
                                       physics::FourVector* momenta) const {
    double const s = square(sqrt_s_);
    double const q2 = channel.boson.draw(coordinates.next());
    double const u_fraction = coordinates.next();
    if (!(q2 > 0 && q2 < s)) return 0;
    double weight = 1 / (8 * pi * s * channel.boson.density(q2));
    double mass2 = 0;
    if (channel.jets > 1) {
      double const offset = square(pt_min_) / 4;
      double const log_range = std::log1p((s - q2) / offset);
      mass2 = offset * std::expm1(coordinates.next() * log_range);
      weight *= (mass2 + offset) * log_range / (2 * pi);
    }
    double const range = std::log(s / (q2 + mass2));
    double const y = std::exp(-u_fraction * range);
    double const shat = (q2 + mass2) / y;
    momenta[0] = {sqrt_s_ / 2, 0, 0, sqrt_s_ / 2};
    momenta[1] = shat / s * upside_down(momenta[0]);
    double const pt = std::sqrt(q2 * (1 - y)), phi = 2 * pi * spare.uniform();
    physics::FourVector const across{0, pt * std::cos(phi), pt * std::sin(phi), 0};
    momenta[2 + channel.jets] = (1 - y) * momenta[0] + q2 / shat * momenta[1] + across;
    System const jets{y * momenta[0] + (1 - q2 / shat) * momenta[1] - across, std::sqrt(mass2),
                      momenta[1]};
    int const decays = decay_count(channel);
    return weight * range *
           shed(decays, order, jets, 0, coordinates, spare, momenta + 2,
                momenta[2 + order[decays]]);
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
      double least = boson.mass + larger(channel.jets * pt_min_, leading_pt_min_);
      if (channel.recoilers == 0) least = larger(least, pair_mass_min_);
      double const log_range = std::log(sqrt_s_ / least);
      if (!(log_range > 0)) return 0;
      energy = least * std::exp(u_shat * log_range);
      weight *= square(energy) * log_range / pi;
    }
    physics::FourVector rest{};
    int const decays = decay_count(channel);
    weight *=
        shed(decays, order, at_rest(energy), boson.mass, coordinates, spare, momenta + 2, rest);
    if (channel.recoilers == 0) momenta[2 + order[decays]] = rest;
    boson.place(channel, rest, momenta + 2 + channel.jets);

    double const range = 2 * std::log(sqrt_s_ / energy);
    double const factor = std::exp((u_boost - 0.5) * range);
    momenta[0] = {energy / 2, 0, 0, energy / 2};
    momenta[1] = {energy / 2, 0, 0, -energy / 2};
    for (int leg = 0; leg < 2 + channel.jets + channel.recoilers; ++leg) {
      momenta[leg] = boost_along_z(momenta[leg], factor);
    }
    return weight * range;
  }

  /// Lets a system decay to `decays` massless particles and a rest of `last_mass`.
  WS_HOST_DEVICE double shed(int decays, JetOrder const& order, System const& system,
                             double last_mass, Coordinates& coordinates, Rng& spare,
                             physics::FourVector* outgoing, physics::FourVector& last) const {
    physics::FourVector rest = system.momentum, axis = system.axis;
    double mass = system.mass;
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
  double pt_min_, leading_pt_min_, pair_mass_min_;
};

}  // namespace wellspring::processes
