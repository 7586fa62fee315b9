#pragma once

#include "history.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/shower/detail/parameters.hpp"

// The kernels of merging, in their order. The trial showers run before apply_vetoes.
namespace wellspring::shower {

/// What all events of a merged run share.
struct MergingView {
  Parameters shower;
  HistoryFinder find_history;
  int jets;
  /// The merging scale, and the lowest that the PDF has, in GeV^2.
  double scale2, lowest_pdf_scale;
  double renormalisation_factor, factorisation_factor;
  int flavours, nlo_processes;
  Span<MergedWeight const> weights;
  /// The PDF set's, if a weight names one.
  physics::PdfView const* members;

  /// Whether a parton is a quark that the matrix elements lack.
  WS_INLINE bool is_left_to_shower(int id) const {
    return physics::pdg::magnitude(id) > flavours &&
           physics::pdg::magnitude(id) < physics::pdg::top;
  }
};

/// What an event draws before its trial showers.
struct HistoryNumbers {
  /// It is kept if its merging weight is above this.
  double acceptance;
  /// For its tickets.
  std::uint64_t key;

  WS_INLINE HistoryNumbers(std::uint64_t seed, physics::EventHeader const& header) {
    // The shower's trials have the sub-indices from 1 on.
    Rng rng{seed, Stage::shower, header.random_key(), 0};
    acceptance = rng.uniform();
    key = to_bits(rng.uniform());
  }
};

/// An event's trial showers. Any emission vetoes it, but for one in the last if `has_own`: that is
/// the first of the event's own shower, which vetoes only above the merging scale.
struct TrialShowers {
  std::uint32_t first = 0;
  std::uint8_t count = 0;
  bool has_own = false;
  /// Of the merging weight over 1.
  float excess = 0;
};

struct SelectionCounters {
  MergingStatistics statistics;
  std::uint32_t trials = 0, trial_lines = 0;
};

struct Selection {
  physics::EventsView events;
  /// One an event.
  TrialShowers* showers;
  /// The states to be showered, and where each shower ends, in GeV^2.
  physics::EventsView trials;
  double* lowest_scales;
  SelectionCounters* counters;
};

/// `events` starts as a copy of `hard`, without weights. Gives each event its weights, and as its
/// key the number of its further jets. It has no key if it is vetoed or is to be left as it is.
/// `earlier` are the statistics of the batches before.
void classify(Device const& device, MergingView const& merging,
              physics::ConstEventsView const& hard, Selection const& selection,
              Span<std::uint32_t> keys, MergingStatistics const& earlier);

/// The events with one number of further jets, and the memory for their histories.
struct Histories {
  Span<std::uint32_t const> slots;
  int jets;
  /// For each event, one more than `jets`: the event, and then the states of its history.
  Span<PartonState> states;
  /// One an event.
  Ticket* tickets;
  /// For each thread that walks histories, `jets` states.
  Span<PartonState> room;

  WS_INLINE Span<PartonState> states_of(std::size_t index) const {
    return states.subspan(index * (jets + 1), jets + 1);
  }
};

/// Fills in each event's first state and its winning ticket.
void draw_histories(Device const& device, MergingView const& merging,
                    physics::ConstEventsView const& events, Histories const& histories);

/// Vetoes or reweights each event by its history, and orders its trial showers.
void weigh_histories(Device const& device, MergingView const& merging, Selection const& selection,
                     Histories const& histories);

void apply_vetoes(Device const& device, MergingView const& merging, Selection const& selection,
                  physics::ConstEventsView const& showered_trials);

/// Multiplies the plan's weights by the factors of the variations that the shower has appended.
void fold_variations(Device const& device, Span<MergedWeight const> plan,
                     physics::ConstEventsView const& showered, Span<double> weights);

}  // namespace wellspring::shower
