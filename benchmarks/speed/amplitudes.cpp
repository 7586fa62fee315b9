#include "built_in/amplitude/amplitude_set.hpp"
#include "rows.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::benchmark {
namespace {

using namespace processes;
using physics::FourVector;

/// The time does not depend on the values, so these need not conserve momentum.
std::vector<FourVector> lightlike_momenta(std::size_t count) {
  Rng rng{1, Stage::user, 0};
  std::vector<FourVector> momenta(count);
  for (auto& p : momenta) {
    p = {0, rng.uniform() - 0.5, rng.uniform() - 0.5, rng.uniform() - 0.5};
    p.e = physics::norm3(p);
  }
  return momenta;
}

double rate(Device const& device, AmplitudeSpec const& spec, Arithmetic arithmetic) {
  int const legs = static_cast<int>(spec.ids.size());
  bool const is_large = legs - spec.current_legs.size() > 6;
  std::size_t const points = (device.is_gpu() ? 1 << 19 : 1 << 10) >> (is_large ? 6 : 0);
  AmplitudeSet amplitudes{
      device,
      {spec},
      Model{{.inputs = processes::ModelInputs::madgraph, .arithmetic = arithmetic}}};
  Buffer<FourVector> const momenta{device, lightlike_momenta(points * legs)};
  Buffer<double> squares{device, points};
  Buffer<std::uint32_t> const keys{device, std::vector<std::uint32_t>(points, 0)};
  Partition all{device};
  all.group(keys.span(), 1);
  auto const run = [&] {
    amplitudes.evaluate(all, {momenta.data(), legs, squares.data()});
    device.synchronize();
  };
  run();
  Stopwatch const watch;
  double done = 0;
  while (watch.seconds() < 0.1) {
    run();
    done += static_cast<double>(points);
  }
  return done / watch.seconds();
}

}  // namespace

/// Squares a second, summed over helicity and colour, from momenta on the device.
Json measure_amplitudes(Setup const& setup) {
  std::pair<char const*, std::vector<int>> const subprocesses[] = {
      {"u d~ > mu+ vm", {2, -1, -13, 14}},
      {"u d~ > mu+ vm g", {2, -1, 21, -13, 14}},
      {"u d~ > mu+ vm g g", {2, -1, 21, 21, -13, 14}},
      {"u d~ > mu+ vm g g g", {2, -1, 21, 21, 21, -13, 14}},
      {"u d~ > mu+ vm g g g g", {2, -1, 21, 21, 21, 21, -13, 14}},
      {"g u > e+ ve d g u u~", {21, 2, 1, 21, 2, -2, -11, 12}},
      {"g u > e+ e- u g g g", {21, 2, 2, 21, 21, 21, -11, 11}},
      {"g u > e+ e- u g g g g", {21, 2, 2, 21, 21, 21, 21, -11, 11}},
      {"g u > e+ e- u d d~ g g", {21, 2, 2, 1, -1, 21, 21, -11, 11}},
      {"g g > t t~ g g", {21, 21, 21, 21, 6, -6}},
      {"g g > t t~ g g g", {21, 21, 21, 21, 21, 6, -6}},
      {"g g > t t~ g g g g", {21, 21, 21, 21, 21, 21, 6, -6}},
      {"g u > t t~ u g g g", {21, 2, 2, 21, 21, 21, 6, -6}},
      {"g g > g g g g", {21, 21, 21, 21, 21, 21}}};
  Device const device{setup.device};
  Json rows;
  for (auto const& [name, ids] : subprocesses) {
    int const legs = static_cast<int>(ids.size());
    AmplitudeSpec spec{ids, {}};
    if (physics::pdg::is_lepton(ids.back())) spec.current_legs = {legs - 2, legs - 1};
    rows.push_back({{"subprocess", name},
                    {"double", rate(device, spec, Arithmetic::doubles)},
                    {"mixed", rate(device, spec, Arithmetic::mixed)},
                    {"one_core_double", rate(Device::cpu(1), spec, Arithmetic::doubles)},
                    {"one_core_mixed", rate(Device::cpu(1), spec, Arithmetic::mixed)}});
  }
  return rows;
}

}  // namespace wellspring::benchmark
