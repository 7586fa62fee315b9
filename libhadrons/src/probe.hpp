#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "wellspring/core/device.hpp"

namespace wellspring::hadrons {

/// With WS_PROBE set, adds the time since the last call to a name's, and prints the sums at exit.
inline void probe(Device const& device, char const* name, int index = 0) {
  static bool const is_on = std::getenv("WS_PROBE") != nullptr;
  if (!is_on) return;
  static struct Sums {
    std::map<std::string, double> ms;
    std::size_t most = 0, least = SIZE_MAX;
    std::chrono::steady_clock::time_point last = std::chrono::steady_clock::now();
    ~Sums() {
      for (auto const& [key, value] : ms) std::fprintf(stderr, "%s=%.1f ", key.c_str(), value);
      std::fprintf(stderr, "MB=%zu\n", (most - least) >> 20);
    }
  } sums;
  device.synchronize();
  auto const now = std::chrono::steady_clock::now();
  sums.ms[name + (index > 0 ? std::to_string(index) : "")] +=
      std::chrono::duration<double, std::milli>(now - sums.last).count();
  sums.last = now;
  std::size_t const room = device.memory_room();
  if (room > sums.most) sums.most = room;
  if (room < sums.least) sums.least = room;
}

}  // namespace wellspring::hadrons
