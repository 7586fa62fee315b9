#pragma once

#include <cstdint>
#include <functional>

#include "event_sink.hpp"
#include "supervisor.hpp"

namespace wellspring::run {

/// Where a run's hard events come from.
struct EventSource {
  /// Gives this rank's events of a round, counted from the run's first. Rounds only go forward.
  std::function<void(Team::Round const&, physics::EventBatch&)> make;
  std::function<void(TotalsVisitor const&)> visit_totals = [](TotalsVisitor const&) {};
  /// What a checkpoint needs first, to set the run up again. The caller restores it.
  StateSaver save_set_up = [](State&) {};
};

/// Takes `total` events from the source to the sink, in rounds of one batch a rank, and from the
/// checkpoint on if there is one. Every rank then has the totals of all.
void run_event_loop(std::uint64_t total, EventSource const& source, EventSink& sink,
                    Supervisor& supervisor, Options const& options, Summary& summary);

}  // namespace wellspring::run
