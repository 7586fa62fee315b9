#include "processes/simulation.hpp"

#include <algorithm>

#include "support/environment.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::test {

using physics::FourVector;
namespace pdg = physics::pdg;

processes::ProcessSettings lhc(std::string const& line) {
  processes::ProcessSettings settings{.lines = {line}, .model = madgraph_model};
  settings.cuts = {.jet_pt = 30,
                   .jet_eta = 4.5,
                   .jet_dr = 0.4,
                   .lepton_pt = 25,
                   .lepton_eta = 2.5,
                   .lepton_jet_dr = 0.4};
  if (line.find("e+ e-") != std::string::npos) {
    settings.cuts.mll_min = 66;
    settings.cuts.mll_max = 116;
  }
  return settings;
}

processes::ProcessSettings lep(std::string const& line) {
  return {.lines = {line},
          .beams = {processes::BeamType::ee, {45.6, 45.6}},
          .model = {.inputs = processes::ModelInputs::madgraph, .alpha_s = 0.118},
          .cuts = {.jet_kt = 9.12}};
}

double precision(double quick) {
  constexpr double unit = 1000;
  return quick * std::sqrt(unit / static_cast<double>(statistics(unit)));
}

bases::Estimate Simulation::event_cross_section(std::function<bool(Event)> const& select,
                                                std::size_t weight) const {
  auto const view = events.view();
  double sum = 0;
  double squares = 0;
  double trials = 0;
  for (std::size_t i = 0; i < view.size(); ++i) {
    trials += static_cast<double>(view.headers[i].trials);
    if (select && !select(view.particles(i))) continue;
    sum += view.weights(i)[weight];
    squares += square(view.weights(i)[weight]);
  }
  return {sum / trials, std::sqrt(squares - sum * sum / trials) / trials};
}

Simulation simulate(processes::ProcessSettings const& settings, double relative_error,
                    std::uint64_t events, std::uint64_t seed) {
  auto const process = processes::make_process(settings);
  // By default the map adapts until it is good to 5%, however rough a result is asked for. With
  // many jets that is most of the cost of a test whose samples are reduced.
  auto const grid =
      bases::integrate(device(), *process,
                       {.seed = seed,
                        .goal = events > 0 ? bases::Goal::events : bases::Goal::integral,
                        .precision = relative_error,
                        .adapt_precision = is_reduced() ? precision(0.05) : 0});
  Simulation made{process->description(), process->cross_sections(grid.result), grid.result};
  if (events == 0) return made;

  spring::Generator generator{device(), *process, grid, {.seed = seed}};
  auto const accepted = generator.generate(0, events);
  physics::EventBatch batch{device()};
  process->build_events({accepted.points, 0, accepted.weights, accepted.trials}, batch);
  made.events = batch.to_host();
  made.statistics = generator.statistics();
  return made;
}

double chi2_probability(double chi2, int degrees) {
  // Abramowitz and Stegun 26.4.8, from one or two degrees of freedom upwards.
  if (degrees < 1 || chi2 == 0) return 1;
  double const half = chi2 / 2;
  double probability = degrees % 2 == 0 ? std::exp(-half) : std::erfc(std::sqrt(half));
  for (int n = 2 - degrees % 2; n < degrees; n += 2) {
    probability += std::exp(n / 2.0 * std::log(half) - half - std::lgamma(n / 2.0 + 1));
  }
  return probability;
}

std::vector<physics::Particle> jets_of(Event event) {
  std::vector<physics::Particle> jets;
  for (auto const& line : event) {
    if (line.status == physics::Status::outgoing && pdg::is_parton(line.id)) jets.push_back(line);
  }
  std::ranges::sort(jets, {}, [](auto const& jet) { return -physics::pt2(jet.momentum); });
  return jets;
}

physics::Particle lepton_of(Event event) {
  physics::Particle lepton;
  for (auto const& line : event) {
    if (line.status != physics::Status::outgoing || !pdg::is_charged_lepton(line.id)) continue;
    if (lepton.id == 0 || line.id < 0) lepton = line;
  }
  return lepton;
}

std::vector<FourVector> random_point(Rng& rng, std::size_t particles) {
  auto const lightlike = [&] {
    FourVector p{0, rng.uniform() - 0.5, rng.uniform() - 0.5, rng.uniform() - 0.5};
    p.e = physics::norm3(p);
    return 200 * p;
  };
  std::vector<FourVector> momenta(2);
  FourVector total{};
  while (momenta.size() < particles) total += momenta.emplace_back(lightlike());
  FourVector const axis = lightlike();
  momenta[0] = physics::mass2(total) / (2 * physics::dot(total, axis)) * axis;
  momenta[1] = total - momenta[0];
  return momenta;
}

}  // namespace wellspring::test
