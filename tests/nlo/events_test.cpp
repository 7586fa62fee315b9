// S and H events, their weights, and what is refused.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "runs.hpp"
#include "support/environment.hpp"
#include "support/events.hpp"
#include "support/pdf_set.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::test {
namespace {

namespace pdg = physics::pdg;
using physics::Particle;
using testing::Contains;
using testing::HasSubstr;

struct Example {
  std::string name;
  Changes changes;
};

std::vector<Example> const examples{
    {"ee_2j_nlo", {}},
    {"ee_2j_nlo", {"process=e- e+ > b b~", "beams.energies=[60, 20]"}},
    {"pp_z_nlo", {}},
    {"pp_z0j_nlo", {}},
    {"pp_wp0j_nlo", {}},
    {"pp_wp0j_nlo",
     {R"(process=["p p > l- vl~", "p p > w+", "p p > vl vl~"])", "beams.type=ppbar",
      "beams.energies=[2000, 500]", "model.ckm=[[0.9, 0.4, 0.2], [0.4, 0.9, 0.2], [0, 0, 1]]"}},
    {"pp_z0j_nlo", {R"(process=["p p > ta+ ta-", "p p > ta- vt~", "p p > z, z > mu+ mu-"])"}},
    {"pp_wp0j", {"order=nlo"}}};

bool is_h_event(Event event) {
  return std::ranges::count_if(event, [](auto& line) { return pdg::is_parton(line.id); }) == 3;
}

TEST(NloEvents, AreValidStartAtTheirScalesAndAddUpToTheCrossSection) {
  for (auto const& [name, changes] : examples) {
    run::Card const settings = card(name, 0.004, changes);
    SCOPED_TRACE(settings.process.lines[0]);
    Sample const made = hard_sample(settings, statistics(5e3));
    auto const view = made.events.view();
    auto const& energies = settings.process.beams.energies;
    double const sqrt_s = 2 * std::sqrt(energies[0] * energies[1]);
    double h_events = 0, negative = 0, sum = 0, squares = 0, trials = 0;
    for (std::size_t i = 0; i < view.size(); ++i) {
      Event const event = view.particles(i);
      ASSERT_EQ(check_event(event), physics::EventFault::none) << i;
      ASSERT_TRUE(event[0].momentum.z > 0 && event[0].momentum.e <= energies[0] * (1 + 1e-12));
      ASSERT_TRUE(event[1].momentum.z < 0 && event[1].momentum.e <= energies[1] * (1 + 1e-12));
      double const scale = view.headers[i].scale, weight = view.weights(i)[0];
      physics::FourVector const emitted = event[event.size() - 1].momentum;
      if (!is_h_event(event)) {
        ASSERT_DOUBLE_EQ(scale, sqrt_s);
      } else if (pdg::is_parton(event[0].id)) {
        ASSERT_NEAR(scale, pt(emitted), 1e-9 * sqrt_s);
      } else {
        // The gluon's kT^2 in the dipole of either quark: 2 p.k z (1 - z).
        auto const kt = [&](Particle const& emitter, Particle const& spectator) {
          double const z = dot(emitter.momentum, spectator.momentum) /
                           dot(emitter.momentum + emitted, spectator.momentum);
          return std::sqrt(2 * dot(emitter.momentum, emitted) * z * (1 - z));
        };
        ASSERT_LT(std::min(std::abs(kt(event[2], event[3]) - scale),
                           std::abs(kt(event[3], event[2]) - scale)),
                  1e-6 * sqrt_s);
      }
      h_events += is_h_event(event);
      negative += weight < 0;
      sum += weight;
      squares += square(weight);
      trials += static_cast<double>(view.headers[i].trials);
    }
    bases::Estimate const of_events{sum / trials, std::sqrt(squares - sum * sum / trials) / trials};
    EXPECT_LT(std::abs(pull(of_events, *made.summary.cross_section)), 4);
    EXPECT_GT(h_events, 0);
    EXPECT_GT(negative, 0);
    report(
        fmt::format("{} at NLO: {:.1f}% H events, {:.1f}% negative weights, {:.1f} trials an event",
                    settings.process.lines[0], 100 * h_events / view.size(),
                    100 * negative / view.size(), trials / view.size()));
  }
}

TEST(NloEvents, AreShoweredTheSameForAnyBatchAndThreads) {
  for (auto const& [name, changes] : {examples[1], examples[5]}) {
    run::Card settings = card(name, 1, changes);
    settings.integration.precision = 0.02;
    settings.process.variations.scales = true;
    Sample const first = sample(settings, 300, {.device = device()});
    Sample const second = sample(
        settings, 300, {.device = device().is_gpu() ? device() : Device::cpu(3), .batch = 257});
    EXPECT_EQ(first.summary.cross_section->value, second.summary.cross_section->value);
    EXPECT_EQ(difference(first.events, second.events), "");
    EXPECT_EQ(first.summary.sample->failed_events, 0U);
    for (std::size_t i = 0; i < first.events.size(); ++i) {
      ASSERT_EQ(check_event(first.events.view().particles(i)), physics::EventFault::none);
    }
  }
}

TEST(NloEvents, ComeThroughFilesAsFromOneRun) {
  TemporaryFolder const folder;
  run::Card const settings = card("pp_wp0j_nlo", 0.02);
  run::Options const options{device()};
  physics::HostEvents from_files;
  run::run_bases(settings, folder / "grid.h5", options);
  run::run_spring(folder / "grid.h5", {}, {200}, {.events = folder / "hard.h5"}, options);
  run::run_shower(folder / "hard.h5", {},
                  {.on_batch = [&](auto const& batch) { from_files = batch.to_host(); }}, options);
  EXPECT_EQ(difference(from_files, sample(settings, 200, options).events), "");
}

/// In the boson's rest frame, between the fermion of the two incoming and of the outgoing lines.
double fermion_cosine(Event event) {
  auto const fermion = [&](physics::Status status) {
    auto const is_it = [&](Particle const& line) { return line.status == status && line.id > 0; };
    return std::ranges::find_if(event, is_it)->momentum;
  };
  return 1 - 2 * dot(fermion(physics::Status::incoming), fermion(physics::Status::outgoing)) /
                 dot(event[0].momentum, event[1].momentum);
}

TEST(NloEvents, HaveTheAsymmetryOfTheLeadingOrderIfTheyAreSEvents) {
  for (auto const& [name, changes] :
       {Example{"ee_2j_nlo", {"process=e+ e- > u u~", "beams.sqrt_s=70"}},
        Example{"pp_wp0j_nlo", {R"(process=["p p > e+ ve", "p p > mu- vm~"])", "beams.type=ppbar"}},
        Example{"pp_z0j_nlo", {"cuts.mll_min=150", "cuts.mll_max=default"}}}) {
    auto const asymmetry = [](run::Card const& settings) {
      Sample made = hard_sample(settings, statistics(3e3));
      auto const view = made.events.view();
      for (std::size_t i = 0; i < view.size(); ++i) {
        if (is_h_event(view.particles(i))) made.events.weights[i] = 0;
      }
      return made.mean([&](std::size_t i) {
        return is_h_event(view.particles(i)) ? 0 : fermion_cosine(view.particles(i));
      });
    };
    run::Card settings = card(name, 0.02, changes);
    // The leading order's default scale, HT/2, would depend on the very angle that is compared.
    settings.process.scales.factorisation = processes::Scale{processes::Scale::Kind::sqrt_shat};
    bases::Estimate const matched = asymmetry(settings);
    settings.process.order = processes::Order::lo;
    bases::Estimate const leading = asymmetry(settings);
    EXPECT_GT(std::abs(leading.value), 0.3);
    EXPECT_LT(std::abs(pull(matched, leading)), 4) << settings.process.lines[0];
  }
}

TEST(NloEvents, GiveTausTheHelicitiesOfTheLeadingOrder) {
  auto const helicity = [](Changes const& changes, int id) {
    Sample const made = hard_sample(card("pp_z0j_nlo", 0.01, changes), statistics(2e4));
    return made.mean([&](std::size_t i) {
      Event const event = made.events.view().particles(i);
      Particle const& tau = *std::ranges::find(event, id, &Particle::id);
      EXPECT_EQ(std::abs(tau.spin), 1);
      return double{tau.spin};
    });
  };
  std::string const pairs = "process=p p > ta+ ta-";
  bases::Estimate const matched = helicity({pairs}, pdg::tau);
  EXPECT_LT(std::abs(pull(matched, helicity({pairs, "order=lo"}, pdg::tau))), 4);
  EXPECT_LT(matched.value, -0.1);
  EXPECT_DOUBLE_EQ(helicity({"process=p p > ta+ vt"}, -pdg::tau).value, 1);
}

TEST(NloEvents, StartWhereGapsStartsThemIfTheCardSaysSo) {
  for (char const* name : {"ee_2j_nlo", "pp_z_nlo"}) {
    Sample const usual = hard_sample(card(name, 0.02), 1000);
    Sample const gaps = hard_sample(card(name, 0.02, {"matching.h_start=gaps"}), 1000);
    for (std::size_t i = 0; i < gaps.events.size(); ++i) {
      Event const event = gaps.events.view().particles(i);
      double const ratio = gaps.events.headers[i].scale / usual.events.headers[i].scale;
      if (!is_h_event(event)) {
        ASSERT_EQ(ratio, 1);
      } else if (pdg::is_parton(event[0].id)) {
        ASSERT_EQ(gaps.events.headers[i].scale, 13000);
      } else {
        auto const y = [&](int quark) {
          return dot(event[quark].momentum, event[4].momentum) /
                 dot(event[0].momentum, event[1].momentum);
        };
        ASSERT_LT(std::min(std::abs(square(ratio) - y(2)), std::abs(square(ratio) - y(3))), 1e-9);
      }
    }
  }
}

TEST(NloVariations, EachWeightGivesAFreshRun) {
  TemporaryFolder const folder;
  ToyPdfSet{}.write(folder.path());
  ScopedVariable const path{"LHAPDF_DATA_PATH", folder.path()};
  run::Card const plain =
      card("pp_wp0j_nlo", 0.002, {"beams.pdf=toy", "scales.factorisation=HT'/2"});
  run::Card varied = plain;
  varied.process.variations = {.scales = true, .pdf = true};
  auto const names = processes::make_process(varied.process)->description().variation_names;
  ASSERT_EQ(names.size(), 9U);
  Sample const made = hard_sample(varied, statistics(1e4));
  auto const view = made.events.view();
  bases::Estimate const nominal = *made.summary.cross_section;

  double worst = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    auto const value_of = [&](std::string const& key) {
      return std::stod(names[i].substr(names[i].find(key) + key.size()));
    };
    run::Card fresh = plain;
    fresh.process.scales.renormalisation_factor = value_of("MUR=");
    fresh.process.scales.factorisation_factor = value_of("MUF=");
    fresh.process.beams.pdf = fmt::format("toy/{}", value_of("LHAPDF=") - ToyPdfSet::set_index);
    bases::Estimate const ratio = made.mean(
        [&](std::size_t event) { return view.weights(event)[i + 1] / view.weights(event)[0]; });
    double const deviation =
        pull({ratio.value * nominal.value,
              std::hypot(ratio.value * nominal.error, ratio.error * nominal.value)},
             cross_section(fresh, 2 + i));
    EXPECT_LT(std::abs(deviation), 4) << names[i];
    worst = std::max(worst, std::abs(deviation));
  }
  report(fmt::format("9 NLO variation weights against fresh runs: worst pull {:.1f}", worst));
}

