#include <sched.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <thread>

#include "backend.hpp"
#include "thread_pool.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring {
namespace {

constexpr std::align_val_t cache_line{64};

/// Batch systems pin a job to some of a node's cores, which hardware_concurrency ignores.
int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : pool_{threads} {}

  bool is_gpu() const override { return false; }
  std::string name() const override {
    return "CPU (" + std::to_string(pool_.threads()) +
           (pool_.threads() == 1 ? " thread)" : " threads)");
  }
  int concurrency() const override { return pool_.threads(); }
  void* stream() const override { return nullptr; }
  void synchronize() override {}

  void* allocate(std::size_t bytes) override {
    void* memory = ::operator new(bytes, cache_line, std::nothrow);
    if (memory == nullptr) {
      throw OutOfMemory("out of memory for " + std::to_string(bytes) +
                        " bytes; try a smaller batch");
    }
    return memory;
  }
  void release(void* memory) noexcept override { ::operator delete(memory, cache_line); }
  void zero(void* memory, std::size_t bytes) override {
    constexpr std::size_t piece = 1 << 16;
    for_ranges(divide_up(bytes, piece), [&](std::size_t begin, std::size_t end) {
      std::memset(static_cast<char*>(memory) + begin * piece, 0,
                  std::min(end * piece, bytes) - begin * piece);
    });
  }
  void copy(void* to, void const* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void for_ranges(std::size_t count, RangeWork const& work) override {
    pool_.for_ranges(count, work);
  }

 private:
  ThreadPool pool_;
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(int threads) {
  return std::make_shared<CpuBackend>(threads > 0 ? threads : usable_cores());
}

}  // namespace wellspring
