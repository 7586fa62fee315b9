#include "history_weight.hpp"
#include "selection.hpp"
#include "wellspring/core/atomic.hpp"
#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::shower {
namespace {

using physics::EventHeader;
using physics::Particle;
using physics::Status;

WS_INLINE bool is_parton(Particle const& line) {
  return line.status != Status::resonance && physics::pdg::is_parton(line.id);
}

/// The daughters of a resonance would start to shower at its mass, and not at the history's scale.
WS_INLINE void drop_resonances(EventHeader& header, Span<Particle> lines) {
  std::uint32_t kept = 2;
  for (std::size_t i = 2; i < lines.size(); ++i) {
    if (lines[i].status == Status::resonance) continue;
    Particle& line = lines[kept++] = lines[i];
    line.mother1 = 1;
    line.mother2 = 2;
  }
  header.particle_count = kept;
}

/// Below MergingStatistics::cores.
WS_INLINE int core_of(PartonState const& state) {
  namespace pdg = physics::pdg;
  int const first = state.colourless_ids[0];
  int const charge = (pdg::three_charge(first) + pdg::three_charge(state.colourless_ids[1])) / 3;
  int const kind = charge > 0 ? 0 : charge < 0 ? 1 : pdg::is_neutrino(first) ? 2 : 3;
  return 4 * kind + (pdg::is_lepton(first) ? (pdg::magnitude(first) - pdg::electron) / 2 : 3);
}

struct Classify {
  MergingView merging;
  physics::ConstEventsView hard;
  Selection selection;
  Span<std::uint32_t> keys;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    for (std::size_t i = 0; i < merging.weights.size(); ++i) {
      selection.events.weights(event)[i] = hard.weights(event)[merging.weights[i].source];
    }
    selection.showers[event] = {};
    keys[event] = Partition::dropped;
    EventHeader& header = selection.events.headers[event];
    if (!header.failed) header.vetoed = !admit(header, event);
  }

  WS_INLINE bool admit(EventHeader& header, std::size_t event) const {
    MergingStatistics& statistics = selection.counters->statistics;
    auto const lines = hard.particles(event);
    bool const hadronic = merging.shower.beams.has_hadron();
    bool const is_nlo = header.process <= merging.nlo_processes;
    int jets = -2;
    for (Particle const& line : lines) jets += is_parton(line) ? 1 : 0;
    if (jets > merging.jets) return is_nlo;

    PartonState state;
    // The checks take time in proportion to the square of the size.
    if (lines.size() > 4 * PartonState::capacity || !has_valid_structure(lines) ||
        !has_valid_colour_flow(lines) || !state.load(lines, hadronic)) {
      atomic_add(&statistics.unknown_processes, 1);
      return false;
    }
    if (jets > 0) {
      double const separation2 = state.separation2();
      if (is_nlo) return !(separation2 > merging.scale2);
      if (std::uint64_t const bits = ~to_bits(separation2);
          bits > earlier.lowest_separation[jets]) {
        atomic_max(&statistics.lowest_separation[jets], bits);
      }
      if (!(separation2 > merging.scale2)) return false;
    }
    if ((jets > 0 && !(header.alpha_qcd > 0)) || (hadronic && !(header.factorisation_scale > 0))) {
      atomic_add(&statistics.unknown_scales, 1);
      return false;
    }
    if (!hadronic) drop_resonances(header, selection.events.particles(event));
    atomic_add(&statistics.candidates[core_of(state)][jets], 1);
    keys[event] = jets;
    return true;
  }

  /// Its lowest separations spare most of the atomics.
  MergingStatistics earlier;
};

struct WeighHistories {
  [[maybe_unused]] static constexpr int max_threads = 128;

  MergingView merging;
  Selection selection;
  Span<std::uint32_t const> slots;
  int jets;
  Span<PartonState> all_states;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    std::size_t const event = slots[index];
    EventHeader& header = selection.events.headers[event];
    Span<Particle> const lines = selection.events.particles(event);
    Span<PartonState> const states = all_states.subspan(index * (jets + 1), jets + 1);
    states[0].load({lines.data(), lines.size()}, merging.shower.beams.has_hadron());

