#pragma once

#include "event_sink.hpp"
#include "source/event_source.hpp"
#include "supervisor.hpp"

namespace wellspring::run {

/// Takes the source's events to the sink, in rounds of one batch a rank, and from the checkpoint on
/// if there is one. Every rank then has the totals of all. `timer` names the source's time.
/// `save_set_up` saves what a checkpoint needs first, to set the run up again; the caller restores
/// it.
void run_event_loop(EventSource& source, char const* timer, EventSink& sink, Supervisor& supervisor,
                    Options const& options, Summary& summary, StateSaver const& save_set_up = {});

}  // namespace wellspring::run
