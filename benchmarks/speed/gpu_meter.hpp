#pragma once

#include <optional>

namespace wellspring::benchmark {

/// Reads the first GPU through NVML, the driver's own library. Without it there are no readings.
class GpuMeter {
 public:
  GpuMeter();

  /// Of the whole card, since the driver was loaded.
  std::optional<double> joules() const;
  /// Of all processes, with their contexts.
  std::optional<double> bytes_in_use() const;

 private:
  void* library_ = nullptr;
  void* gpu_ = nullptr;
};

}  // namespace wellspring::benchmark
