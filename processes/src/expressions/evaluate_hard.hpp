#pragma once

#include "card_expressions.hpp"
#include "wellspring/physics/detail/evaluator.hpp"

// The card's expressions, as the kernels of a process run them.
namespace wellspring::processes {

/// Each jet is one parton, which is given as a gluon. The point has up to `most_legs` particles.
template <physics::Vocabulary vocabulary, int most_legs = max_legs>
WS_NOINLINE HardValues evaluate_hard(Span<physics::Instruction const> program,
                                     physics::Beams const& beams, HardPoint const& point,
                                     int const* other_ids) {
  int const first_other = 2 + point.jet_count();
  int legs = first_other + point.colourless_count() + point.heavy_count();
  physics::Particle entries[most_legs + max_decayed];
  for (int leg = 0; leg < legs; ++leg) {
    entries[leg].momentum = point.momenta[leg];
    entries[leg].id = leg < first_other ? physics::pdg::gluon + 0 : other_ids[leg - first_other];
    if (leg < 2) entries[leg].status = physics::Status::incoming;
  }
  int const given = legs;
  for (DecayedParticle const& decay : point.state.decayed) {
    if (decay.products == 0) continue;
    physics::Particle& decayed = entries[legs++];
    decayed.id = decay.id;
    decayed.status = physics::Status::resonance;
    for (int leg = 2; leg < given; ++leg) {
      if ((decay.products >> leg & 1) != 0) decayed.momentum += point.momenta[leg];
    }
  }
  constexpr std::size_t clusters =
      vocabulary == physics::Vocabulary::all ? 2 * most_legs : most_legs - 2;
  physics::Cluster space[clusters];
  physics::ObjectDefinitions const definitions{.beams = beams};
  HardValues values{false, {physics::undefined, physics::undefined, physics::undefined}};
  values.passes = physics::evaluate<vocabulary>(
      program, {definitions, {entries, static_cast<std::size_t>(legs)}, {space, clusters}},
      [&values](int output, double value, double, double) { values.outputs[output] = value; });
  return values;
}

}  // namespace wellspring::processes
