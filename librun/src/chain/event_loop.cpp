#include "event_loop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bookkeeping.hpp"

namespace wellspring::run {
namespace {

/// Keeps batches short, so that a run answers a signal soon. The slowest processes make a few
/// events a second on a core, and the fastest millions.
class Pace {
 public:
  Pace(Device const& device, std::uint64_t most)
      : most_{most},
        count_{
            std::min<std::uint64_t>(most, device.is_gpu() ? 1 << 14 : 8 * device.concurrency())} {}

  std::uint64_t count() const { return count_; }

  void took(double seconds) {
    constexpr double wanted_seconds = 0.5, most_growth = 64;
    double const count =
        static_cast<double>(count_) * std::min(wanted_seconds / seconds, most_growth);
    count_ = std::clamp<std::uint64_t>(static_cast<std::uint64_t>(count), 1, most_);
  }

 private:
  std::uint64_t most_, count_;
};

struct AllTotals {
  EventSource& source;
  EventSink& sink;

  void visit_totals(TotalsVisitor const& visit) const {
    source.visit_totals(visit);
    sink.visit_totals(visit);
  }
};

}  // namespace

void run_event_loop(EventSource& source, char const* timer, EventSink& sink, Supervisor& supervisor,
                    Options const& options, Summary& summary, StateSaver const& save_set_up) {
  std::uint64_t const total = source.sample().events;
  Team const& team = options.team;
  AllTotals const totals{source, sink};
  std::uint64_t done = 0;
  auto const transfer = [&](State& state) {
    if (!sink.transfer_file(state)) return false;
    state(done);
    totals.visit_totals(state.totals(team));
    return true;
  };
  if (options.listener != nullptr) options.listener->on_events(0, total);
  if (State* const saved = supervisor.saved(Supervisor::Stage::events)) {
    if (!transfer(*saved)) {
      warn({"the checkpoint's unfinished event file is gone, so its events are made again"},
           options, summary);
    }
    if (options.listener != nullptr) options.listener->on_resumed(done);
  }

  std::size_t const most = sink.batch_size();
  Pace pace{options.device, most};
  physics::EventBatch events{options.device};
  while (done < total) {
    auto const round = team.next_round(done, total, supervisor.is_watching() ? pace.count() : most);
    Stopwatch const stopwatch;
    timed(timer, options, summary, [&] { source.make(round, events); });
    sink.take(events, source);
    pace.took(stopwatch.seconds());
    done = round.end;
    if (options.listener != nullptr) options.listener->on_events(done, total);
    if (done == total) break;
    auto const save = [&](State& state) {
      if (save_set_up) save_set_up(state);
      transfer(state);
    };
    supervisor.between_batches(Supervisor::Stage::events, save,
                               fmt::format("after {} of {} events", done, total));
  }
  team.join_totals(totals);
}

}  // namespace wellspring::run
