#pragma once

#include "clustering.hpp"
#include "top_pair_born.hpp"
#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/core/detail/warp.hpp"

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
  /// Whether the dipole of the two incoming partons emits in the step after each state.
  bool is_initial[max_merged_jets + 1] = {};

  WS_INLINE PartonState const& core() const { return states[steps]; }
};

/// A history's entry in the draw among all of an event. The largest `word` wins.
///
/// Among histories of one kind and length, that is the one with the largest weight over an
/// exponential random number, so each wins in proportion to its weight. The number depends on the
/// event and the path alone. Any threads may therefore share the histories, and give the same bits.
struct Ticket {
  using Kind = History::Kind;

  /// From the top: the rank, the leading bits of that ratio, and the path. 0 stands for the event
  /// itself, as an incomplete history without steps.
  std::uint64_t word = 0;

  /// `path` holds the place of each step among the Clusterings of its state, the first lowest.
  static WS_INLINE Ticket make(Kind kind, int steps, std::uint32_t path, double weight,
                               std::uint64_t event_key) {
    std::uint64_t const bits = mix_bits(event_key + (path + 1) * golden_ratio);
    double const exponential = -std::log((static_cast<double>(bits >> 12) + 0.5) * 0x1p-52);
    std::uint64_t const ratio = to_bits(weight / exponential) << 1 >> (path_bits + rank_bits);
    auto const rank = static_cast<std::uint64_t>(
        kind == Kind::incomplete ? steps : highest_rank - static_cast<int>(kind));
    return {rank << (64 - rank_bits) | ratio << path_bits | path};
  }

  WS_INLINE Kind kind() const {
    return rank() < max_merged_jets ? Kind::incomplete : static_cast<Kind>(highest_rank - rank());
  }
  /// For an event with so many further jets.
  WS_INLINE int steps(int jets) const { return kind() == Kind::incomplete ? rank() : jets; }
  WS_INLINE int place(int step) const {
    return static_cast<int>(word >> (step_bits * step)) & ((1 << step_bits) - 1);
  }

  static constexpr int step_bits = 5;
  static constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

 private:
  static constexpr int path_bits = step_bits * max_merged_jets, rank_bits = 3;
  /// Incomplete histories rank by their steps, and below the three other kinds.
  static constexpr int highest_rank = max_merged_jets + 2;
  static_assert(highest_rank < 1 << rank_bits);

  WS_INLINE int rank() const { return static_cast<int>(word >> (64 - rank_bits)); }
};

/// Which of an event's histories one thread walks.
struct HistorySearch {
  /// At each of the first `split_steps` steps, the clusterings are dealt out in 2^3 ways.
  static constexpr int bits_a_step = 3;

  /// Ordered histories are few and quickly found. The others are needed only if there is none.
  bool is_ordered = false;
  int split_steps = 0;
  /// Below `parts()`.
  std::uint32_t part = 0;

  WS_INLINE std::uint32_t parts() const { return 1U << (bits_a_step * split_steps); }
  WS_INLINE bool takes(int step, std::uint32_t place) const {
    return step >= split_steps ||
           ((part >> (bits_a_step * step)) ^ place) % (1U << bits_a_step) == 0;
  }
};

/// Draws one of an event's histories of the best kind, in proportion to the shower's squared
/// amplitude.
struct HistoryFinder {
  Clusterer cluster;
  physics::BornTable born;
  /// The shower's, in GeV^2.
  double cutoff;
  /// Where the shower of a Born event starts, in GeV^2; 0 for the core's scale.
  double born_start;

