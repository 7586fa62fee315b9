#pragma once

#include "common/scales.hpp"
#include "expressions/evaluate_hard.hpp"
#include "matched_view.hpp"
#include "real_emission.hpp"

namespace wellspring::processes::nlo {

/// Terms of a point that passed the cuts, and that share their scales.
struct Piece {
  Angular angular;
  HardScales scales{};
};

/// The phase space of S and H events. An H event is a Born event that one dipole has branched by
/// the shower's own map, which reaches all of the real emission's phase space.
class MatchedPoint {
 public:
  /// In the rest frame of the collision, up to a rotation about the beams.
  Momenta momenta{};
  double boson_mass = 0;
  /// With hadron beams, the momentum fractions of the incoming partons.
  double fractions[2] = {1, 1};
  /// Phase space, flux and units; 0 for a point that is left out.
  double weight = 0;
  /// The Born term of an S event; or the real emission, and the negatives of its dipoles. A dipole
  /// has the cuts and scales of the Born event that it belongs to, as the S events have.
  Piece pieces[3];
  int piece_count = 0;
  /// Those of the event itself.
  HardScales scales{};
  /// Where the shower starts, in GeV.
  double start = 0;
  /// With hadron beams, the coordinate for an S event's integral over x.
  double convolution = 0;
  /// With hadron beams, the event's own squared amplitude, without any subtraction.
  Angular own_term;

  static int dimension(Contribution const& contribution, bool hadronic) {
    bool const is_standard = contribution.part == Part::standard;
    if (!hadronic) return is_standard ? 1 : 4;
    return BosonDraw::dimension(contribution.channel) + (is_standard ? 2 : 3);
  }

  WS_INLINE MatchedPoint(MatchedView const& process, Contribution const& contribution,
                         Coordinates coordinates, Rng& spare) {
    start = process.born.beams.sqrt_s();
    if (process.born.beams.are_hadrons()) {
      collide_hadrons(process, contribution, coordinates);
    } else {
      collide_leptons(process, contribution, coordinates, spare);
    }
    if (piece_count == 0) weight = 0;
  }

  /// Takes one of `momenta` to the laboratory.
  WS_INLINE physics::FourVector in_laboratory(physics::FourVector const& p,
                                              physics::Beams const& beams, double azimuth) const {
    double const cosine = std::cos(azimuth), sine = std::sin(azimuth);
    return boost_along_z({p.e, cosine * p.x - sine * p.y, sine * p.x + cosine * p.y, p.z},
                         boost_to_laboratory(beams));
  }

 private:
  using Recoil = physics::CataniSeymourRecoil;

  /// Of kT^2 / M^2. Below it the subtraction is lost in rounding, and what is left out is a share
  /// of the cross section of the same order.
  static constexpr double least_kt2 = 1e-10;

  /// The subtracted terms go as the inverse roots of y and 1 - z, so these are drawn as squares.
  WS_INLINE void collide_leptons(MatchedView const& process, Contribution const& contribution,
                                 Coordinates& coordinates, Rng& spare) {
    boson_mass = process.born.beams.sqrt_s();
    double const energy = boson_mass / 2;
    double const cosine = 2 * coordinates.next() - 1;
    double const across = energy * std::sqrt((1 - cosine) * (1 + cosine));
    momenta = {{{energy, across, 0, energy * cosine}, {energy, -across, 0, -energy * cosine}},
               {{energy, 0, 0, energy}, {energy, 0, 0, -energy}}};
    weight = pb_gev2 / (16 * pi * square(boson_mass));
    // require_matchable refuses the scales that would need momenta.
    scales = scales_of(process.born, {contribution.state, nullptr});
    if (contribution.part == Part::standard) {
      add({momenta.born_along(momenta.partons[0], 0), scales});
      return;
    }

    double const root_y = coordinates.next(), root_zbar = coordinates.next();
    double const y = square(root_y), z = 1 - square(root_zbar);
    physics::DipolePoint const point{.z = z, .y = y, .kt2 = y * z * (1 - z)};
    weight *= point.kt2 < least_kt2 ? 0 : 4 * root_y * root_zbar * (1 - y);
    if (weight == 0) return;
    int const emitter = spare.uniform() < 0.5 ? 0 : 1;
    take(Recoil::branch(physics::DipoleType::ff, point, 2 * pi * coordinates.next(),
                        momenta.partons[emitter], momenta.partons[1 - emitter]),
         emitter);
    add({final_state_gluon(momenta).subtracted(), scales});
    start = boson_mass * std::sqrt(point.kt2 * (process.h_start == HardStart::gaps ? y : 1));
  }

