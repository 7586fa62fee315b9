// Top pairs and their decays, pure jets, taus and deep inelastic scattering.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "processes/simulation.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using bases::Estimate;
using nlohmann::json;
using physics::FourVector;
using physics::Particle;
using test::Event;
using test::precision;
using test::pull;
using test::simulate;
using Changes = std::vector<std::string>;

constexpr char const* dileptons = "p p > t t~, (t > w+ b, w+ > e+ ve), (t~ > w- b~, w- > mu- vm~)";

ProcessSettings settings_of(std::string const& line, Changes changes = {}) {
  if (line.starts_with("e- p") || line.starts_with("e+ p")) {
    changes.insert(changes.end(), {"beams.type=ep", "beams.energies=[27.5, 920]"});
  }
  return run::parse_card("process = '" + line + "'", "a card", changes).process;
}

Estimate total(ProcessSettings const& settings, double quick_precision, std::uint64_t seed = 1) {
  return simulate(settings, precision(quick_precision), 0, seed).cross_sections.total;
}

Particle const& find(Event event, int id) {
  auto const* const found = std::ranges::find(event.begin() + 2, event.end(), id, &Particle::id);
  if (found == event.end()) throw Error(fmt::format("the event has no particle {}", id));
  return *found;
}

void for_each_event(test::Simulation const& made, auto const& visit) {
  auto const view = made.events.view();
  for (std::size_t i = 0; i < view.size() && !testing::Test::HasFailure(); ++i) {
    EXPECT_EQ(physics::check_event(view.particles(i)), physics::EventFault::none);
    visit(view.particles(i), view.headers[i]);
  }
}

json madevent_runs() { return json::parse(test::read_file("tests/data/madgraph/families.json")); }

ProcessSettings settings_of_run(json const& run) {
  Changes changes{"model.inputs=madgraph", "model.alpha_s=0.13", "scales.factorisation=91.188"};
  for (auto const& [cut, value] : run["cuts"].items()) {
    changes.push_back(fmt::format("cuts.{}={}", cut, value.dump()));
  }
  return settings_of(run["process"], changes);
}

TEST(Families, HaveMadEventsCrossSections) {
  SKIP_UNLESS_LONG();
  json const runs = madevent_runs();
  ASSERT_EQ(runs.size(), 6);
  for (auto const& [name, run] : runs.items()) {
    ProcessSettings const settings = settings_of_run(run);
    Estimate const found = total(settings, 0.005);
    Estimate const expected{run["cross_section_pb"], run["error_pb"]};
    double const slack = settings.lines[0].ends_with("j j j") ? 0.015 : 0.003;
    EXPECT_NEAR(found.value, expected.value,
                3 * std::hypot(found.error, expected.error) + slack * expected.value)
        << name;
    test::report(fmt::format("{}: {:.5g} +- {:.2g} pb, MadEvent {:.5g} +- {:.2g}",
                             settings.lines[0], found.value, found.error, expected.value,
                             expected.error));
  }
}

TEST(Families, HaveTheSameCrossSectionInTwoMappings) {
  SKIP_UNLESS_LONG();
  for (auto const& [line, cuts] : std::vector<std::pair<char const*, Changes>>{
           {"p p > t t~", {}},
           {"g u > t t~ u, t > w+ b", {"cuts.jet_pt=60"}},
           {"p p > j j", {"cuts.leading_jet_pt=60"}},
           {"p p > j j", {"cuts.dijet_mass=2000", "cuts.jet_eta=2.5"}},
           {"u g > u g g", {"cuts.jet_pt=60", "cuts.jet_dr=0.4", "cuts.leading_jet_pt=200"}},
           {"p p > ta+ vt j", {"cuts.jet_pt=60"}}}) {
    ProcessSettings settings = settings_of(line, cuts);
    Estimate const collider = total(settings, 0.01);
    settings.phase_space.mapping = Mapping::cascade;
    Estimate const cascade = total(settings, 0.025, 2);
    EXPECT_LT(std::abs(pull(collider, cascade)), 3.5) << line;
    test::report(fmt::format("{}: collider {:.5g} +- {:.2g} pb, cascade {:.5g} +- {:.2g}", line,
                             collider.value, collider.error, cascade.value, cascade.error));
  }
}