TEST(NloSettings, ThatTheMatchingWouldGetWrongAreRefusedByName) {
  auto const start = [](char const* name, Changes const& changes) {
    run::run_chain(card(name, 0.1, changes), {1}, {}, {device()});
  };
  for (std::string const change : {"cuts.jet_pt=2", "cuts.jet_eta=2", "cuts.jet_kt=2",
                                   "scales.renormalisation=HT/2", "scales.factorisation=HT'/2"}) {
    EXPECT_INPUT_ERROR(start("ee_2j_nlo", {change}), change.substr(0, change.find('=')));
  }
  EXPECT_INPUT_ERROR(start("pp_wp0j_nlo", {"process=p p > ve ve~", "cuts.missing_pt=2"}),
                     "with cuts.missing_pt");
  for (std::string const line : {"p p > e+ ve j", "u d~ > w+", "p g > z"}) {
    EXPECT_INPUT_ERROR(start("pp_wp0j_nlo", {"process=" + line}), "with the process '" + line);
  }
  for (std::string const line : {"e+ e- > j j j", "e+ e- > mu+ mu-"}) {
    EXPECT_INPUT_ERROR(start("ee_2j_nlo", {"process=" + line}), "with the process '" + line);
  }
  for (std::string const change : {"bias.variable=boson_pt", "phase_space.mapping=cascade"}) {
    EXPECT_INPUT_ERROR(start("pp_z_nlo", {change}), change.substr(0, change.find('=')));
  }
  EXPECT_INPUT_ERROR(start("pp_z0j_nlo", {"cuts.mll_min=default", "cuts.lepton_pt=25"}),
                     "cuts.mll_min");

  run::Card with_user_stage = card("pp_z_nlo", 0.1);
  with_user_stage.process.user_stages.emplace_back();
  EXPECT_INPUT_ERROR(processes::make_process(with_user_stage.process), "own cuts or scales");
  EXPECT_INPUT_ERROR(processes::particle_count(with_user_stage.process), "tree level");
}

