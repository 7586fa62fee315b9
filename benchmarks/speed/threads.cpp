#include <future>

#include "job.hpp"
#include "wellspring/core/detail/stopwatch.hpp"

namespace wellspring::benchmark {
namespace {

/// What the machine allows: as many runs as it has threads, side by side and each on its own.
/// Threads that share a core, a cache or a power limit slow each other down.
double independent_speed_up(Job const& job, int threads) {
  auto const seconds = [&](int runs) {
    Stopwatch const watch;
    std::vector<std::future<run::Summary>> running(runs);
    for (auto& run : running) run = std::async([&] { return job.run(Device::cpu(1)); });
    for (auto& run : running) run.get();
    return watch.seconds();
  };
  seconds(threads);  // each thread's heap gets its pages
  return threads * seconds(1) / seconds(threads);
}

}  // namespace

Json measure_threads(Setup const& setup) {
  Device const all = Device::cpu();
  Json rows;
  for (Job const& job : {Job{"pp_z", 1e6 * setup.size}, Job{"pp_wp2j", 1e5 * setup.size, 3e-3}}) {
    auto const one = job.run(Device::cpu(1));
    auto const many = job.median(all, 1);
    rows.push_back({{"one", describe(job, one)},
                    {"all", describe(job, many)},
                    {"speed_up", one.seconds.at("total") / many.seconds.at("total")}});
  }
  rows.push_back({{"independent_runs_speed_up",
                   independent_speed_up({"pp_z", 1e5 * setup.size}, all.concurrency())}});
  return rows;
}

}  // namespace wellspring::benchmark