    // The shower's trials have the sub-indices from 1 on.
    Rng rng{merging.shower.seed, Stage::shower, header.random_key(), 0};
    double const acceptance = rng.uniform();
    History const history = merging.find_history(states, rng);
    bool const is_nlo = header.process <= merging.nlo_processes;
    header.vetoed =
        is_made_by_shower(history) || (!is_nlo && !reweight(event, history, acceptance));
    if (!header.vetoed) order_trials(event, history);
  }

  /// From a lower multiplicity, as one of its earlier states is below the merging scale.
  WS_INLINE bool is_made_by_shower(History const& history) const {
    for (int i = 1; i < history.steps && history.kind == History::Kind::ordered; ++i) {
      if (!(history.states[i].separation2() > merging.scale2)) return true;
    }
    return false;
  }

  /// Keeps the event with a probability of its merging weight, and gives it any excess over 1.
  WS_INLINE bool reweight(std::size_t event, History const& history, double acceptance) const {
    EventHeader& header = selection.events.headers[event];
    Parameters const& shower = merging.shower;
    HistoryWeight const factors{shower, merging.lowest_pdf_scale, history};
    double const couplings = factors.couplings(shower.alpha_s);
    double const densities = factors.densities(shower.pdf, merging.factorisation_factor);
    double const before = std::pow(header.alpha_qcd, jets) *
                          factors.luminosity(shower.pdf, 0, square(header.factorisation_scale));
    double weight = before != 0 ? couplings * densities / before : 0;
    // A Born event at the boson's mass must not get a weight from rounding.
    if (std::abs(weight - 1) < rounding) weight = 1;
    if (!(std::abs(weight) > acceptance)) return false;

    double const kept = std::copysign(larger(std::abs(weight), 1.0), weight);
    selection.showers[event].excess = static_cast<float>(std::abs(kept) - 1);
    Span<double> const weights = selection.events.weights(event);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      MergedWeight const& varied = merging.weights[i];
      weights[i] *= kept;
      if (varied.coupling >= 0) {
        weights[i] *= factors.couplings(shower.variations[varied.coupling]) / couplings;
      }
      if (varied.member >= 0 || varied.factorisation_factor != 1) {
        weights[i] *=
            factors.densities(varied.member >= 0 ? merging.members[varied.member] : shower.pdf,
                              merging.factorisation_factor * varied.factorisation_factor) /
            densities;
      }
    }

    auto const set = [](double& scale, double value) {
      if (std::abs(scale - value) > rounding * value) scale = value;
    };
    set(header.scale, std::sqrt(history.scales[0]));
    set(header.factorisation_scale,
        merging.factorisation_factor * std::sqrt(history.scales[history.steps]));
    if (jets > 0) {
      double product = 1;
      for (int i = 0; i < jets; ++i) product *= factors.coupling_scale(i);
      header.renormalisation_scale = std::pow(product, 0.5 / jets);
      header.alpha_qcd = std::pow(couplings, 1.0 / jets);
    }
    return true;
  }

  /// Where the trial shower of an earlier state starts, in GeV^2.
  WS_INLINE double start_of(History const& history, int state) const {
    double const born_start = merging.find_history.born_start;
    return born_start > 0 && history.states[state].further_jets() == 0 ? born_start
                                                                       : history.scales[state];
  }

  WS_INLINE void order_trials(std::size_t event, History const& history) const {
    EventHeader const& header = selection.events.headers[event];
    TrialShowers& showers = selection.showers[event];
    auto const has_room = [&](int i) { return start_of(history, i) > history.scales[i - 1]; };
    showers.has_own = jets < merging.jets;
    std::uint32_t count = showers.has_own ? 1 : 0;
    std::uint32_t lines = showers.has_own ? header.particle_count : 0;
    for (int i = 1; i <= history.steps; ++i) {
      if (!has_room(i)) continue;
      ++count;
      lines += history.states[i].line_count();
    }
    if (count == 0) return;
    showers.count = static_cast<std::uint8_t>(count);
    showers.first = atomic_add(&selection.counters->trials, count);

    std::uint32_t trial = showers.first;
    std::uint32_t line = atomic_add(&selection.counters->trial_lines, lines);
    auto const add = [&](EventHeader own, std::uint32_t size, double lowest) {
      own.first_particle = line;
      own.particle_count = size;
      line += size;
      selection.trials.headers[trial] = own;
      selection.trials.all_weights[trial] = 1;
      selection.lowest_scales[trial] = lowest;
      return selection.trials.particles(trial++).data();
    };
    for (int i = 1; i <= history.steps; ++i) {
      if (!has_room(i)) continue;
      constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
      EventHeader const own{.number = header.number,
                            .salt = header.salt ^ (i * golden_ratio),
                            .scale = std::sqrt(start_of(history, i))};
      history.states[i].store(add(own, history.states[i].line_count(), history.scales[i - 1]));
    }
    if (!showers.has_own) return;
    Particle* copy = add(header, header.particle_count, 0);
    for (Particle const& particle : selection.events.particles(event)) *copy++ = particle;
  }

  static constexpr double rounding = 1e-7;
};

