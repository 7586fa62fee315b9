#pragma once

#include "underlying_event/remnant.hpp"
#include "wellspring/core/detail/sector_store.hpp"
#include "wellspring/physics/event_check.hpp"

// The parts of a complete event that have two incoming partons of their own. A thread takes one, so
// that the thread of the whole event reads and writes none of their lines.
namespace wellspring::hadrons {

/// E + pz for side 0, and E - pz for side 1.
WS_INLINE double light_cone(physics::FourVector const& p, int side) {
  return side == 0 ? p.e + p.z : p.e - p.z;
}

/// The Lorentz transformation that adds `slope` times light_cone(p, side) to each pT. It leaves
/// that component and the other beam's direction as they are, so it gives one incoming parton a kT.
WS_INLINE physics::FourVector tilt(physics::FourVector const& p, int side, TransverseVector slope) {
  double const along = light_cone(p, side);
  double const half_change =
      slope.x * p.x + slope.y * p.y + (square(slope.x) + square(slope.y)) * along / 2;
  return {p.e + half_change, p.x + slope.x * along, p.y + slope.y * along,
          p.z + (side == 0 ? -half_change : half_change)};
}

/// The hard process or a scatter, with its shower.
struct alignas(32) System {
  /// What it takes from one beam.
  struct Leg {
    double fraction = 0, valence_probability = 0;
    std::int32_t id = 0, colour = 0, anticolour = 0;
    /// The colour of an outgoing gluon that has this leg's anticolour; 0 if none has.
    std::int32_t gluon_colour = 0;
    /// In the complete event: the tag that takes the place of `colour`, and the `tilt` for its kT.
    std::int32_t joined_colour = 0;
    TransverseVector slope;
  };

  /// The sums of the outgoing momenta, and of those that take the recoil.
  physics::FourVector outgoing{}, moving{};
  Span<physics::Particle const> lines;
  double pt = 0, mass = 0;
  Leg legs[2];
  std::int32_t largest_tag = 0, tag_offset = 0;
  /// With a lepton beam: the factor on E + pz of the partons.
  double boost = 1;
  /// Where its lines go, but for the incoming ones. Null if it is left out.
  physics::Particle* target = nullptr;

  WS_INLINE System(Span<physics::Particle const> own, double scale, ScatterModel const& model)
      : lines{own}, pt{scale} {
    if (lines.size() <= 2) return;
    mass = physics::mass(lines[0].momentum + lines[1].momentum);
    WS_UNROLL
    for (int side = 0; side < 2; ++side) {
      physics::Particle const& parton = incoming(side);
      Leg& leg = legs[side];
      leg.fraction = parton.momentum.e / model.beams.energy[side];
      leg.id = parton.id, leg.colour = parton.colour, leg.anticolour = parton.anticolour;
      if (!model.beams.is_hadron(side) || !(leg.fraction < 1)) continue;
      int const in_proton = model.beams.id[side] > 0 ? leg.id : -leg.id;
      leg.valence_probability = Remnant::valence_probability(in_proton, leg.fraction, model);
    }
    for (physics::Particle const& line : lines) {
      largest_tag = larger(largest_tag, larger(line.colour, line.anticolour));
      if (line.status != physics::Status::outgoing) continue;
      outgoing += line.momentum;
      if (takes_recoil(line, model.beams)) moving += line.momentum;
      WS_UNROLL
      for (Leg& leg : legs) {
        if (line.anticolour != 0 && line.anticolour == leg.anticolour)
          leg.gluon_colour = line.colour;
      }
    }
  }

  WS_INLINE physics::Particle const& incoming(int side) const {
    return lines[(lines[0].momentum.z > lines[1].momentum.z) == (side == 0) ? 0 : 1];
  }
  WS_INLINE std::int32_t tag(std::int32_t own) const { return own == 0 ? 0 : own + tag_offset; }
  WS_INLINE physics::FourVector moved(physics::FourVector const& p) const {
    return tilt(tilt(p, 0, legs[0].slope), 1, legs[1].slope);
  }

  WS_INLINE void write(physics::Beams const& beams) const {
    for (std::size_t i = 2; i < lines.size() && target != nullptr; ++i) {
      physics::Particle line = lines[i];
      if (takes_recoil(line, beams)) line.momentum = boosted(moved(line.momentum));
      if (parent_resonance(line) < 0) line.mother1 = 1, line.mother2 = 2;
      line.colour = line.colour == legs[0].colour   ? legs[0].joined_colour
                    : line.colour == legs[1].colour ? legs[1].joined_colour
                                                    : tag(line.colour);
      line.anticolour = tag(line.anticolour);
      store_by_sectors(target[i - 2], line);
    }
  }

 private:
  /// With a lepton beam, the partons alone take the kT and the recoil, which keeps x and Q^2.
  WS_INLINE static bool takes_recoil(physics::Particle const& line, physics::Beams const& beams) {
    return beams.are_hadrons() ||
           (parent_resonance(line) < 0 && !physics::pdg::is_lepton(line.id) &&
            line.id != physics::pdg::photon && line.status == physics::Status::outgoing);
  }

  WS_INLINE physics::FourVector boosted(physics::FourVector const& p) const {
    if (boost == 1) return p;
    double const plus = light_cone(p, 0) * boost, minus = light_cone(p, 1) / boost;
    return {(plus + minus) / 2, p.x, p.y, (plus - minus) / 2};
  }
};

}  // namespace wellspring::hadrons
