#include "stop_signals.hpp"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "wellspring/core/detail/partial_files.hpp"

namespace wellspring::apps {
namespace {

/// In milliseconds; 0 before the first signal.
std::atomic<std::int64_t> first_signal_at = 0;

std::atomic<int> fatal_signal = 0;
sem_t has_fatal_signal;

/// A handler may take no lock, so a thread does the work.
void on_fatal_signal(int signal) {
  std::signal(signal, SIG_DFL);
  fatal_signal = signal;
  sem_post(&has_fatal_signal);
}

void end_on_fatal_signal() {
  while (sem_wait(&has_fatal_signal) != 0) {
  }
  remove_partial_files_before_exit();
  std::raise(fatal_signal);
  // The first process of a container is not ended by its own signals.
  std::_Exit(128 + fatal_signal);
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void on_stop_signal(int signal) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  std::int64_t const now = 1 + time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  // A launcher may pass on a signal that its processes have had already.
  if (first_signal_at.compare_exchange_strong(first, now) || signal != SIGINT ||
      now - first < 1000) {
    return;
  }
  on_fatal_signal(signal);
}

}  // namespace

void clean_up_on_signals() {
  sem_init(&has_fatal_signal, 0, 0);
  std::thread{end_on_fatal_signal}.detach();
  for (int const signal : {SIGTERM, SIGINT, SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM}) {
    // One that is ignored, as under nohup, or that a library handles, is left as it is.
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler == SIG_DFL) handle(signal, on_fatal_signal);
  }
}

void catch_stop_signals() {
  for (int const signal : {SIGTERM, SIGINT}) handle(signal, on_stop_signal);
}

bool was_asked_to_stop() { return first_signal_at != 0; }

}  // namespace wellspring::apps