TEST(Families, GiveEventsWithBalancedColours) {
  for (char const* line : {"p p > j j", "g g > g g g", "u g > t t~ u"}) {
    auto const made = simulate(settings_of(line, {"cuts.jet_pt=50", "cuts.jet_dr=1"}), 0.05, 200);
    for_each_event(made, [](Event event, auto const& header) {
      EXPECT_GE(header.scale, 50);
      for (Particle const& particle : event) {
        EXPECT_EQ(particle.mass, pdg::magnitude(particle.id) == pdg::top ? 172.57 : 0);
      }
    });
  }
}

/// The chi2 of two histograms' shapes.
double shape_chi2(std::vector<double> const& a, std::vector<double> const& b) {
  double const in_a = std::reduce(a.begin(), a.end()), in_b = std::reduce(b.begin(), b.end());
  double chi2 = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    chi2 += square(a[i] * in_b - b[i] * in_a) / (in_a * in_b * (a[i] + b[i]));
  }
  return chi2;
}

TEST(TopDecays, HaveMadEventsSpinCorrelation) {
  json const run = madevent_runs()["dileptons"];
  auto const expected = run["lepton_dphi"].get<std::vector<double>>();
  std::vector<double> found(expected.size()), uncorrelated(expected.size());
  Rng rng{1, Stage::user, 0};
  auto const fill = [](std::vector<double>& counts, FourVector const& a, FourVector const& b) {
    double const distance = physics::azimuth_distance(azimuth(a), azimuth(b));
    ++counts.at(static_cast<std::size_t>(std::abs(distance) / pi * std::ssize(counts)));
  };
  auto const made = simulate(settings_of_run(run), 0.01, test::statistics(2e4));
  for_each_event(made, [&](Event event, auto const&) {
    Particle const& top = find(event, pdg::top);
    FourVector const positive = find(event, -pdg::electron).momentum;
    FourVector const negative = find(event, pdg::muon).momentum;
    fill(found, positive, negative);
    // The same decay, turned at random in the top's rest frame.
    double const energy = boost_to_rest(positive, top.momentum, top.mass).e;
    double const cosine = 2 * rng.uniform() - 1, phi = 2 * pi * rng.uniform();
    double const sine = std::sqrt(1 - square(cosine));
    FourVector const turned =
        energy * FourVector{1, sine * std::cos(phi), sine * std::sin(phi), cosine};
    fill(uncorrelated, boost_from_rest(turned, top.momentum, top.mass), negative);
  });
  int const degrees = static_cast<int>(expected.size()) - 1;
  EXPECT_GT(test::chi2_probability(shape_chi2(found, expected), degrees), 1e-3);
  if (!test::is_reduced()) {
    EXPECT_LT(test::chi2_probability(shape_chi2(uncorrelated, expected), degrees), 1e-6);
  }
  test::report(fmt::format("the leptons' dphi: chi2 of {:.1f}, and {:.1f} without the correlation",
                           shape_chi2(found, expected), shape_chi2(uncorrelated, expected)));
}

TEST(TopDecays, AddUpToTheirBranchingRatios) {
  Changes const fixed{"scales.renormalisation=173", "scales.factorisation=173"};
  Estimate const stable = total(settings_of("p p > t t~", fixed), 0.001);
  double const v_tb2 = square(0.999118);
  // The W's partial width to each lepton is G_F mW^3 / (6 pi sqrt 2).
  double const leptonic = 1.1663788e-5 * std::pow(80.3692, 3) / (6 * pi * std::sqrt(2.0)) / 2.085;
  for (auto const& [decays, ratio] : {std::pair{"t > w+ b, t~ > w- b~", square(v_tb2)},
                                      {"t > b l+ vl", v_tb2 * 2 * leptonic},
                                      {"(t > w+ b, w+ > j j), (t~ > w- b~, w- > ta- vt~)",
                                       square(v_tb2) * (1 - 3 * leptonic) * leptonic}}) {
    Estimate const found = total(settings_of(fmt::format("p p > t t~, {}", decays), fixed), 0.003);
    // The rest is of the order of the top's width over its mass.
    EXPECT_NEAR(found.value / (stable.value * ratio), 1, 4 * found.error / found.value + 0.008)
        << decays;
    test::report(fmt::format("{}: {:.4f} of the branching ratio", decays,
                             found.value / (stable.value * ratio)));
  }
}

