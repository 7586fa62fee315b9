// Decay chains of the built-in W and Z.
#include <gmock/gmock.h>

#include "processes/simulation.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/run/file_tools.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::processes {
namespace {

using bases::Estimate;
using Changes = std::vector<std::string>;

run::Card card_of(std::string const& line, Changes changes = {}) {
  changes.emplace_back("scales.factorisation=90");
  return run::parse_card("process = " + (line.starts_with('[') ? line : "'" + line + "'"), "a card",
                         changes);
}

Estimate total(std::string const& line, Changes const& changes = {}) {
  return test::simulate(card_of(line, changes).process, test::precision(0.002))
      .cross_sections.total;
}

TEST(BosonChains, OfAWAreTheLeptonsWithinFifteenWidths) {
  Estimate const chain = total("p p > w+, w+ > e+ ve", {"cuts.lepton_pt=25"});
  Estimate const leptons = total(
      "p p > e+ ve", {"cuts.lepton_pt=25", "cuts.require=['abs(mass(boson) - 80.3692) < 31.275']"});
  EXPECT_LT(std::abs(test::pull(chain, leptons)), 4);
}

// With the measured inputs the partial widths add up to the total, and all have one line shape.
TEST(BosonChains, HaveTheMeasuredBranchingRatios) {
  auto const expect_ratio = [](char const* line, Estimate const& leptonic, double expected) {
    Estimate const found = total(line);
    double const error = std::hypot(found.error / found.value, leptonic.error / leptonic.value);
    // The partial widths are of the lowest order, which is good to 1%.
    EXPECT_NEAR(found.value / leptonic.value / expected, 1, 4 * error + 0.01) << line;
  };
  Estimate const z = total("p p > z, z > mu+ mu-"), w = total("p p > w-, w- > mu- vm~");
  expect_ratio("p p > z, z > j j", z, 20.767);
  expect_ratio("p p > z, z > vl vl~", z, 5.943);
  expect_ratio("p p > w-, w- > j j", w, 67.41 / 10.86);
}

TEST(BosonChains, RecordTheBosonAndLeaveItsQuarksUncut) {
  for (char const* line : {"g u > z u, z > b b~", "u d~ > w+ g, w+ > j j"}) {
    auto const card = card_of(line, {"cuts.jet_pt=40", "cuts.require=['pt(boson) > 50']"});
    auto const made = test::simulate(card.process, 0.05, 300);
    auto const view = made.events.view();
    int soft_quarks = 0;
    for (std::size_t i = 0; i < view.size(); ++i) {
      test::Event const event = view.particles(i);
      ASSERT_EQ(physics::check_event(event), physics::EventFault::none) << line;
      ASSERT_EQ(event.size(), 6);
      ASSERT_EQ(event[2].status, physics::Status::resonance);
      ASSERT_TRUE(event[3].mother1 == 3 && event[4].mother1 == 3);
      ASSERT_EQ(event[3].anticolour, event[4].colour);
      ASSERT_GT(pt(event[2].momentum), 50);
      ASSERT_NEAR(view.headers[i].scale, pt(event[5].momentum), 1e-9);
      bool const is_z = event[2].id == 23;
      ASSERT_NEAR(event[2].mass, is_z ? 91.188 : 80.3692, 15 * (is_z ? 2.4955 : 2.085) + 1e-6);
      soft_quarks += pt(event[3].momentum) < 40 ? 1 : 0;
    }
    EXPECT_GT(soft_quarks, 30);
  }
}

TEST(BosonChains, ThatAreCountedTwiceOrImpossibleAreRefused) {
  auto const start = [](std::string const& line, Changes changes = {}) {
    changes.emplace_back("integration.precision=0.1");
    run::run_chain(card_of(line, changes), {1}, {}, {.device = test::device()});
  };
  for (char const* other : {"p p > w+", "p p > l+ vl", "u d~ > w+, w+ > l+ vl"}) {
    EXPECT_INPUT_ERROR(start(std::string{"['p p > w+, w+ > e+ ve', '"} + other + "']"),
                       "counted twice");
  }
  EXPECT_NO_THROW(start("['p p > w+, w+ > e+ ve', 'p p > mu+ vm', 'p p > w+, w+ > j j']"));
  for (char const* line :
       {"p p > z, z > e+ mu-", "p p > z, w+ > e+ ve", "p p > w+, w+ > e- ve~", "p p > z, z > g g",
        "p p > z, z > e+ e-, z > mu+ mu-", "p p > z, z > t t~", "p p > z z, z > e+ e-",
        "p p > z, z > e+ e- a", "p p > z, t > w+ b", "p p > e+ e-, z > e+ e-"}) {
    EXPECT_INPUT_ERROR(start(line), "The built-in processes") << line;
  }
  EXPECT_INPUT_ERROR(start("p p > z, z > e+ e-", {"cuts.mll_min=200"}), "no point passes");
  EXPECT_INPUT_ERROR(start("p p > z, z > j j", {"order=nlo"}), "a decay to quarks");
  EXPECT_INPUT_ERROR(start("p p > z, z > j j", {"merging.jets=1"}), "no z that decays to quarks");
}

TEST(BosonChains, AreStackedOnlyWithOtherDecays) {
  test::TemporaryFolder const folder;
  run::Options const options{.device = test::device()};
  auto const file_of = [&](std::string const& line, std::string const& name) {
    run::run_chain(card_of(line, {"integration.precision=0.1", "shower.enabled=false"}), {5},
                   {.events = folder / name}, options);
    return folder / name;
  };
  auto const stack = [&](std::string const& a, std::string const& b) {
    run::merge_files({a, b}, {folder / "stack.h5"}, {}, options);
  };
  auto const chain = file_of("p p > w+, w+ > e+ ve", "chain.h5");
  auto const stable = file_of("p p > w+", "stable.h5"),
             leptons = file_of("p p > l+ vl", "plain.h5");
  EXPECT_INPUT_ERROR(stack(chain, stable), "counted twice");
  EXPECT_INPUT_ERROR(stack(chain, leptons), "counted twice");
  EXPECT_INPUT_ERROR(stack(stable, leptons), "counted twice");
  EXPECT_NO_THROW(stack(chain, file_of("p p > w+, w+ > j j", "quarks.h5")));
}

}  // namespace
}  // namespace wellspring::processes
