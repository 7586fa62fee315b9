// Squared amplitudes a second of a project's first subprocess, summed over helicity and colour,
// from momenta on the device. The device is waited for after each batch.
// Usage: benchmark_diagrams RUN_CARD [WORKSPACE_MIB...]

#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "generated/diagram_set.hpp"
#include "process.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/run/card.hpp"

namespace {

using namespace wellspring;
using namespace processes::generated;

double rate(Device const& device, DiagramSet& diagrams, Group const& group, std::size_t points) {
  std::vector<std::uint32_t> numbers(points);
  std::iota(numbers.begin(), numbers.end(), 0);
  Buffer<std::uint32_t> const slots{device, numbers};
  Buffer<FourVector> const momenta{device, unrelated_momenta(group, points)};
  Buffer<double> squares{device, points * group.strong_terms()};
  auto const run = [&] {
    diagrams.square({0, momenta.data(), group.leg_count(), slots.span()}, squares.data(),
                    group.strong_terms());
    device.synchronize();
  };
  run();
  Stopwatch const watch;
  double done = 0;
  for (; watch.seconds() < 0.15; done += static_cast<double>(points)) run();
  return done / watch.seconds();
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> arguments{argv + 1, argv + argc};
  if (arguments.size() == 1) arguments.emplace_back("0");
  ModelValues const values{generated_process(), run::read_card(arguments.at(0)).process};
  Group const group = make_groups(generated_process(), values).front();
  Device const device{DeviceChoice::automatic, 1};
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    DiagramSet diagrams{device, {&group, 1}, values, std::stoul(arguments[i]) << 20};
    std::printf("%s, %zu helicities, %s, workspace %s:", group.name(group.members.front()).c_str(),
                diagrams.helicity_count(0), device.name().c_str(), arguments[i].c_str());
    double last = infinity;
    for (std::size_t const batch : {512, 2048, 16384, 524288}) {
      if (static_cast<double>(batch) > last) break;  // it would take over a second
      last = rate(device, diagrams, group, batch);
      std::printf("  %.3g at %zu", last, batch);
    }
    std::printf("\n");
  }
} catch (std::exception const& error) {
  std::fprintf(stderr, "benchmark_diagrams: %s\n", error.what());
  return 1;
}
