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

/// Below MergingStatistics::top_decays, for the top or the antitop.
WS_INLINE int decay_of(Span<Particle const> lines, int id) {
  namespace pdg = physics::pdg;
  int top = 2;
  while (lines[top].id != id) ++top;
  for (int i = top + 1; i < static_cast<int>(lines.size()); ++i) {
    if (pdg::is_charged_lepton(lines[i].id) && descends_from(lines.data(), i, top))
      return (pdg::magnitude(lines[i].id) - pdg::electron) / 2;
  }
  return lines[top].status == Status::resonance ? 3 : 4;
}

/// Below MergingStatistics::cores.
WS_INLINE int core_of(PartonState const& state, Span<Particle const> lines) {
  namespace pdg = physics::pdg;
  if (state.has_tops()) {
    return MergingStatistics::boson_cores +
           MergingStatistics::top_decays * decay_of(lines, pdg::top) + decay_of(lines, -pdg::top);
  }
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
    auto const refuse = [](std::uint64_t& counter) {
      atomic_add(&counter, 1);
      return false;
    };
    // The checks take time in proportion to the square of the size.
    if (lines.size() > 4 * PartonState::capacity || !has_valid_structure(lines))
      return refuse(statistics.unknown_processes);
    int jets = hadronic ? 0 : -2;
    for (int i = 2; i < static_cast<int>(lines.size()); ++i) {
      // The quarks of a W or Z must not get the event dropped before it is refused.
      if (is_jet(lines, i) && !(hadronic && parent_resonance(lines[i]) >= 0)) ++jets;
    }
    if (jets > merging.jets) return is_nlo;

    PartonState state;
    if (!has_valid_colour_flow(lines) || !state.load(lines, hadronic))
      return refuse(statistics.unknown_processes);
    for (int i = 0; i < state.size; ++i) {
      if (merging.is_left_to_shower(state.flavours[i])) return refuse(statistics.heavy_quarks);
    }
    if (jets > 0) {
      double const separation2 = state.separation2();
      if (is_nlo) return !(separation2 > merging.scale2);
      if (std::uint64_t const bits = ~to_bits(separation2); bits > earlier_separations[jets]) {
        atomic_max(&statistics.lowest_separation[jets], bits);
      }
      if (!(separation2 > merging.scale2)) return false;
    }
    if ((jets + state.born_order() > 0 && !(header.alpha_qcd > 0)) ||
        (hadronic && !(header.factorisation_scale > 0))) {
      return refuse(statistics.unknown_scales);
    }
    if (!hadronic) drop_resonances(header, selection.events.particles(event));
    atomic_add(&statistics.candidates[core_of(state, lines)][jets], 1);
    keys[event] = jets;
    return true;
  }

  /// The lowest of the batches before, which spare most of the atomics.
  std::uint64_t earlier_separations[max_merged_jets + 1];
};

struct WeighHistories {
  [[maybe_unused]] static constexpr int max_threads = 128;

  MergingView merging;
  Selection selection;
  Histories histories;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    std::size_t const event = histories.slots[index];
    EventHeader& header = selection.events.headers[event];
    double const acceptance = HistoryNumbers{merging.shower.seed, header}.acceptance;
    History const history =
        merging.find_history.replay(histories.states_of(index), histories.tickets[index]);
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
    double const born = factors.born_couplings(shower.pdf, merging.renormalisation_factor);
    double const densities = factors.densities(shower.pdf, merging.factorisation_factor);
    int const order = histories.jets + history.core().born_order();
    double const before = std::pow(header.alpha_qcd, order) *
                          factors.luminosity(shower.pdf, 0, square(header.factorisation_scale));
    double weight = before != 0 ? couplings * born * densities / before : 0;
    // A Born event at the core's scale must not get a weight from rounding.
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
      physics::PdfView const& pdf =
          varied.member >= 0 ? merging.members[varied.member] : shower.pdf;
      weights[i] *= factors.born_couplings(
                        pdf, merging.renormalisation_factor * varied.renormalisation_factor) /
                    born;
      if (varied.member >= 0 || varied.factorisation_factor != 1) {
        weights[i] *=
            factors.densities(pdf, merging.factorisation_factor * varied.factorisation_factor) /
            densities;
      }
    }

    auto const set = [](double& scale, double value) {
      if (std::abs(scale - value) > rounding * value) scale = value;
    };
    set(header.scale, std::sqrt(history.scales[0]));
    set(header.factorisation_scale,
        merging.factorisation_factor * std::sqrt(history.scales[history.steps]));
    if (order > 0) {
      double product =
          std::pow(square(merging.renormalisation_factor) * history.scales[history.steps],
                   history.core().born_order());
      for (int i = 0; i < histories.jets; ++i) product *= factors.coupling_scale(i);
      set(header.renormalisation_scale, std::pow(product, 0.5 / order));
      set(header.alpha_qcd, std::pow(couplings * born, 1.0 / order));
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
    showers.has_own = histories.jets < merging.jets;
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
      EventHeader const own{.number = header.number,
                            .salt = header.salt ^ (i * Ticket::golden_ratio),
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
      Span<Particle const> const lines = showered.particles(trial);
      // Decays may have radiated too, but then not last.
      bool const emits = lines.size() > selection.trials.headers[trial].particle_count &&
                         parent_resonance(lines[lines.size() - 1]) < 0;
      if (emits && (!is_own || has_matrix_element(lines))) {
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

  /// Whether hard events cover the state after a first emission.
  WS_INLINE bool has_matrix_element(Span<Particle const> lines) const {
    physics::FourVector partons[PartonState::capacity];
    int count = 0;
    for (int i = 2; i < static_cast<int>(lines.size()); ++i) {
      if (!is_jet(lines, i)) continue;
      if (merging.is_left_to_shower(lines[i].id)) return false;
      partons[count++] = lines[i].momentum;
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
  Classify kernel{merging, hard, selection, keys, {}};
  for (int jets = 0; jets <= max_merged_jets; ++jets) {
    kernel.earlier_separations[jets] = earlier.lowest_separation[jets];
  }
  launch(device, hard.size(), kernel);
}

void weigh_histories(Device const& device, MergingView const& merging, Selection const& selection,
                     Histories const& histories) {
  launch(device, histories.slots.size(), WeighHistories{merging, selection, histories});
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
