#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "backend.hpp"

namespace wellspring {

/// Threads that share out the ranges of one job at a time. The calling thread works too.
class ThreadPool {
 public:
  using RangeWork = Backend::RangeWork;

  explicit ThreadPool(int threads);
  ThreadPool(ThreadPool const&) = delete;
  ThreadPool& operator=(ThreadPool const&) = delete;
  ~ThreadPool();

  int threads() const { return threads_; }
  /// Rethrows the first exception of the work.
  void for_ranges(std::size_t count, RangeWork const& work);

 private:
  /// Lets threads wait for a condition on atomics. They poll it for a moment before they sleep,
  /// since most kernels follow each other sooner than a sleeping thread wakes.
  class Signal {
   public:
    template <class Condition>
    void wait_until(Condition const& holds);
    /// To be called after the atomics have changed.
    void notify();

   private:
    std::atomic<int> sleepers_ = 0;
    std::mutex mutex_;
    std::condition_variable woken_;
  };

  void stop();
  void serve();
  void take_ranges();

  int threads_;
  std::mutex job_mutex_, failure_mutex_;
  std::exception_ptr failure_;
  Signal opened_, left_;
  RangeWork const* work_ = nullptr;
  std::size_t count_ = 0;
  std::size_t jobs_ = 0;
  /// The number of the job that workers may join, or 0.
  alignas(64) std::atomic<std::size_t> open_job_ = 0;
  std::atomic<bool> is_stopping_ = false;
  alignas(64) std::atomic<std::size_t> next_ = 0;
  alignas(64) std::atomic<int> busy_ = 0;
  std::vector<std::jthread> workers_;
};

}  // namespace wellspring
