#include "gpu_meter.hpp"
#include "job.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::benchmark {
namespace {

std::vector<Job> benchmark_chains(Setup const& setup, double events) {
  std::string const pdf = "beams.pdf=" + setup.pdf;
  std::string const preset = "shower.preset=gaps";
  return {{"ee_2j", events, 1e-3, {preset}},
          {"pp_z", events, 1e-3, {pdf, preset}},
          {"pp_z_nlo", events, 1e-3, {pdf, preset, "matching.h_start=gaps"}}};
}

/// A device keeps the memory that it has once used, so this is the peak.
void add_memory(Device const& device, Json& row) {
  if (auto const bytes = GpuMeter{}.bytes_in_use(); bytes && device.is_gpu()) {
    row["device_gib"] = *bytes / (1 << 30);
  }
}

/// The card's counter moves ten times a second, so the run must be long.
void add_energy(Device const& device, Job job, double seconds_a_run, Json& row) {
  constexpr double wanted_seconds = 3;
  GpuMeter const meter;
  auto const before = meter.joules();
  if (!before || !device.is_gpu()) return;
  job.events *= wanted_seconds / seconds_a_run;
  job.run(device);
  row["joules_a_million"] = (meter.joules().value_or(0) - *before) / job.events * 1e6;
}

Json measure_hard_events(Device const& device, Job job) {
  job = job.hard_events();
  double sum = 0, sum_of_squares = 0;
  job.outputs.on_batch = [&](physics::EventBatch const& events) {
    for (double const weight : events.weights.to_host()) {
      sum += weight;
      sum_of_squares += square(weight);
    }
  };
  run::Summary summary = job.run(device);
  double const effective_fraction = square(sum) / sum_of_squares / job.events;
  job.outputs.on_batch = {};
  // A short run would mostly measure the growth of the device's memory.
  if (summary.seconds["total"] < 0.5) summary = job.median(device, 3);
  Json row = describe(job, summary);
  row["effective_fraction"] = effective_fraction;
  row["events_a_second"] = job.events / summary.seconds["generation"];
  if (summary.seconds["integration"] < 0.1)
    add_energy(device, job, summary.seconds["generation"], row);
  return row;
}

}  // namespace

Json measure_chains(Setup const& setup) {
  Json rows;
  for (Job const& job : benchmark_chains(setup, 1e6 * setup.size)) {
    Device const device{setup.device};
    auto const summary = job.median(device, 5);
    Json row = describe(job, summary);
    row["chain_seconds"] = chain_seconds(summary);
    add_memory(device, row);
    add_energy(device, job, chain_seconds(summary), row);
    rows.push_back(row);
  }
  return rows;
}

Json measure_lep_hadrons(Setup const& setup) {
  Json rows;
  for (Device const& device : {Device{setup.device}, Device::cpu(1)}) {
    Job const job{"ee_2j",
                  (device.is_gpu() ? 1e6 : 5e4) * setup.size,
                  1e-3,
                  {"level=hadrons", "hadrons.stable_ctau_mm=1000"},
                  {}};
    auto const summary = job.median(device, 3);
    Json row = describe(job, summary);
    row["hadron_seconds"] =
        summary.seconds.at("hadronisation") + summary.seconds.at("hadron_decays");
    add_memory(device, row);
    rows.push_back(row);
  }
  return rows;
}

Json measure_hadron_analysis(Setup const& setup) {
  Device const device{setup.device};
  double const events = (device.is_gpu() ? 1e6 : 1e4) * setup.size;
  Json rows;
  for (Job const& job : {Job{"pp_z1j", events, 1e-2, {"level=hadrons", "analysis.preset=lhc_jets"}},
                         Job{"ee_2j", events, 1e-2, {"level=hadrons"}}}) {
    rows.push_back(describe(job, job.median(device, 1)));
  }
  return rows;
}

Json measure_weights(Setup const& setup) {
  Device const device{setup.device};
  Job const plain{"pp_wp1j", 1e7 * setup.size};
  Job varied = plain;
  varied.changes = {"variations.scales=true", "shower.scale_variations=[0.5, 2]",
                    "shower.alpha_s_mz_variations=[0.116, 0.12, 0.124]"};
  Json rows;
  for (Job const& job : {plain, varied}) {
    auto const summary = job.median(device, 1);
    Json row = describe(job, summary);
    row["chain_seconds"] = chain_seconds(summary);
    rows.push_back(row);
  }
  return rows;
}

Json measure_small_chain(Setup const& setup) {
  Job const job{"ee_2j", 1e4 * setup.size, 1e-3, {"shower.preset=gaps"}};
  auto const summary = job.median(Device{setup.device}, 21);
  Json row = describe(job, summary);
  row["chain_seconds"] = chain_seconds(summary);
  return row;
}

Json measure_unweighting(Setup const& setup) {
  Device const device{setup.device};
  double const million = 1e6 * setup.size;
  Json rows;
  for (char const* card : {"ud_w0g", "ud_w1g", "ud_w2g", "ud_w3g", "ud_w4g", "pp_wp3j"}) {
    rows.push_back(measure_hard_events(device, {card, million}));
  }
  rows.push_back(
      measure_hard_events(device, {"ud_w4g", million, 1e-3, {"model.arithmetic=mixed"}}));
  return rows;
}

Json measure_scaling(Setup const& setup) {
  Json rows;
  for (double const events : {1e6, 1e7, 1e8}) {
    Device const device{setup.device};
    Job const job{"pp_wp1j", events * setup.size};
    Job{job.card, 1e6 * setup.size}.run(device);
    Json row = describe(job, job.run(device));
    add_memory(device, row);
    rows.push_back(row);
  }
  return rows;
}

Json measure_one_core(Setup const& setup) {
  Device const device = Device::cpu(1);
  Json rows;
  for (Job const& job : benchmark_chains(setup, 1e5 * setup.size)) {
    rows.push_back(describe(job, job.run(device)));
  }
  // To the precision that MadGraph reaches with as many events.
  Job job = Job{"pp_wp2j", 1e4 * setup.size, 3.6e-3}.hard_events();
  job.outputs.events = setup.folder / "wellspring_benchmark.lhe.gz";
  rows.push_back(describe(job, job.run(device)));
  std::filesystem::remove(job.outputs.events);
  return rows;
}

}  // namespace wellspring::benchmark
