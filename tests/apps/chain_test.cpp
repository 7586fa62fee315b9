#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "apps/programs.hpp"
#include "support/events.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/physics/detail/lheh5_reader.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::test {
namespace {

using physics::HostEvents;
using physics::Lheh5Reader;
using testing::HasSubstr;

int faulty_events(HostEvents const& events) {
  int faults = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    faults += physics::check_event(events.view().particles(i)) != physics::EventFault::none ? 1 : 0;
  }
  return faults;
}

TEST_F(Programs, InTurnGiveWhatOneRunGives) {
  for (char const* card : {"ee_2j", "pp_wp1j"}) {
    must("bases" + quick(card) + "-o grid.h5 --seed 7 --json bases.json");
    must("spring grid.h5 -n 2e3 -o hard.h5 --seed 7 --set variations.scales=true");
    must("shower hard.h5 -o showered.h5 --yoda apart.yoda --json shower.json");
    std::string const chain =
        "wellspring run" + quick(card) + "-n 2000 --seed 7 --set variations.scales=true ";
    must(chain + "-o run.h5 --yoda run.yoda --json run.json");
    must(chain + "-o run_hard.h5 --no-shower");

    EXPECT_EQ(difference(events("run_hard.h5"), events("hard.h5")), "");
    EXPECT_EQ(difference(events("run.h5"), events("showered.h5")), "");
    EXPECT_TRUE(read_file(folder / "run.yoda") == read_file(folder / "apart.yoda"));
    EXPECT_GT(events("run.h5").pool.size(), events("hard.h5").pool.size() + 2 * 2000);
    EXPECT_EQ(faulty_events(events("hard.h5")), 0);
    EXPECT_EQ(faulty_events(events("run.h5")), 0);

    auto const summary = json("run.json");
    for (char const* key : {"cross_section_pb", "error_pb", "calls", "chi2_per_dof", "seed"}) {
      EXPECT_EQ(summary.at(key), json("bases.json").at(key)) << key;
    }
    for (char const* key : {"cross_section_pb", "error_pb", "events", "trials", "overweight_share",
                            "failed_events", "device", "card"}) {
      EXPECT_EQ(summary.at(key), json("shower.json").at(key)) << key;
    }
    for (char const* stage : {"integration", "generation", "shower", "analysis", "output"}) {
      EXPECT_LT(summary.at("seconds").at(stage), summary.at("seconds").at("total")) << stage;
    }
    EXPECT_NEAR(*analysis::read_yoda(folder / "run.yoda").cross_section_pb /
                    summary.at("cross_section_pb").get<double>(),
                1, 1e-6);
  }
}

TEST_F(Programs, GiveTheSameForAnyBatchAndThreadCount) {
  std::string const command =
      fmt::format("wellspring run {} -n {} --seed 3 ", quick("ud_w1g"), reducible(1500));
  must(command + "-o first.h5 --yoda first.yoda --json first.json");
  for (int const batch : {is_reduced() ? 320 : 32, 1000, 16384}) {
    for (int const threads : {1, 2}) {
      SCOPED_TRACE(fmt::format("batch {}, {} threads", batch, threads));
      must(fmt::format("{} --batch {} --threads {} -o x.h5 --yoda x.yoda --json x.json", command,
                       batch, threads));
      for (char const* key : {"cross_section_pb", "error_pb", "trials", "overweight_share"}) {
        EXPECT_EQ(json("x.json").at(key), json("first.json").at(key)) << key;
      }
      EXPECT_EQ(difference(events("x.h5"), events("first.h5")), "");
      EXPECT_TRUE(read_file(folder / "x.yoda") == read_file(folder / "first.yoda"));
    }
  }
}

TEST_F(Programs, MakeExactlyTheEventsAskedForAndAnyOfThemAlone) {
  must("bases" + quick("ud_w1g") + "-o grid.h5");
  for (std::size_t const count : {1, 33}) {
    must(fmt::format("spring grid.h5 -n {} -o hard.h5 && shower hard.h5 -o all.h5", count));
    EXPECT_EQ(events("hard.h5").size(), count);
    EXPECT_EQ(events("all.h5").size(), count);
  }
  must("spring grid.h5 -n 1 --first-event 20 -o hard.h5 && shower hard.h5 -o one.h5");
  Lheh5Reader all{folder / "all.h5"};
  all.read(20);
  EXPECT_EQ(difference(events("one.h5"), all.read(1)), "");
}

