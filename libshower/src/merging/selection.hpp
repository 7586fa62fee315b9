#pragma once

#include "history.hpp"
#include "wellspring/shower/detail/parameters.hpp"

// The kernels of merging, in their order. The trial showers run between the second and the third.
namespace wellspring::shower {

/// What all events of a merged run share.
struct MergingView {
  Parameters shower;
  HistoryFinder find_history;
  int jets;
  /// The merging scale, and the lowest that the PDF has, in GeV^2.
  double scale2, lowest_pdf_scale;
  double factorisation_factor;
  int nlo_processes;
  Span<MergedWeight const> weights;
  /// The PDF set's, if a weight names one.
  physics::PdfView const* members;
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

/// For the events in `slots`, which have so many further `jets`. `states` has room for one more
/// than that for each.
void weigh_histories(Device const& device, MergingView const& merging, Selection const& selection,
                     Span<std::uint32_t const> slots, int jets, Span<PartonState> states);

void apply_vetoes(Device const& device, MergingView const& merging, Selection const& selection,
                  physics::ConstEventsView const& showered_trials);

/// Multiplies the plan's weights by the factors of the variations that the shower has appended.
void fold_variations(Device const& device, Span<MergedWeight const> plan,
                     physics::ConstEventsView const& showered, Span<double> weights);

}  // namespace wellspring::shower
