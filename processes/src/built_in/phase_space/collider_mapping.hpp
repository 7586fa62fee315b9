#pragma once

#include "jet_mixture.hpp"

namespace wellspring::processes {

/// Phase space in the variables of the cuts: each jet's pT, rapidity and azimuth, with the boson
/// taking the recoil, as in Chili (arXiv:2302.10449). Here the jets are drawn in falling pT, each
/// from a mixture that depends on the harder ones.
///
/// The whole density is the product of the mixtures, so all their channels cost one pass. A
/// coordinate says which leg each jet is, and legs keep their own rapidity coordinates, so that
/// the VEGAS map learns that a quark goes forwards.
class ColliderMapping {
 public:
  ColliderMapping(Cuts const& cuts, double sqrt_s)
      : limits_{sqrt_s, cuts.jet_pt, cuts.jet_dr, cuts.jet_kt, cuts.dijet_mass},
        leading_pt_min_{larger(cuts.jet_pt, cuts.leading_jet_pt)} {}

  static int dimension(Channel const& channel) {
    return 1 + larger(3 * channel.jets - 1, 0) + (channel.order_count > 1 ? 1 : 0) +
           BosonDraw::dimension(channel);
  }

  WS_HOST_DEVICE double operator()(Channel const& channel, Coordinates& coordinates, Rng& spare,
                                   physics::FourVector* momenta) const {
    int const jets = channel.jets;
    double const u_leading = jets > 0 ? coordinates.next() : 0;
    double const u_boost = coordinates.next();
    int const order =
        channel.order_count > 1 ? choose_part(coordinates.next(), channel.order_count) : 0;
    JetOrder const& legs = channel.orders[order];
    BosonDraw const boson{channel, coordinates};
    double u_rapidity[max_jets];
    for (int leg = 0; leg < jets; ++leg) u_rapidity[leg] = coordinates.next();
    if (boson.weight == 0) return 0;

    HarderJets harder{.boson_mass = boson.mass, .pt_sum = boson.mass};
    double weight = boson.weight * channel.order_count;
    physics::FourVector total{};
    for (int rank = 0; rank < jets; ++rank) {
      double const u = u_rapidity[legs[rank]];
      Draw const drawn = rank == 0 ? draw_leading(harder, u_leading, u, spare)
                                   : draw_softer(harder, coordinates, u, spare);
      if (!(drawn.density > 0)) return 0;
      weight /= 16 * pi * pi * pi * drawn.density;
      total += momenta[2 + legs[rank]] = harder.add(drawn.jet);
    }
    physics::FourVector const recoil{std::sqrt(square(boson.mass) + physics::pt2(total)), -total.x,
                                     -total.y, 0};
    boson.place(channel, recoil, momenta + 2 + jets);
    return weight * boost_into_beams(total + recoil, u_boost, jets + channel.colourless, momenta);
  }

 private:
  struct Draw {
    Direction jet;
    /// In d^2pT dy.
    double density;
  };

  /// Flat in 1 / (pT + offset): a tail that is heavier than any true one.
  WS_INLINE Draw draw_leading(HarderJets const& none, double u_pt, double u_rapidity,
                              Rng& spare) const {
    constexpr double offset = 30;
    double const first = 1 / (leading_pt_min_ + offset);
    double const range = first - 1 / (limits_.sqrt_s / 2 + offset);
    double const pt = 1 / (first - u_pt * range) - offset;
    Logistic const shape = free_rapidity(none, limits_, pt);
    double const rapidity = shape.draw(u_rapidity);
    return {{pt, rapidity, pi * (2 * spare.uniform() - 1)},
            shape.density(rapidity) / (2 * pi * pt * range * square(pt + offset))};
  }

  WS_INLINE Draw draw_softer(HarderJets const& harder, Coordinates& coordinates, double u_rapidity,
                             Rng& spare) const {
    JetMixture const mixture{harder, limits_};
    Direction const jet =
        mixture.draw({coordinates.next(), coordinates.next(), u_rapidity, spare.uniform()});
    return {jet, mixture.allows(jet) ? mixture.density(jet) : 0};
  }

  /// Gives the whole a rapidity that is flat over the range that keeps both momentum fractions
  /// below 1, and makes the incoming momenta. Returns the weight.
  WS_INLINE double boost_into_beams(physics::FourVector const& total, double u, int outgoing,
                                    physics::FourVector* momenta) const {
    double const s = square(limits_.sqrt_s);
    double const shat = (total.e + total.z) * (total.e - total.z);
    double const range = std::log(s / shat);
    if (!(shat > 0 && range > 0)) return 0;
    double const rising = std::exp((u - 0.5) * range);
    double const half = std::sqrt(shat) / 2;
    momenta[0] = {half * rising, 0, 0, half * rising};
    momenta[1] = {half / rising, 0, 0, -half / rising};
    double const factor = 2 * half * rising / (total.e + total.z);
    for (int leg = 2; leg < 2 + outgoing; ++leg) momenta[leg] = boost_along_z(momenta[leg], factor);
    return range * 2 * pi / s;
  }

  JetLimits limits_;
  double leading_pt_min_;
};

}  // namespace wellspring::processes
