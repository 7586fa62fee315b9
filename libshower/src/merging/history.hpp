#pragma once

#include "clustering.hpp"
#include "wellspring/core/random.hpp"

namespace wellspring::shower {

/// The way from a core process to a hard event. State 0 is the hard event, and state `steps` the
/// core.
struct History {
  /// The best first.
  enum class Kind {
    ordered,         ///< The shower can make it.
    above_the_core,  ///< The same, but for a first emission above the core's scale.
    unordered,
    incomplete,  ///< It ends at a state with jets that no branching gives.
  };

  Span<PartonState const> states;
  int steps = 0;
  Kind kind = Kind::ordered;
  /// Where the shower of each state starts, in GeV^2. None is below the one before it.
  double scales[max_merged_jets + 1] = {};
  /// Whether an incoming parton emits in the step after each state, or in a core with jets.
  bool is_initial[max_merged_jets + 1] = {};

  WS_INLINE PartonState const& core() const { return states[steps]; }
};

/// Walks all histories of an event, depth first, and draws one of the best kind in proportion to
/// the shower's squared amplitude.
struct HistoryFinder {
  Clusterer cluster;
  physics::BornTable born;
  /// The shower's, in GeV^2.
  double cutoff;
  /// Where the shower of a Born event starts, in GeV^2; 0 for the boson's mass.
  double born_start;

  /// `states` begins with the hard event, and has room for one more for each further jet.
  WS_HOST_DEVICE History operator()(Span<PartonState> states, Rng& rng) const {
    double const boson_mass2 = mass2(states[0].boson());
    Choice const choice = choose(states, boson_mass2, rng);
    History history{{states.data(), states.size()}, choice.steps, choice.kind};
    double scale = 0;
    for (int i = 0; i < choice.steps; ++i) {
      Clustering const clustering{states[i], choice.path[i]};
      history.is_initial[i] = states[i].is_incoming(clustering.emitter);
      double const t = cluster(states[i], clustering, states[i + 1]).t;
      history.scales[i] = scale = larger(scale, t);
    }
    bool const has_jets = history.core().further_jets() > 0 && states[0].incoming > 0;
    history.is_initial[choice.steps] = has_jets;
    history.scales[choice.steps] =
        larger(scale, has_jets ? square(ht_prime(history.core()) / 2) : boson_mass2);
    return history;
  }

 private:
  using Kind = History::Kind;

  /// One history of the best kind so far, drawn as they come.
  struct Choice {
    Kind kind = Kind::incomplete;
    int steps = 0;
    int path[max_merged_jets] = {};
    double sum = 0;
  };

  /// The way down to one state.
  struct Level {
    int next = 0;
    /// Of the last clustering, and the product of the factors' sizes.
    double t = 0, weight = 1;
    bool is_ordered = true, has_clustering = false;
  };

  static WS_INLINE double ht_prime(PartonState const& state) {
    physics::FourVector const boson = state.boson();
    double sum = std::sqrt(larger(mass2(boson), 0.0) + pt2(boson));
    for (int i = int{state.incoming}; i < state.size; ++i) sum += pt(state.momenta[i]);
    return sum;
  }

  WS_INLINE double born_weight(PartonState const& core, double boson_mass2) const {
    return born.squared_amplitude(core.flavours[0], core.flavours[1], core.colourless_ids,
                                  boson_mass2, born_along(core.momenta[0], 0, core.colourless));
  }

  static WS_INLINE void offer(Choice& choice, Kind kind, Level const* levels, int steps,
                              double weight, Rng& rng) {
    if (kind > choice.kind || (kind == choice.kind && steps < choice.steps)) return;
    if (kind < choice.kind || steps > choice.steps) choice = {kind, steps};
    choice.sum += weight;
    if (choice.sum > weight && rng.uniform() * choice.sum > weight) return;
    for (int i = 0; i < steps; ++i) choice.path[i] = levels[i].next - 1;
  }

  WS_INLINE Choice choose(Span<PartonState> states, double boson_mass2, Rng& rng) const {
    if (states[0].further_jets() == 0) return {Kind::ordered};
    double const start = born_start > 0 ? born_start : boson_mass2;
    Choice choice;
    Level levels[max_merged_jets];
    levels[0].t = cutoff;
    for (int depth = 0; depth >= 0;) {
      Level& level = levels[depth];
      PartonState const& state = states[depth];
      if (level.next == Clustering::count(state)) {
        if (!level.has_clustering)
          offer(choice, Kind::incomplete, levels, depth, level.weight, rng);
        --depth;
        continue;
      }
      Clustering const clustering{state, level.next++};
      if (!clustering.exists()) continue;
      PartonState& before = states[depth + 1];
      ClusteredStep const step = cluster(state, clustering, before);
      if (!(step.t > 0)) continue;

      bool const is_ordered = level.is_ordered && step.t > level.t && step.factor > 0;
      double const weight = level.weight * std::abs(step.factor);
      if (before.further_jets() > 0) {
        level.has_clustering = true;
        if (is_ordered || choice.kind >= Kind::unordered) {
          levels[++depth] = {0, step.t, weight, is_ordered};
        }
      } else if (double const core = born_weight(before, boson_mass2); core > 0) {
        level.has_clustering = true;
        Kind const kind = !is_ordered      ? Kind::unordered
                          : step.t < start ? Kind::ordered
                                           : Kind::above_the_core;
        offer(choice, kind, levels, depth + 1, weight * core, rng);
      }
    }
    return choice;
  }
};

}  // namespace wellspring::shower