  WS_INLINE void collide_hadrons(MatchedView const& process, Contribution const& contribution,
                                 Coordinates& coordinates) {
    double const u_rapidity = coordinates.next();
    BosonDraw const boson{contribution.channel, coordinates};
    boson_mass = boson.mass;
    double const root_tau = boson_mass / process.born.beams.sqrt_s();
    if (boson.weight == 0 || !(root_tau < 1)) return;
    double const range = -2 * std::log(root_tau);
    double const rising = std::exp((u_rapidity - 0.5) * range);
    fractions[0] = root_tau * rising;
    fractions[1] = root_tau / rising;
    if (!(larger(fractions[0], fractions[1]) < 1)) return;
    weight = pb_gev2 * boson.weight * range * pi / square(square(boson_mass));

    double const energy = boson_mass / 2;
    momenta.partons[0] = {energy, 0, 0, energy};
    momenta.partons[1] = {energy, 0, 0, -energy};
    boson.place(contribution.channel, {boson_mass, 0, 0, 0}, momenta.colourless);
    momenta.mass_terms = {contribution.couplings, boson.masses, square(boson_mass)};
    if (contribution.part == Part::standard) {
      own_term = momenta.born_along(momenta.partons[0], 0);
      scales = offer(process, contribution.state, momenta, own_term);
      convolution = coordinates.next();
    } else {
      emit_from_beam(process, contribution, coordinates);
    }
  }

  /// A real emission and its dipole may lie on two sides of a cut, and then nothing cancels the
  /// pole in kT. Drawing ln x and the angle to either beam as squares keeps the variance finite.
  WS_INLINE void emit_from_beam(MatchedView const& process, Contribution const& contribution,
                                Coordinates& coordinates) {
    int const emitter = contribution.emitter;
    double const log_range = -std::log(fractions[emitter]);
    double const u_x = coordinates.next(), u_angle = coordinates.next();
    double const x = std::exp(-log_range * square(u_x));
    double const half_angle = pi / 2 * square(u_angle) * (3 - 2 * u_angle);
    double const squaring = 12 * u_x * u_angle * (1 - u_angle);
    double const v = (1 - x) * square(std::sin(half_angle));
    double const other_v = (1 - x) * square(std::cos(half_angle));
    physics::DipolePoint const point{.z = 1 - other_v, .x = x, .y = v, .kt2 = v * other_v / x};
    weight *=
        v * other_v < least_kt2 * x ? 0 : squaring * x * log_range * pi * std::sqrt(v * other_v);
    if (weight == 0) return;
    fractions[emitter] /= x;

    // The boost comes first, as the boson's mass would be lost in rounding at small x otherwise.
    double const boost = emitter == 0 ? std::sqrt(x) : 1 / std::sqrt(x);
    physics::FourVector const p = boost_along_z(momenta.partons[emitter], boost);
    physics::FourVector const n = boost_along_z(momenta.partons[1 - emitter], boost);
    physics::BranchedDipole const after = Recoil::branch(physics::DipoleType::ii, point, 0, p, n);
    auto const recoil = Recoil::others(point, p, n, after);
    for (auto& particle : momenta.colourless) particle = recoil(boost_along_z(particle, boost));
    take(after, emitter);

    bool const both_emit = contribution.part == Part::emitted_gluon;
    RealEmission const terms =
        both_emit ? initial_state_gluon(momenta) : incoming_gluon(momenta, emitter);
    FinalState with_jet = contribution.state;
    with_jet.jets = 1;
    own_term = terms.exact;
    scales = offer(process, with_jet, momenta, own_term);
    InitialStateEmission const emission{momenta};
    for (int leg = 0; leg < 2; ++leg) {
      if (!both_emit && leg != emitter) continue;
      offer(process, contribution.state, emission.before(leg), -1.0 * terms.dipoles[leg]);
    }
    if (process.h_start == HardStart::kt) start = boson_mass * std::sqrt(point.kt2);
  }

