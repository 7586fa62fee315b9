#include "measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>

#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::benchmark {
namespace {

/// Means over the seeds. Errors are relative, and root mean squares.
struct Summary {
  double calls = 0;
  double seconds = 0;
  double adapting_rate = 0;
  double quoted_error = 0;
  double true_error = 0;
  /// The part of the runs that are within one quoted error of the truth.
  double covered = 0;
  int warned = 0;

  double merit(double error) const { return 1 / (square(error) * seconds); }
};

Summary summarise(std::vector<Run> const& runs, double exact) {
  auto const mean = [&](auto const& quantity) {
    double sum = 0;
    for (auto const& run : runs) sum += std::invoke(quantity, run);
    return sum / static_cast<double>(runs.size());
  };
  Summary summary{
      .calls = mean(&Run::calls),
      .seconds = mean(&Run::seconds),
      .adapting_rate = mean(&Run::adapting_calls) / mean(&Run::adapting_seconds),
      .quoted_error = std::sqrt(mean([&](Run const& run) { return square(run.error / exact); })),
      .true_error = std::sqrt(mean([&](Run const& run) { return square(run.value / exact - 1); })),
      .covered =
          mean([&](Run const& run) { return std::abs(run.value - exact) <= run.error ? 1 : 0; })};
  for (auto const& run : runs) summary.warned += run.warned ? 1 : 0;
  return summary;
}

void print_row(Case const& which, Summary const& found) {
  fmt::print(
      "| {:<17} | {:8.2e} | {:8.2e} | {:8.2e} | {:8.2e} | {:8.2e} | {:8.2e} | {:8.2e} | {:3.0f}% | "
      "{} |\n",
      which.name, found.calls / found.seconds, found.adapting_rate, found.seconds, found.true_error,
      found.quoted_error, found.merit(found.true_error), found.merit(found.quoted_error),
      100 * found.covered, found.warned);
  std::fflush(stdout);
}

std::string json_number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "null";
}

std::string to_json(Case const& which, Summary const& found) {
  std::string text =
      fmt::format(R"({{"name": "{}", "dimension": {}, "a": [{}], "u": [{}])", which.name,
                  which.dimension, fmt::join(which.a, ", "), fmt::join(which.u, ", "));
  auto const add = [&](char const* key, double value) {
    text += fmt::format(R"(, "{}": {})", key, json_number(value));
  };
  add("exact", which.exact);
  add("calls", found.calls);
  add("seconds", found.seconds);
  add("calls_a_second", found.calls / found.seconds);
  add("adapting_calls_a_second", found.adapting_rate);
  add("true_error", found.true_error);
  add("quoted_error", found.quoted_error);
  add("merit", found.merit(found.true_error));
  add("quoted_merit", found.merit(found.quoted_error));
  add("covered", found.covered);
  add("warned", found.warned);
  return text + "}";
}

}  // namespace

double clock_seconds(bool gpu) {
  static Stopwatch const wall;
  return gpu ? wall.seconds() : static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void measure(std::string const& program, Settings const& settings,
             std::function<Run(Case const&, int seed)> const& integrate) {
  std::ofstream file;
  if (!settings.json.empty()) {
    file.open(settings.json);
    if (!file) throw InputError("cannot write " + settings.json);
  }
  fmt::print(
      "{}: {} iterations of {:.3g} calls, {} seeds\n\n"
      "| Integrand | Calls a second | Adapting | Seconds | True error | Quoted error | Merit "
      "| By quoted error | Covered | Warned |\n|---|---|---|---|---|---|---|---|---|---|\n",
      program, 2 * iterations_a_phase, static_cast<double>(settings.calls), settings.seeds);
  std::vector<std::string> rows;
  for (auto const& which : settings.cases) {
    // Loads the kernels and fills the memory pool.
    if (settings.gpu) integrate(which, settings.seeds + 1);
    std::vector<Run> runs(settings.seeds);
    for (int i = 0; i < settings.seeds; ++i) runs[i] = integrate(which, i + 1);
    Summary const summary = summarise(runs, which.exact);
    print_row(which, summary);
    rows.push_back(to_json(which, summary));
  }
  if (settings.json.empty()) return;
  file << fmt::format(
      "{{\"program\": \"{}\", \"iterations_a_phase\": {}, \"calls_an_iteration\": {}, "
      "\"seeds\": {}, \"cases\": [\n{}\n]}}\n",
      program, iterations_a_phase, settings.calls, settings.seeds, fmt::join(rows, ",\n"));
  if (!file.flush()) throw Error("cannot write " + settings.json);
}

}  // namespace wellspring::benchmark
