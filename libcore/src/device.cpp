#include "wellspring/core/device.hpp"

#include <utility>

#include "backend.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

void require_gpu() {
  if (auto const obstacle = gpu_obstacle()) throw InputError("no GPU can be used: " + *obstacle);
}

}  // namespace

Device::Device(DeviceChoice choice, int threads) {
  if (threads < 0 || threads > max_threads) {
    throw InputError("the number of threads is " + std::to_string(threads) +
                     "; it must be from 1 to " + std::to_string(max_threads) + ", or 0 for all");
  }
  if (choice == DeviceChoice::gpu) require_gpu();
  bool const takes_gpu = choice != DeviceChoice::cpu && gpu_available();
  backend_ = takes_gpu ? make_gpu_backend() : make_cpu_backend(threads);
}

Device::Device(std::shared_ptr<Backend> backend) : backend_{std::move(backend)} {}

Device Device::on_stream(void* stream) {
  require_gpu();
  return Device{make_gpu_backend(stream)};
}

Device Device::for_process(DeviceChoice choice, int threads, int process, int processes) {
  if (choice == DeviceChoice::cpu || !gpu_available()) return Device{choice, threads};
  int const sharing = choose_gpu(process, processes);
  Device device{choice, threads};
  device.backend_->account.expect_free(device.memory_room() / sharing);
  return device;
}

bool Device::gpu_available() { return !gpu_obstacle(); }
bool Device::is_gpu() const { return backend_->is_gpu(); }
std::string Device::name() const { return backend_->name(); }
int Device::concurrency() const { return backend_->concurrency(); }
void Device::synchronize() const { backend_->synchronize(); }
void Device::bind_thread() const { backend_->bind_thread(); }
void* Device::stream() const { return backend_->stream(); }

void Device::limit_memory(std::size_t bytes) const {
  backend_->account.limit(bytes);
  backend_->limit_pool(bytes);
}

std::size_t Device::memory_room() const { return backend_->account.room(); }

void* Device::allocate(std::size_t bytes) const {
  if (bytes == 0) return nullptr;
  return backend_->account.take(bytes, [&] { return backend_->allocate(bytes); });
}

void Device::release(void* memory) const noexcept {
  if (memory == nullptr) return;
  backend_->account.give_back(memory);
  backend_->release(memory);
}

void Device::zero(void* memory, std::size_t bytes) const {
  if (bytes > 0) backend_->zero(memory, bytes);
}

void Device::copy_to_device(void* to, void const* from, std::size_t bytes) const {
  if (bytes > 0) backend_->copy(to, from, bytes);
}

void Device::copy_on_device(void* to, void const* from, std::size_t bytes) const {
  copy_to_device(to, from, bytes);
}

void Device::copy_to_host(void* to, void const* from, std::size_t bytes) const {
  copy_to_device(to, from, bytes);
  backend_->synchronize();
}

void Device::for_ranges(std::size_t count,
                        std::function<void(std::size_t, std::size_t)> const& work) const {
  if (count > 0) backend_->for_ranges(count, work);
}

}  // namespace wellspring