TEST_F(Programs, StoreEachSeedAndShareNoEventBetweenSeeds) {
  // Whether a massless quark pair radiates above a cutoff depends on the shower's random numbers
  // alone.
  auto const radiating_events = [&](std::uint64_t seed) {
    must(fmt::format("spring grid.h5 -n 500 -o hard.h5 --seed {} --json x.json", seed));
    must(
        "shower hard.h5 -o x.h5 --seed 9 --set shower.massive_charm=false "
        "--set shower.massive_bottom=false --set shower.cutoff=50 --set shower.max_emissions=1");
    std::vector<std::uint32_t> lines;
    for (auto const& header : events("x.h5").headers) lines.push_back(header.particle_count);
    return lines;
  };

  must("bases" + quick("ee_2j") + "-o grid.h5 --seed 5");
  std::set<double> hard_momenta;
  std::set<std::vector<std::uint32_t>> patterns;
  for (std::uint64_t const seed : {0UL, 1UL, (1UL << 32) + 1, UINT64_MAX}) {
    patterns.insert(radiating_events(seed));
    EXPECT_EQ(json("x.json").at("seed"), seed);
    auto const made = *Lheh5Reader{folder / "x.h5"}.sample().provenance;
    EXPECT_EQ(made.integration_seed, 5);
    EXPECT_EQ(made.generation_seed, seed);
    EXPECT_EQ(made.shower_seed, 9);

    auto const hard = events("hard.h5");
    for (std::size_t i = 0; i < hard.size(); ++i) {
      hard_momenta.insert(hard.view().particles(i).end()[-1].momentum.z);
    }
  }
  EXPECT_EQ(hard_momenta.size(), 4 * 500);
  EXPECT_EQ(patterns.size(), 4);

  // Shared random numbers would have shown: other events with the same seeds repeat a pattern.
  must("bases" + quick("ee_2j") + "-o grid.h5 --seed 6");
  EXPECT_TRUE(patterns.contains(radiating_events(1)));
}

TEST_F(Programs, StoreACardThatGivesTheSameRun) {
  must("wellspring run" + quick("pp_z0j") +
       "-n 100 -o first.h5 --set beams.energies=[7e3,4e3] --set shower.cutoff=2.5");
  write_file(folder / "again.toml", Lheh5Reader{folder / "first.h5"}.sample().provenance->card);
  must("wellspring run again.toml -n 100 -o again.h5");
  EXPECT_EQ(difference(events("again.h5"), events("first.h5")), "");
}

double mean_lhe_weight(std::string const& text) {
  double sum = 0, count = 0;
  for (auto at = text.find("<event>"); at != std::string::npos; at = text.find("<event>", at + 1)) {
    double particles = 0, process = 0, weight = 0;
    std::istringstream{text.substr(text.find('\n', at), 100)} >> particles >> process >> weight;
    sum += weight;
    ++count;
  }
  return sum / count;
}

TEST_F(Programs, NormaliseBothFormatsForBothCellChoices) {
  must(
      "bases \"$root\"/grids/ud_w1g.toml --set integration.precision=3e-3 -o grid.h5 --json "
      "x.json");
  double const cross_section = json("x.json").at("cross_section_pb");
  double const error = json("x.json").at("error_pb");
  for (std::string const choice : {"maximum", "integral"}) {
    std::string const spring = "spring grid.h5 -n 2e4 --json x.json --cell-choice " + choice;
    must(spring + " -o hard.h5");
    must(spring + " -o hard.lhe");
    auto const hard = events("hard.h5");
    double weights = 0, trials = 0, trials2 = 0;
    for (std::size_t i = 0; i < hard.size(); ++i) {
      weights += hard.weights[i];
      trials += static_cast<double>(hard.headers[i].trials);
      trials2 += square(static_cast<double>(hard.headers[i].trials));
    }
    EXPECT_EQ(json("x.json").at("trials"), trials);
    double const spread = std::sqrt(trials2 / square(trials) - 1 / 2e4) * cross_section;
    EXPECT_NEAR(weights / trials, cross_section, 4 * std::hypot(error, spread)) << choice;
    EXPECT_NEAR(mean_lhe_weight(read_file(folder / "hard.lhe")), cross_section, error) << choice;
  }

  must("shower hard.h5 -o showered.lhe");
  EXPECT_EQ(mean_lhe_weight(read_file(folder / "showered.lhe")),
            mean_lhe_weight(read_file(folder / "hard.lhe")));
}

