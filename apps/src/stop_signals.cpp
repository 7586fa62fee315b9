#include "stop_signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace wellspring::apps {
namespace {

/// In milliseconds; 0 before the first signal.
std::atomic<std::int64_t> first_signal_at = 0;

void on_signal(int signal) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  std::int64_t const now = 1 + time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  // A launcher may pass on a signal that its processes have had already.
  if (first_signal_at.compare_exchange_strong(first, now) || signal != SIGINT ||
      now - first < 1000) {
    return;
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (int const signal : {SIGTERM, SIGINT}) sigaction(signal, &action, nullptr);
}

bool was_asked_to_stop() { return first_signal_at != 0; }

}  // namespace wellspring::apps