TEST(TopDecays, AreRecordedWithTheirMothersAndColours) {
  auto const made =
      simulate(settings_of("u u~ > t t~ g, (t > w+ b, w+ > j j), t~ > b~ w-", {"cuts.jet_pt=1000"}),
               0.05, 300);
  for_each_event(made, [](Event event, auto const& header) {
    ASSERT_EQ(event.size(), 11);
    for (int const sign : {1, -1}) {
      Particle const& top = find(event, sign * pdg::top);
      Particle const& w = find(event, sign * pdg::w_plus);
      EXPECT_EQ(top.status, physics::Status::resonance);
      EXPECT_EQ(w.status, sign > 0 ? physics::Status::resonance : physics::Status::outgoing);
      EXPECT_EQ(&event[w.mother1 - 1], &top);
      EXPECT_NEAR(top.mass, 172.57, 15 * 1.42 + 1e-6);
      auto const* const bottom = std::ranges::find_if(event, [&](Particle const& particle) {
        return particle.id == sign * pdg::bottom && particle.mother1 == w.mother1;
      });
      ASSERT_NE(bottom, event.end());
      EXPECT_EQ(top.colour, bottom->colour);
      EXPECT_EQ(top.anticolour, bottom->anticolour);
      EXPECT_TRUE(physics::is_within(top.momentum - w.momentum - bottom->momentum, 1e-7));
      EXPECT_GE(header.scale, 150);
    }
  });
}

TEST(TopDecays, ThatAreCountedTwiceOrImpossibleAreRefused) {
  auto const with = [](std::string const& first, std::string const& second) {
    ProcessSettings settings = settings_of(first);
    settings.lines.push_back(second);
    return make_process(settings);
  };
  EXPECT_INPUT_ERROR(with(dileptons, "g g > t t~"), "counted twice");
  EXPECT_INPUT_ERROR(with(dileptons, "p p > t t~, t > b l+ vl"), "counted twice");
  EXPECT_NO_THROW(with(dileptons, "p p > t t~, t > b mu+ vm"));
  for (char const* line :
       {"p p > t t~, t > w- b", "p p > t t~, w+ > e+ ve", "p p > t t~, t > w+ s", "p p > t t",
        "p p > t t~, t > w+ b, t > w+ b", "p p > t t~, (t > w+ b, w+ > e+ vm)", "p p > t t~,",
        "p p > t t~, (t > w+ b, w+ > t b~)", "p p > t t~ j j j j j", "t t~ > j j",
        "p p > t t~ z"}) {
    EXPECT_INPUT_ERROR(make_process(settings_of(line)), "The built-in processes") << line;
  }
  EXPECT_INPUT_ERROR(make_process(settings_of(dileptons, {"model.top_width=0"})), "top_width");
  EXPECT_INPUT_ERROR(make_process(settings_of(dileptons, {"beams.sqrt_s=200"})),
                     "a top pair needs");
}

TEST(Taus, RiseFromTheirThresholdAsInQed) {
  auto const at_4_gev = [](char const* line) {
    return total(settings_of(line, {"beams.type=ee", "beams.sqrt_s=4"}), 3e-4);
  };
  double const beta = std::sqrt(1 - square(1.77693 / 2));
  double const ratio = beta * (3 - square(beta)) / 2;
  Estimate const muons = at_4_gev("e+ e- > mu+ mu-");
  EXPECT_LT(std::abs(pull(at_4_gev("e+ e- > ta+ ta-"), {ratio * muons.value, ratio * muons.error})),
            4);
}

TEST(Taus, AreAsFrequentAsMuonsAtTheZ) {
  Changes const cuts{"cuts.mll_min=60", "scales.factorisation=91"};
  EXPECT_LT(std::abs(pull(total(settings_of("p p > ta+ ta-", cuts), 0.003),
                          total(settings_of("p p > mu+ mu-", cuts), 0.003, 2))),
            4);
}

