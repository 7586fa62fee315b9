#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "memory_account.hpp"

namespace wellspring {

/// What Device forwards to.
class Backend {
 public:
  using RangeWork = std::function<void(std::size_t, std::size_t)>;

  virtual ~Backend() = default;
  virtual bool is_gpu() const = 0;
  virtual std::string name() const = 0;
  virtual int concurrency() const = 0;
  virtual void* stream() const = 0;
  virtual void synchronize() = 0;
  virtual void bind_thread() const {}
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  /// In any direction. The source may be reused on return.
  virtual void copy(void* to, void const* from, std::size_t bytes) = 0;
  virtual void for_ranges(std::size_t count, RangeWork const& work) = 0;
  /// The most freed memory to hold on to.
  virtual void limit_pool(std::size_t /*bytes*/) {}

  MemoryAccount account;
};

std::shared_ptr<Backend> make_cpu_backend(int threads);
/// Without a stream, it makes its own.
std::shared_ptr<Backend> make_gpu_backend(std::optional<void*> stream = {});
/// Makes one of the GPUs this thread's, and returns how many of the processes take the same.
int choose_gpu(int process, int processes);
/// Why no GPU can be used; nothing if one can.
std::optional<std::string> gpu_obstacle();

}  // namespace wellspring