TEST(NloSettings, OfTheShowerAreCheckedForAnEventFileToo) {
  TemporaryFolder const folder;
  run::Options const options{device()};
  auto const hard = run::run_chain(card("ee_2j_nlo", 0.02, {"shower.enabled=false"}), {20},
                                   {.events = folder / "hard.h5"}, options);
  EXPECT_THAT(hard.warnings, Contains(HasSubstr("shower.enabled")));
  auto const shower = [&](Changes const& changes) {
    return run::run_shower(folder / "hard.h5", changes, {}, options).warnings;
  };
  EXPECT_THAT(shower({}), testing::Not(Contains(HasSubstr("shower.enabled"))));
  EXPECT_THAT(shower({"shower.max_emissions=1"}), Contains(HasSubstr("shower.max_emissions")));
  EXPECT_INPUT_ERROR(shower({"shower.max_emissions=0"}), "shower.max_emissions");
}

TEST(NloEvents, AllTakeTheShowersQuarkMasses) {
  for (char const* name : {"pp_z_nlo", "ee_2j_nlo"}) {
    auto const massive =
        card(name, 0.02, {"shower.massive_charm=true", "shower.massive_bottom=true"});
    int bottom_quarks = 0;
    auto const check = [&](physics::EventBatch const& batch) {
      auto const events = batch.to_host();
      for (std::size_t i = 0; i < events.size(); ++i) {
        ASSERT_EQ(physics::check_event(events.view().particles(i)), physics::EventFault::none);
        for (auto const& particle : events.view().particles(i)) {
          if (std::abs(particle.id) != 5 || particle.status != physics::Status::outgoing) continue;
          ASSERT_EQ(particle.mass, massive.shower.bottom_mass);
          ++bottom_quarks;
        }
      }
    };
    auto const summary = run::run_chain(massive, {20000}, {.on_batch = check}, {device()});
    EXPECT_EQ(summary.sample->failed_events, 0) << name;
    EXPECT_GT(bottom_quarks, 1000) << name;
  }
}

TEST(NloSettings, WarnOfALeadingOrderPdfOfScalesBelowItsThresholdAndOfIdleCuts) {
  auto const warnings = [](Changes const& changes) {
    return processes::make_process(card("pp_z0j_nlo", 0.1, changes).process)
        ->description()
        .warnings;
  };
  EXPECT_THAT(warnings({}), testing::ElementsAre(HasSubstr("leading-order fit")));
  EXPECT_THAT(warnings({"cuts.mll_min=4"}), Contains(HasSubstr("scale falls to 4 GeV")));
  EXPECT_THAT(warnings({"scales.factorisation=HT/2"}), Contains(HasSubstr("scale falls to 0 GeV")));
  EXPECT_THAT(warnings({"cuts.jet_pt=30"}), Contains(HasSubstr("cuts.jet_pt does nothing")));
}

}  // namespace
}  // namespace wellspring::test
