#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "job.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::benchmark {
namespace {

/// Of random bytes, until they are on the disk.
double sequential_bytes_a_second(std::filesystem::path const& path, std::uintmax_t bytes) {
  std::vector<double> block(1 << 20);
  Rng rng{1, Stage::user, 0};
  for (double& value : block) value = rng.uniform();
  Stopwatch const watch;
  int const file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  double written = 0;
  while (written < static_cast<double>(bytes)) {
    auto const more = write(file, block.data(), block.size() * sizeof(double));
    if (more <= 0) throw Error("cannot write " + path.string());
    written += static_cast<double>(more);
  }
  fsync(file);
  close(file);
  double const seconds = watch.seconds();
  std::filesystem::remove(path);
  return written / seconds;
}

/// The least of three runs, in the processor's time, which other jobs hardly disturb.
template <class Work>
double processor_seconds(Work const& work) {
  double least = infinity;
  for (int run = 0; run < 3; ++run) {
    std::clock_t const start = std::clock();
    work();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

constexpr char const* w_card = "grids/pp_wp1j.toml";

}  // namespace

Json measure_writing(Setup const& setup) {
  Device const device{setup.device};
  auto const path = setup.folder / "wellspring_benchmark.h5";
  Json rows;
  for (Job job : {Job{"pp_wp1j", 5e6 * setup.size}.hard_events(), Job{"pp_z", 3e6 * setup.size}}) {
    job.outputs = {.events = path};
    auto const summary = job.run(device);
    auto const bytes = std::filesystem::file_size(path);
    std::filesystem::remove(path);
    Json row = describe(job, summary);
    row["bytes"] = bytes;
    row["bytes_a_second"] = static_cast<double>(bytes) / summary.seconds.at("total");
    row["disk_bytes_a_second"] = sequential_bytes_a_second(path, bytes);
    rows.push_back(row);
  }
  return rows;
}

Json measure_file_commands(Setup const& setup) {
  std::string const events = std::to_string(static_cast<long>(1e6 * setup.size));
  auto const seconds = [&](char const* program, std::vector<std::string> words) {
    words.insert(words.begin(), setup.program.parent_path() / program);
    words.insert(words.end(),
                 {"--quiet", "--device", setup.device == DeviceChoice::cpu ? "cpu" : "auto"});
    return process_seconds(words);
  };
  Json rows;
  for (std::string const format : {"h5", "lhe", "lhe.gz"}) {
    auto const path = setup.folder / ("wellspring_benchmark." + format);
    seconds("wellspring", {"run", w_card, "-n", events, "--no-shower", "-o", path});
    rows.push_back({{"shower_from", format},
                    {"bytes", std::filesystem::file_size(path)},
                    {"whole_process_seconds", seconds("shower", {path, "--yoda", "/dev/null"})}});
    std::filesystem::remove(path);
  }
  for (std::string const format : {"hepmc", "hepmc.gz"}) {
    auto const path = setup.folder / ("wellspring_benchmark." + format);
    double const time = seconds("wellspring", {"run", w_card, "-n", events, "-o", path});
    auto const bytes = std::filesystem::file_size(path);
    std::filesystem::remove(path);
    rows.push_back(
        {{"run_into", format},
         {"bytes", bytes},
         {"whole_process_seconds", time},
         {"disk_seconds", static_cast<double>(bytes) / sequential_bytes_a_second(path, bytes)}});
  }
  return rows;
}

Json measure_files_on_one_core(Setup const& setup) {
  run::Options const options{.device = Device::cpu(1)};
  auto const events = static_cast<std::uint64_t>(1e5 * setup.size);
  auto const card = run::read_card(w_card, {"integration.precision=0.01"});
  auto hard_card = card;
  hard_card.shower_enabled = false;
  Json row{{"events", events}};
  auto const path_of = [&](std::string const& format) -> std::string {
    return setup.folder / ("wellspring_benchmark." + format);
  };
  for (std::string const format : {"h5", "lhe", "lhe.gz"}) {
    run::run_chain(hard_card, {events}, {.events = path_of(format)}, options);
    row["read_" + format] = processor_seconds([&] {
      auto const reader = physics::open_event_file(path_of(format), physics::ReadFor::shower,
                                                   {.threads = 1, .reads_once = true});
      for (std::uint64_t done = 0; done < events;) done += reader->read(1 << 14).size();
    });
    row["read_and_shower_" + format] =
        processor_seconds([&] { run::run_shower(path_of(format), {}, {}, options); });
    std::filesystem::remove(path_of(format));
  }
  for (std::string const format : {"h5", "hepmc", "hepmc.gz"}) {
    row["run_into_" + format] = processor_seconds(
        [&] { run::run_chain(card, {events}, {.events = path_of(format)}, options); });
    std::filesystem::remove(path_of(format));
  }
  return row;
}

Json measure_start_up(Setup const& setup) {
  Json rows;
  for (std::string const card : {"ee_2j", "pp_wp1j"}) {
    std::vector<double> seconds(3);
    for (double& time : seconds) {
      time = process_seconds({setup.program, "run", "grids/" + card + ".toml", "-n", "1e4",
                              "--yoda", "/dev/null", "--quiet", "--device",
                              setup.device == DeviceChoice::cpu ? "cpu" : "auto"});
    }
    std::ranges::sort(seconds);
    rows.push_back({{"card", card}, {"events", 10'000}, {"whole_process_seconds", seconds[1]}});
  }
  return rows;
}

}  // namespace wellspring::benchmark
