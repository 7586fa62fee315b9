#include "selection.hpp"
#include "wellspring/core/atomic.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::shower {
namespace {

struct LoadStates {
  physics::ConstEventsView events;
  bool hadronic;
  Histories histories;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    histories.states_of(index)[0].load(events.particles(histories.slots[index]), hadronic);
    histories.tickets[index] = {};
  }
};

/// A task is one part of one event's histories.
struct WalkHistories {
  [[maybe_unused]] static constexpr int max_threads = 128;

  HistoryFinder finder;
  std::uint64_t seed;
  physics::ConstEventsView events;
  Histories histories;
  HistorySearch whole;
  std::size_t threads;

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    Span<PartonState> const room = histories.room.subspan(thread * histories.jets, histories.jets);
    std::size_t const tasks = histories.slots.size() * whole.parts();
    for (std::size_t task = thread; task < tasks; task += threads) {
      std::size_t const index = task / whole.parts();
      Ticket& winner = histories.tickets[index];
      // Other threads may raise this ticket meanwhile, but not to an ordered one.
      if (!whole.is_ordered && winner.kind() < History::Kind::unordered) continue;
      HistorySearch own = whole;
      own.part = static_cast<std::uint32_t>(task % whole.parts());
      HistoryNumbers const numbers{seed, events.headers[histories.slots[index]]};
      Ticket const best = finder.walk(histories.states_of(index)[0], room, numbers.key, own);
      if (best.word > 0) atomic_max(&winner.word, best.word);
    }
  }
};

}  // namespace

void draw_histories(Device const& device, MergingView const& merging,
                    physics::ConstEventsView const& events, Histories const& histories) {
  std::size_t const count = histories.slots.size();
  launch(device, count, LoadStates{events, merging.shower.beams.has_hadron(), histories});
  if (histories.jets == 0) return;

  // An event with n jets has about 2^n n! histories. A GPU would wait for one thread to walk them,
  // so they are dealt out until each thread has about ten clusterings or there is work for all.
  std::size_t const most_threads = histories.room.size() / histories.jets;
  HistorySearch search;
  while (device.is_gpu() && search.split_steps + 2 < histories.jets &&
         count * search.parts() < most_threads) {
    ++search.split_steps;
  }
  std::size_t const threads = smaller(count * search.parts(), most_threads);
  for (bool const is_ordered : {true, false}) {
    search.is_ordered = is_ordered;
    launch(device, threads,
           WalkHistories{merging.find_history, merging.shower.seed, events, histories, search,
                         threads});
  }
}

}  // namespace wellspring::shower