TEST(Taus, HaveTheirHelicities) {
  auto const mean_helicity = [](ProcessSettings const& settings, int id, std::uint64_t events) {
    double sum = 0;
    for_each_event(simulate(settings, 0.01, events), [&](Event event, auto const&) {
      Particle const& tau = find(event, id);
      EXPECT_EQ(tau.mass, 1.77693);
      EXPECT_EQ(std::abs(tau.spin), 1);
      sum += tau.spin;
    });
    return sum / static_cast<double>(events);
  };
  EXPECT_GT(mean_helicity(settings_of("p p > ta+ vt"), -pdg::tau, 1000), 0.98);
  EXPECT_LT(mean_helicity(settings_of("p p > ta- vt~ j", {"cuts.jet_pt=30"}), pdg::tau, 1000),
            -0.98);
  // On the pole it is -2 v a / (v^2 + a^2), with v / a = 1 - 4 sin^2(theta).
  double const ratio = 1 - 4 * 0.23153;
  constexpr int events = 40'000;
  EXPECT_NEAR(
      mean_helicity(settings_of("e+ e- > ta+ ta-", {"beams.type=ee", "beams.sqrt_s=91.188"}),
                    pdg::tau, events),
      -2 * ratio / (1 + square(ratio)), 4 / std::sqrt(events));
}

/// d sigma / dx dQ^2 = 2 pi alpha^2 / (x Q^4) (1 + (1 - y)^2) F2, with the Z made heavy.
TEST(Dis, GivesTheIntegralOfTheStructureFunction) {
  constexpr double s = 4 * 27.5 * 920, q2_min = 20, q2_max = 2000, y_max = 0.7, alpha = 1 / 137.0;
  physics::Pdf const pdf{"cteq6l1"};
  constexpr int steps = 200;
  double expected = 0;
  for (int i = 0; i < steps; ++i) {
    double const q2_range = std::log(q2_max / q2_min);
    double const q2 = q2_min * std::exp((i + 0.5) / steps * q2_range);
    double const x_range = std::log(y_max * s / q2);
    for (int j = 0; j < steps; ++j) {
      double const x = std::exp(-(j + 0.5) / steps * x_range);
      double f2 = 0;
      for (int const id : {1, 2, 3, 4, 5, -1, -2, -3, -4, -5}) {
        f2 += square(pdg::three_charge(id) / 3.0) * pdf.view().xf(id, x, q2);
      }
      expected += 3.8937966e8 * 2 * pi * square(alpha) / q2 * (1 + square(1 - q2 / (x * s))) * f2 *
                  q2_range * x_range / square(steps);
    }
  }
  Changes const model{"model.alpha_inverse=137", "model.z_mass=1e6", "model.sin2_theta_w=0.23"};
  for (Changes cuts :
       {Changes{"cuts.q2_min=20", "cuts.q2_max=2000", "cuts.require=['y_dis < 0.7']"},
        Changes{"cuts.require=['q2 > 20', 'q2 < 2000', 'y_dis < 0.7']"}}) {
    cuts.insert(cuts.end(), model.begin(), model.end());
    Estimate const found = total(settings_of("e- p > e- j", cuts), 0.001);
    EXPECT_NEAR(found.value, expected, 4 * found.error + 1e-4 * expected);
  }
}

TEST(Dis, EventsHaveTheLeptonAsBeamOne) {
  auto const made = simulate(
      settings_of("e+ p > e+ j", {"cuts.q2_min=100", "variations.scales=true"}), 0.01, 300);
  EXPECT_EQ(made.description.beams.id[0], -pdg::electron);
  for_each_event(made, [](Event event, auto const& header) {
    EXPECT_EQ(event[0].id, -pdg::electron);
    EXPECT_NEAR(event[0].momentum.z, 27.5, 1e-9);
    double const q = std::sqrt(-mass2(event[0].momentum - event[2].momentum));
    EXPECT_GE(q, 10);
    EXPECT_NEAR(header.factorisation_scale / q, 1, 1e-9);
    EXPECT_NEAR(header.scale / q, 1, 1e-9);
  });
  EXPECT_INPUT_ERROR(make_process(settings_of("e- p > e- j")), "cuts.q2_min");
  EXPECT_INPUT_ERROR(make_process(settings_of("e- p > e- j j", {"cuts.q2_min=10"})), "cuts.jet_pt");
  EXPECT_NO_THROW(make_process(settings_of("e- p > ve j")));
}

}  // namespace
}  // namespace wellspring::processes
