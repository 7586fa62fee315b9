#include "gpu_meter.hpp"

#include <dlfcn.h>

namespace wellspring::benchmark {
namespace {

template <class... Arguments>
bool call(void* library, char const* name, Arguments... arguments) {
  if (library == nullptr) return false;
  auto* const function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

GpuMeter::GpuMeter() : library_{dlopen("libnvidia-ml.so.1", RTLD_NOW)} {
  if (!call(library_, "nvmlInit_v2") ||
      !call(library_, "nvmlDeviceGetHandleByIndex_v2", 0U, &gpu_)) {
    library_ = nullptr;
  }
}

std::optional<double> GpuMeter::joules() const {
  unsigned long long millijoules = 0;
  if (!call(library_, "nvmlDeviceGetTotalEnergyConsumption", gpu_, &millijoules)) return {};
  return static_cast<double>(millijoules) / 1000;
}

std::optional<double> GpuMeter::bytes_in_use() const {
  // nvmlMemory_v2_t. The first version counts what the driver reserves for itself as used.
  struct Memory {
    unsigned version = sizeof(Memory) | 2U << 24;
    unsigned long long total = 0, reserved = 0, free = 0, used = 0;
  } memory;
  if (!call(library_, "nvmlDeviceGetMemoryInfo_v2", gpu_, &memory)) return {};
  return static_cast<double>(memory.used);
}

}  // namespace wellspring::benchmark
