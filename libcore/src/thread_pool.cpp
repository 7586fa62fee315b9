#include "thread_pool.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "wellspring/core/detail/copies.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {

template <class Condition>
void ThreadPool::Signal::wait_until(Condition const& holds) {
  constexpr double polling_seconds = 5e-4;
  for (Stopwatch const watch; watch.seconds() < polling_seconds; std::this_thread::yield()) {
    if (holds()) return;
  }
  std::unique_lock lock{mutex_};
  ++sleepers_;
  woken_.wait(lock, holds);
  --sleepers_;
}

void ThreadPool::Signal::notify() {
  if (sleepers_ == 0) return;
  std::scoped_lock const lock{mutex_};
  woken_.notify_all();
}

ThreadPool::ThreadPool(int threads) : threads_{threads} {
  try {
    for (int i = 1; i < threads; ++i) {
      workers_.emplace_back([this, i] {
        cpu_thread_number = i;
        serve();
      });
    }
  } catch (std::system_error const& error) {
    stop();
    throw Error("cannot start " + std::to_string(threads) + " threads: " + error.what());
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  is_stopping_ = true;
  opened_.notify();
  workers_.clear();
}

void ThreadPool::for_ranges(std::size_t count, RangeWork const& work) {
  if (threads_ == 1 || count == 1) return work(0, count);
  std::scoped_lock const one_job_at_a_time{job_mutex_};
  work_ = &work;
  count_ = count;
  next_ = 0;
  open_job_ = ++jobs_;
  opened_.notify();
  take_ranges();
  open_job_ = 0;
  left_.wait_until([this] { return busy_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve() {
  for (std::size_t job = 0; !is_stopping_;) {
    std::size_t const last = job;
    opened_.wait_until([&] { return (job = open_job_) > last || is_stopping_; });
    // A worker that is counted before it finds the job still open is waited for.
    ++busy_;
    if (job > last && open_job_ == job) take_ranges();
    if (--busy_ == 0) left_.notify();
  }
}

void ThreadPool::take_ranges() {
  constexpr std::size_t ranges_a_thread = 16;  // evens out work of uneven cost
  std::size_t const length = std::max<std::size_t>(1, count_ / (threads_ * ranges_a_thread));
  try {
    for (auto begin = next_.fetch_add(length); begin < count_; begin = next_.fetch_add(length)) {
      (*work_)(begin, std::min(count_, begin + length));
    }
  } catch (...) {
    std::scoped_lock const lock{failure_mutex_};
    next_ = count_;
    if (!failure_) failure_ = std::current_exception();
  }
}

}  // namespace wellspring
