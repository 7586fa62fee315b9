#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace wellspring {

enum class DeviceChoice { automatic, cpu, gpu };

class Backend;

/// Where kernels run and buffers live: a pool of CPU threads, or one stream of a GPU.
///
/// A cheap handle; copies share the threads or the stream. Work is done in the order in which it
/// is asked for, and a copy to the host waits for all work before it.
class Device {
 public:
  static constexpr int max_threads = 1024;

  /// `threads` = 0 takes every core that the process may use. Throws InputError, with the
  /// reason, if a GPU is asked for and there is none.
  explicit Device(DeviceChoice choice = DeviceChoice::automatic, int threads = 0);

  static Device cpu(int threads = 0) { return Device{DeviceChoice::cpu, threads}; }
  static Device gpu() { return Device{DeviceChoice::gpu}; }
  /// Works in a cudaStream_t of the calling thread's current GPU. The stream stays the caller's,
  /// and must outlive every handle and buffer. Throws InputError if there is no GPU.
  static Device on_stream(void* stream);
  /// For one of a node's processes, counted from 0. They take its GPUs in turn, and those on the
  /// same GPU share its free memory.
  static Device for_process(DeviceChoice choice, int threads, int process, int processes);
  static bool gpu_available();

  /// Whether both are handles on the same threads or stream.
  bool operator==(Device const&) const = default;

  bool is_gpu() const;
  /// The GPU's model, or "CPU (n threads)".
  std::string name() const;
  /// CPU threads, or the GPU's multiprocessors.
  int concurrency() const;
  void synchronize() const;
  /// Any thread but the one that made the device calls this first, as CUDA keeps a current GPU for
  /// each thread.
  void bind_thread() const;

  /// Caps the bytes of all buffers together; one more throws OutOfMemory. CUDA's own context and
  /// the host's copies of events come on top.
  void limit_memory(std::size_t bytes) const;
  /// The bytes that new buffers may take: within the limit, and within what the GPU had free when
  /// this device was made. Batches are sized by it.
  std::size_t memory_room() const;

  // For Buffer and launch.
  void* allocate(std::size_t bytes) const;
  void release(void* memory) const noexcept;
  void zero(void* memory, std::size_t bytes) const;
  void copy_to_device(void* to, void const* from, std::size_t bytes) const;
  void copy_to_host(void* to, void const* from, std::size_t bytes) const;
  void copy_on_device(void* to, void const* from, std::size_t bytes) const;
  /// The cudaStream_t, or null on the CPU.
  void* stream() const;
  /// Calls `work(begin, end)` on the CPU threads for ranges that cover [0, count), and waits.
  void for_ranges(std::size_t count,
                  std::function<void(std::size_t, std::size_t)> const& work) const;

 private:
  explicit Device(std::shared_ptr<Backend> backend);

  std::shared_ptr<Backend> backend_;
};

}  // namespace wellspring