  /// Walks depth first, and returns the best ticket. The event has further jets, and `room` has a
  /// state for each.
  WS_HOST_DEVICE Ticket walk(PartonState const& event, Span<PartonState> room,
                             std::uint64_t event_key, HistorySearch search) const {
    double const boson_mass2 = mass2(event.boson());
    Ticket best;
    Level levels[max_merged_jets];
    levels[0].t = cutoff;
    auto const state_at = [&](int depth) -> PartonState const& {
      return depth == 0 ? event : room[depth - 1];
    };
    for (int depth = 0;;) {
      Lanes const lanes{};
      Clustering clustering;
      while (depth >= 0 && !clustering.exists()) {
        clustering = levels[depth].clusterings.next(state_at(depth));
        if (!clustering.exists()) {
          --depth;
        } else if (!search.takes(depth, levels[depth].passed++)) {
          clustering = {};
        }
      }
      lanes.rejoin();
      if (depth < 0) return best;

      Level const& level = levels[depth];
      PartonState& before = room[depth];
      ClusteredStep const step =
          cluster(state_at(depth), clustering, before, search.is_ordered ? level.t : 0);
      if (!(step.t > 0) || (search.is_ordered && !(step.factor > 0))) continue;
      std::uint32_t const path = level.path | (level.passed - 1) << (Ticket::step_bits * depth);
      double weight = level.weight * std::abs(step.factor);
      int const steps = depth + 1;
      Kind kind = Kind::incomplete;
      if (before.further_jets() > 0) {
        levels[++depth] = {{}, 0, path, step.t, weight};
        if (search.is_ordered || best.kind() != Kind::incomplete) continue;
      } else {
        double const core = born_weight(before, boson_mass2);
        if (!(core > 0)) continue;
        weight *= core;
        kind = search.is_ordered ? kind_of_ordered(before, step.t, boson_mass2) : Kind::unordered;
      }
      best.word = larger(best.word, Ticket::make(kind, steps, path, weight, event_key).word);
    }
  }

  /// `states` begins with the hard event, and has room for one more for each further jet.
  WS_HOST_DEVICE History replay(Span<PartonState> states, Ticket ticket) const {
    int const jets = states[0].further_jets();
    History history{{states.data(), states.size()},
                    ticket.steps(jets),
                    jets == 0 ? Kind::ordered : ticket.kind()};
    double scale = 0;
    for (int i = 0; i < history.steps; ++i) {
      Clusterings clusterings;
      for (int place = 0; place < ticket.place(i); ++place) clusterings.next(states[i]);
      Clustering const clustering = clusterings.next(states[i]);
      history.is_initial[i] =
          states[i].is_incoming(clustering.emitter) && states[i].is_incoming(clustering.spectator);
      history.scales[i] = scale = larger(scale, cluster(states[i], clustering, states[i + 1]).t);
    }
    history.scales[history.steps] =
        larger(scale, core_scale2(history.core(), mass2(states[0].boson())));
    return history;
  }

  /// Of a state without further jets.
  WS_INLINE double born_weight(PartonState const& core, double boson_mass2) const {
    if (core.has_tops()) return top_pair_born(core);
    return born.squared_amplitude(core.flavours[0], core.flavours[1], core.colourless_ids,
                                  boson_mass2, born_along(core.momenta[0], 0, core.colourless));
  }

 private:
  using Kind = History::Kind;

  /// A state on the way down.
  struct Level {
    Clusterings clusterings;
    /// How many of those have come up, and the path to this state.
    std::uint32_t passed = 0, path = 0;
    /// Of the last clustering, and the product of the factors' sizes.
    double t = 0, weight = 1;
  };

  /// The boson's mass, or with tops or jets from hadron beams HT'/2.
  static WS_INLINE double core_scale2(PartonState const& core, double boson_mass2) {
    if (core.incoming == 0 || core.size == core.incoming) return boson_mass2;
    physics::FourVector const boson = core.boson();
    double sum = std::sqrt(larger(mass2(boson), 0.0) + pt2(boson));
    for (int i = int{core.incoming}; i < core.size; ++i) {
      sum += std::sqrt(pt2(core.momenta[i]) + core.mass2_of(i));
    }
    return square(sum / 2);
  }

  WS_INLINE Kind kind_of_ordered(PartonState const& core, double t, double boson_mass2) const {
    double const start = born_start > 0 ? born_start : core_scale2(core, boson_mass2);
    return t < start ? Kind::ordered : Kind::above_the_core;
  }
};

}  // namespace wellspring::shower