  /// Adds the term of an event with hadron beams if its leptons pass the cuts. Returns its scales.
  WS_HOST_DEVICE HardScales offer(MatchedView const& process, FinalState const& state,
                                  Momenta const& event, Angular const& term) {
    ProcessView const& born = process.born;
    double const boost = boost_to_laboratory(born.beams);
    physics::FourVector lines[5] = {{}, {}, boost_along_z(event.emitted, boost)};
    for (int i = 0; i < 2; ++i)
      lines[2 + state.jets + i] = boost_along_z(event.colourless[i], boost);
    HardScales its_scales = scales_of(born, {state, lines});
    FinalState leptons = state;
    leptons.jets = 0;
    bool passes = born.cuts.pass({leptons, lines + state.jets});
    if (!process.expressions.empty()) {
      HardValues const values = evaluate_hard<physics::Vocabulary::jets, 5>(
          process.expressions, born.beams, {state, lines}, state.colourless_ids);
      passes = passes && values.passes;
      if (born.renormalisation.kind == Scale::Kind::expression) {
        its_scales.renormalisation = usable(
            values.outputs[renormalisation_output] * born.scale_factors.renormalisation, passes);
      }
      if (born.factorisation.kind == Scale::Kind::expression) {
        its_scales.factorisation =
            usable(values.outputs[factorisation_output] * born.scale_factors.factorisation, passes);
      }
    }
    if (passes) add({term, its_scales});
    return its_scales;
  }

  /// A term whose scale is not positive makes the weight undefined, which the integrator reports.
  WS_INLINE double usable(double scale, bool counts) {
    if (HardValues::is_scale(scale)) return scale;
    if (counts) weight = physics::undefined;
    return boson_mass;
  }

  /// Here "sqrt_shat" is the boson's mass, which no emission changes.
  WS_INLINE HardScales scales_of(ProcessView const& born, HardPoint const& event) const {
    auto const value = [&](ScaleView const& scale) {
      return scale.kind == Scale::Kind::sqrt_shat ? boson_mass : scale_of(scale, event);
    };
    return {value(born.renormalisation) * born.scale_factors.renormalisation,
            value(born.factorisation) * born.scale_factors.factorisation};
  }

  WS_INLINE void add(Piece const& piece) {
    HardScales const last = pieces[larger(piece_count - 1, 0)].scales;
    if (piece_count > 0 && last.renormalisation == piece.scales.renormalisation &&
        last.factorisation == piece.scales.factorisation) {
      pieces[piece_count - 1].angular = pieces[piece_count - 1].angular + piece.angular;
    } else {
      pieces[piece_count++] = piece;
    }
  }

  WS_INLINE double boost_to_laboratory(physics::Beams const& beams) const {
    return std::sqrt(fractions[0] * beams.energy[0] / (fractions[1] * beams.energy[1]));
  }

  WS_INLINE void take(physics::BranchedDipole const& dipole, int emitter) {
    momenta.partons[emitter] = dipole.emitter;
    momenta.partons[1 - emitter] = dipole.spectator;
    momenta.emitted = dipole.emitted;
  }
};

}  // namespace wellspring::processes::nlo