struct ApplyVetoes {
  MergingView merging;
  Selection selection;
  physics::ConstEventsView showered;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    EventHeader& header = selection.events.headers[event];
    if (header.vetoed) return;
    TrialShowers const showers = selection.showers[event];
    for (int i = 0; i < showers.count; ++i) {
      std::size_t const trial = showers.first + i;
      bool const is_own = showers.has_own && i == showers.count - 1;
      bool const emits =
          showered.headers[trial].particle_count > selection.trials.headers[trial].particle_count;
      if (emits && (!is_own || is_above_scale(showered.particles(trial)))) {
        header.vetoed = true;
        return;
      }
      for (std::size_t j = 0; j < merging.weights.size() && !is_own; ++j) {
        int const coupling = merging.weights[j].coupling;
        if (coupling >= 0)
          selection.events.weights(event)[j] *= showered.weights(trial)[1 + coupling];
      }
    }
    if (showers.excess > 0) {
      MergingStatistics& statistics = selection.counters->statistics;
      atomic_add(&statistics.overweights, 1);
      atomic_add(&statistics.excess,
                 static_cast<std::uint64_t>(smaller<double>(showers.excess, 1e6) /
                                            MergingStatistics::excess_unit));
    }
  }

  WS_INLINE bool is_above_scale(Span<Particle const> lines) const {
    physics::FourVector partons[PartonState::capacity];
    int count = 0;
    for (std::size_t i = 2; i < lines.size(); ++i) {
      if (is_parton(lines[i])) partons[count++] = lines[i].momentum;
    }
    return separation2(partons, count, merging.shower.beams.has_hadron()) > merging.scale2;
  }
};

struct FoldVariations {
  Span<MergedWeight const> plan;
  physics::ConstEventsView showered;
  Span<double> weights;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    Span<double const> const all = showered.weights(event);
    for (std::size_t i = 0; i < plan.size(); ++i) {
      bool const varies = plan[i].coupling >= 0 && all[0] != 0;
      weights[event * plan.size() + i] =
          varies ? all[i] * (all[plan.size() + plan[i].coupling] / all[0]) : all[i];
    }
  }
};

}  // namespace

void classify(Device const& device, MergingView const& merging,
              physics::ConstEventsView const& hard, Selection const& selection,
              Span<std::uint32_t> keys, MergingStatistics const& earlier) {
  launch(device, hard.size(), Classify{merging, hard, selection, keys, earlier});
}

void weigh_histories(Device const& device, MergingView const& merging, Selection const& selection,
                     Span<std::uint32_t const> slots, int jets, Span<PartonState> states) {
  launch(device, slots.size(), WeighHistories{merging, selection, slots, jets, states});
}

void apply_vetoes(Device const& device, MergingView const& merging, Selection const& selection,
                  physics::ConstEventsView const& showered_trials) {
  launch(device, selection.events.size(), ApplyVetoes{merging, selection, showered_trials});
}

void fold_variations(Device const& device, Span<MergedWeight const> plan,
                     physics::ConstEventsView const& showered, Span<double> weights) {
  launch(device, showered.size(), FoldVariations{plan, showered, weights});
}

}  // namespace wellspring::shower