TEST_F(Programs, GiveEachProcessLineItsShareAndEachWItsCharge) {
  must("wellspring run" + quick("pp_wp0j") +
       R"(--set 'process=["p p > e+ ve", "p p > e- ve~"]' -n 4000 -o x.h5 --json x.json)");
  auto const sample = Lheh5Reader{folder / "x.h5"}.sample();
  auto const summary = json("x.json");
  double subprocesses = 0;
  for (auto const& part : summary.at("subprocesses")) {
    subprocesses += part.at("cross_section_pb").get<double>();
  }
  EXPECT_NEAR(subprocesses / summary.at("cross_section_pb").get<double>(), 1, 1e-9);
  EXPECT_NEAR(subprocesses / sample.cross_section, 1, 1e-9);

  auto const all = events("x.h5");
  double positive = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    auto const lines = all.view().particles(i);
    auto const* boson =
        std::ranges::find(lines, physics::Status::resonance, &physics::Particle::status);
    ASSERT_NE(boson, lines.end());
    ASSERT_EQ(boson->id, all.headers[i].process == 1 ? 24 : -24);
    positive += boson->id > 0 ? 1 : 0;
  }
  EXPECT_EQ(faulty_events(all), 0);  // which covers the momentum and the charge of the decay
  EXPECT_NEAR(positive / 4000, sample.processes.at(0).cross_section / subprocesses,
              4 * std::hypot(0.5 / std::sqrt(4000), 0.005));
}

TEST_F(Programs, CountAndMarkEventsThatTheShowerCannotFinish) {
  Outcome const outcome = run("wellspring run" + quick("ud_w1g") +
                              "-n 300 -o x.h5 --json x.json --quiet --set shower.cutoff=0.1 "
                              "--set shower.max_particles=25");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("too many particles"));
  auto const all = events("x.h5");
  auto const failed = std::ranges::count(all.headers, true, &physics::EventHeader::failed);
  EXPECT_EQ(all.size(), 300);
  EXPECT_GT(failed, 0);
  EXPECT_LT(failed, 300);
  EXPECT_EQ(json("x.json").at("failed_events"), failed);

  must("wellspring run" + quick("ud_w1g") + "-n 300 -o x.h5 --set shower.cutoff=0.1");
  EXPECT_EQ(faulty_events(events("x.h5")), 0);
}

TEST_F(Programs, PrintMadGraphsAmplitudes) {
  std::string const stem = "tests/data/madgraph/amplitudes/udx_mupvmgg";
  std::istringstream ours{
      must(fmt::format("wellspring amplitude \"$root\"/{0}.toml --momenta \"$root\"/{0}.momenta",
                       stem))
          .out};
  std::istringstream theirs{read_file(stem + ".values")};
  int points = 0;
  for (double value = 0, expected = 0; ours >> value && theirs >> expected; ++points) {
    EXPECT_NEAR(value / expected, 1, 1e-9);
  }
  EXPECT_EQ(points, 8);
}

TEST_F(Programs, ReportOnStandardErrorUnlessQuiet) {
  Outcome const loud = must("wellspring run" + quick("pp_wp1j") + "--verbose -n 10");
  EXPECT_EQ(loud.out, "");
  for (char const* word : {"chi2", "Subprocesses", "Cross section", "Overweights"}) {
    EXPECT_THAT(loud.err, HasSubstr(word));
  }
  Outcome const quiet = must("wellspring run" + quick("ee_2j") + "-n 10 --quiet --json -");
  EXPECT_EQ(quiet.err, "");
  EXPECT_EQ(nlohmann::json::parse(quiet.out).at("events"), 10);
  for (std::string const program : {"bases", "spring", "shower", "wellspring run"}) {
    EXPECT_THAT(must(program + " --help").out, HasSubstr("Example:\n  " + program));
  }
}

bool agree(Span<physics::Particle const> a, Span<physics::Particle const> b) {
  double const limit = 1e-9 * (a[0].momentum.e + a[1].momentum.e);
  return std::ranges::equal(a, b, [limit](auto const& p, auto const& q) {
    return p.id == q.id && physics::is_within(p.momentum - q.momentum, limit);
  });
}

TEST_F(Programs, GiveTheSameEventsOnCpuAndGpu) {
  SKIP_WITHOUT_GPU();
  for (char const* card : {"ee_2j", "pp_z", "pp_wp1j", "ud_w2g"}) {
    must("bases" + quick(card) + "-o grid.h5 --device gpu");
    for (char const* device : {"cpu", "gpu"}) {
      must(
          fmt::format("spring grid.h5 -n {1} -o hard.h5 --device {0} && "
                      "shower hard.h5 -o {0}.h5 --device {0}",
                      device, reducible(20'000)));
    }
    auto const cpu = events("cpu.h5");
    auto const gpu = events("gpu.h5");
    std::size_t alike = 0;
    for (std::size_t i = 0; i < cpu.size(); ++i) {
      alike += agree(cpu.view().particles(i), gpu.view().particles(i)) ? 1 : 0;
    }
    report(fmt::format("{}: {} of {} showered events agree to 1e-9 on CPU and GPU", card, alike,
                       cpu.size()));
    EXPECT_GE(alike, 0.999 * cpu.size()) << card;
  }
}

}  // namespace
}  // namespace wellspring::test
