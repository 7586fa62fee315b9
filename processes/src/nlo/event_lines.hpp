#pragma once

#include "matched_point.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::processes::nlo {

/// The three partons of an H event, or the two of an S event and nothing, without momenta.
struct ColouredPartons {
  physics::Particle lines[3];

  WS_INLINE ColouredPartons(Contribution const& contribution, Flavours const& flavours,
                            bool hadronic) {
    constexpr int tag = 501, new_tag = 502;
    for (int leg = 0; leg < 2; ++leg) lines[leg] = quark(flavours.partons[leg], tag);
    if (contribution.part == Part::emitted_gluon) {
      lines[flavours.partons[0] < 0 ? 0 : 1].anticolour = new_tag;
      lines[2] = hadronic ? gluon(tag, new_tag) : gluon(new_tag, tag);
    } else if (contribution.part == Part::incoming_gluon) {
      int const id = flavours.partons[contribution.emitter];
      lines[contribution.emitter] = id > 0 ? gluon(tag, new_tag) : gluon(new_tag, tag);
      lines[2] = quark(-id, new_tag);
    }
  }

 private:
  WS_INLINE static physics::Particle quark(int id, int tag) {
    return {.id = id, .colour = id > 0 ? tag : 0, .anticolour = id > 0 ? 0 : tag};
  }
  WS_INLINE static physics::Particle gluon(int colour, int anticolour) {
    return {.id = physics::pdg::gluon, .colour = colour, .anticolour = anticolour};
  }
};

/// Whether the leptons are left-handed. `u` is uniform. The interference of the two chiralities, of
/// the order of the taus' squared mass, is shared out in proportion.
WS_INLINE bool draw_left_handed(Contribution const& contribution, MatchedPoint const& point,
                                Flavours const& flavours, double u) {
  double rates[2] = {};
  for (int lepton = 0; lepton < 2; ++lepton) {
    for (int quark = 0; quark < 2; ++quark) {
      auto const own = contribution.couplings.exchange(quark, lepton, square(point.boson_mass));
      rates[lepton] +=
          (square(own.re) + square(own.im)) *
          flavours.squared_amplitude({1, quark == lepton ? 1.0 : -1.0}, point.own_term);
    }
  }
  return u * (rates[0] + rates[1]) <= rates[0];
}

/// Writes an event in the order of the leading order's, turned at random about the beams.
/// Returns the number of lines.
WS_HOST_DEVICE inline int write_lines(physics::Beams const& beams, Contribution const& contribution,
                                      MatchedPoint const& point, Flavours const& flavours, Rng& rng,
                                      physics::Particle* lines) {
  namespace pdg = physics::pdg;
  double const azimuth = 2 * pi * rng.uniform();
  int count = 0;
  auto const add = [&](physics::Particle line, physics::FourVector const& p, int resonance) {
    line.momentum = point.in_laboratory(p, beams, azimuth);
    if (count < 2) {
      line.status = physics::Status::incoming;
    } else {
      line.mother1 = static_cast<std::int16_t>(resonance > 0 ? resonance : 1);
      line.mother2 = static_cast<std::int16_t>(resonance > 0 ? resonance : 2);
    }
    lines[count++] = line;
  };
  Momenta const& momenta = point.momenta;
  int const* const ids = flavours.colourless;
  auto const add_leptons = [&](int resonance) {
    bool const has_tau = pdg::magnitude(ids[0]) == pdg::tau;
    bool const is_left = has_tau && draw_left_handed(contribution, point, flavours, rng.uniform());
    for (int i = 0; i < 2; ++i) {
      physics::Particle lepton{.id = ids[i]};
      if (pdg::magnitude(ids[i]) == pdg::tau) {
        lepton.mass = contribution.channel.recoiler_masses[i];
        lepton.spin = is_left == (ids[i] > 0) ? -1 : 1;
      }
      add(lepton, momenta.colourless[i], resonance);
    }
  };

  ColouredPartons const partons{contribution, flavours, beams.are_hadrons()};
  if (!beams.are_hadrons()) add_leptons(0);
  for (int leg = 0; leg < 2; ++leg) add(partons.lines[leg], momenta.partons[leg], 0);
  if (beams.are_hadrons()) {
    bool const decays = contribution.channel.colourless == 2;
    int const charge = (pdg::three_charge(ids[0]) + pdg::three_charge(ids[1])) / 3;
    add({.mass = point.boson_mass,
         .id = charge == 0 ? pdg::z : charge * pdg::w_plus,
         .status = decays ? physics::Status::resonance : physics::Status::outgoing},
        momenta.boson(), 0);
    if (decays) add_leptons(count);
  }
  if (contribution.part != Part::standard) add(partons.lines[2], momenta.emitted, 0);
  return count;
}

}  // namespace wellspring::processes::nlo
