#pragma once

#include "jet_axes.hpp"

namespace wellspring::processes {

/// Phase space in the variables of the cuts: each jet's pT, rapidity and azimuth, with the boson
/// taking the recoil, as in Chili (arXiv:2302.10449). Here the jets are drawn in falling pT, each
/// from a mixture that depends on the harder ones.
///
/// The whole density is the product of the mixtures, so all their channels cost one pass.
/// `Axes` says what the coordinates stand for.
///
/// A top pair takes the boson's place, and so does the hardest jet where there are only jets.
template <class Axes>
class ColliderMapping {
 public:
  ColliderMapping(Cuts const& cuts, double sqrt_s)
      : limits_{sqrt_s, cuts.jet_pt, cuts.jet_dr, cuts.jet_kt, cuts.dijet_mass},
        leading_pt_min_{larger(cuts.jet_pt, cuts.leading_jet_pt)} {}

  WS_HOST_DEVICE double operator()(Channel const& channel, Coordinates& coordinates, Rng& spare,
                                   physics::FourVector* momenta) const {
    int const jets = drawn_jets(channel);
    bool const recoil_is_jet = channel.recoilers == 0;
    Axes axes{channel, coordinates, spare};
    BosonDraw const& boson = axes.boson();
    int const recoiler = recoil_is_jet ? axes.next_leg() : jets;
    if (boson.weight == 0) return 0;

    // The hardest jet has at most the sum of the others' pT.
    double const pt_min =
        recoil_is_jet ? larger(limits_.pt, leading_pt_min_ / jets) : leading_pt_min_;
    double const scale = recoil_is_jet ? pt_min + 1 : boson.mass;
    HarderJets harder{.boson_mass = scale, .pt_sum = scale, .recoil_is_jet = recoil_is_jet};
    double weight = boson.weight;
    physics::FourVector total{};
    for (int rank = 0; rank < jets; ++rank) {
      int const leg = axes.next_leg();
      Draw const drawn = rank == 0 ? draw_leading(harder, pt_min, axes, leg, spare)
                                   : draw_softer(harder, axes, leg);
      if (!(drawn.density > 0 && axes.weight() > 0)) return 0;
      weight /= 16 * pi * pi * pi * drawn.density;
      if (rank == 0 && recoil_is_jet) harder.boson_mass = harder.pt_sum = drawn.jet.pt;
      total += momenta[2 + leg] = harder.add(drawn.jet);
    }
    physics::FourVector const recoil{std::sqrt(square(boson.mass) + physics::pt2(total)), -total.x,
                                     -total.y, 0};
    if (recoil_is_jet) {
      // Two jets have equal pT, so no order tells identical ones apart.
      if (jets == 1) weight /= channel.symmetry_factor;
      if (jets > 1 && recoil.e < harder.jets[0].pt) return 0;
      momenta[2 + recoiler] = recoil;
    }
    boson.place(channel, recoil, momenta + 2 + jets);
    return weight * axes.weight() *
           boost_into_beams(total + recoil, axes.boost(), channel.jets + channel.recoilers,
                            momenta);
  }

 private:
  struct Draw {
    Direction jet;
    /// In d^2pT dy.
    double density;
  };

  /// Flat in 1 / (pT + offset): a tail that is heavier than any true one.
  WS_INLINE Draw draw_leading(HarderJets const& none, double pt_min, Axes& axes, int leg,
                              Rng& spare) const {
    constexpr double offset = 30;
    double const first = 1 / (pt_min + offset);
    double const range = first - 1 / (limits_.sqrt_s / 2 + offset);
    double const pt = 1 / (first - axes.leading_pt() * range) - offset;
    Logistic const shape = free_rapidity(none, limits_, pt);
    double const rapidity = shape.draw(axes.leading_rapidity(leg));
    return {{pt, rapidity, pi * (2 * spare.uniform() - 1)},
            shape.density(rapidity) / (2 * pi * pt * range * square(pt + offset))};
  }

  WS_INLINE Draw draw_softer(HarderJets const& harder, Axes& axes, int leg) const {
    JetMixture const mixture{harder, limits_};
    Direction const jet = axes.softer(mixture, leg, harder.count);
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
