#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <exception>
#include <mutex>
#include <new>
#include <thread>
#include <utility>
#include <vector>

#include "backend.hpp"
#include "wellspring/core/copies.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

constexpr std::align_val_t cache_line{64};

/// Batch systems pin a job to some of a node's cores, which hardware_concurrency ignores.
int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

/// A pool in which the calling thread works too.
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : threads_{threads} {
    for (int i = 1; i < threads; ++i) {
      workers_.emplace_back([this, i](std::stop_token const& stop) {
        cpu_thread_number = i;
        serve(stop);
      });
    }
  }

  bool is_gpu() const override { return false; }
  std::string name() const override {
    return "CPU (" + std::to_string(threads_) + (threads_ == 1 ? " thread)" : " threads)");
  }
  int concurrency() const override { return threads_; }
  void* stream() const override { return nullptr; }
  void synchronize() override {}

  void* allocate(std::size_t bytes) override {
    void* memory = ::operator new(bytes, cache_line, std::nothrow);
    if (memory == nullptr) {
      throw Error("out of memory for " + std::to_string(bytes) + " bytes; try a smaller batch");
    }
    return memory;
  }
  void release(void* memory) noexcept override { ::operator delete(memory, cache_line); }
  void zero(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void copy(void* to, void const* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void for_ranges(std::size_t count, RangeWork const& work) override {
    if (threads_ == 1 || count == 1) return work(0, count);
    std::scoped_lock const one_job_at_a_time{job_mutex_};
    {
      std::scoped_lock const lock{mutex_};
      work_ = &work;
      count_ = count;
      next_ = 0;
      open_ = true;
      ++job_;
    }
    wake_.notify_all();
    take_ranges();
    std::unique_lock lock{mutex_};
    open_ = false;
    done_.wait(lock, [this] { return busy_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void serve(std::stop_token const& stop) {
    std::unique_lock lock{mutex_};
    std::size_t seen = 0;
    while (wake_.wait(lock, stop, [&] { return job_ != seen; })) {
      seen = job_;
      if (!open_) continue;
      ++busy_;
      lock.unlock();
      take_ranges();
      lock.lock();
      if (--busy_ == 0) done_.notify_one();
    }
  }

  void take_ranges() {
    constexpr std::size_t ranges_a_thread = 16;  // evens out work of uneven cost
    std::size_t const length = std::max<std::size_t>(1, count_ / (threads_ * ranges_a_thread));
    try {
      for (auto begin = next_.fetch_add(length); begin < count_; begin = next_.fetch_add(length)) {
        (*work_)(begin, std::min(count_, begin + length));
      }
    } catch (...) {
      std::scoped_lock const lock{mutex_};
      next_ = count_;
      if (!failure_) failure_ = std::current_exception();
    }
  }

  int threads_;
  std::mutex job_mutex_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::condition_variable done_;
  RangeWork const* work_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::size_t job_ = 0;
  bool open_ = false;  // whether a worker that wakes late may still join the job
  int busy_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> workers_;  // last, so that they stop before the rest goes
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(int threads) {
  return std::make_shared<CpuBackend>(threads > 0 ? threads : usable_cores());
}

}  // namespace wellspring
