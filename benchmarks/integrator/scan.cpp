// How long one small integral takes on a warm device, as in a scan over a parameter.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string_view>

#include "suite.hpp"
#include "wellspring/bases/integrate.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/error.hpp"

namespace {

using namespace wellspring;

constexpr int repeats = 101;

/// The median, with the making of the integrand.
double milliseconds(Device const& device, benchmark::Case const& which, bases::Options options) {
  std::vector<double> times;
  for (options.seed = 0; options.seed < repeats; ++options.seed) {
    Stopwatch const watch;
    integrate(device, *make_integrand(which), options);
    times.push_back(1e3 * watch.seconds());
  }
  std::ranges::sort(times);
  return times[repeats / 2];
}

bases::Options fixed(std::uint64_t calls, int adaptations, int accumulations,
                     bases::Goal goal = bases::Goal::integral) {
  return {.goal = goal,
          .precision = 0,
          .iterations = accumulations,
          .calls = calls,
          .adapt_iterations = adaptations};
}

}  // namespace

int main(int argc, char** argv) try {
  std::string_view const kind = argc == 2 ? argv[1] : "";
  if (kind != "cpu" && kind != "gpu") throw InputError("give cpu or gpu");
  Device const device = kind == "gpu" ? Device::gpu() : Device::cpu(1);
  fmt::print(
      "Milliseconds on {}\n\n| Integrand | 10 x 1e3 calls | 10 x 1e4 | 1e4 on a trained map "
      "| 10 x 1e3, with maxima |\n|---|---|---|---|---|\n",
      device.name());
  for (auto const& which : benchmark::make_suite(1, 1)) {
    if (which.name != "gaussian_4" && which.name != "g8" && which.name != "product_peak_20")
      continue;
    bases::Grid const trained = integrate(device, *make_integrand(which), fixed(10'000, 10, 1));
    bases::Options warm = fixed(10'000, 0, 1);
    warm.start = &trained;
    fmt::print("| {} |", which.name);
    for (auto const& options :
         {fixed(1000, 5, 5), fixed(10'000, 5, 5), warm, fixed(1000, 5, 5, bases::Goal::events)}) {
      fmt::print(" {:.2f} |", milliseconds(device, which, options));
    }
    fmt::print("\n");
  }
} catch (std::exception const& error) {
  std::fprintf(stderr, "benchmark_scan: %s\n", error.what());
  return 1;
}
