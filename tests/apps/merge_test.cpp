#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "apps/programs.hpp"
#include "foreign_events/lhe_text.hpp"
#include "support/events.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::test {
namespace {

using testing::HasSubstr;

std::string const w_grid = "spring \"$root\"/grids/ud_w1g.h5 ";

std::string w_run(char const* leptons, std::string const& options) {
  return fmt::format("wellspring run 'p p > {}' --set integration.precision=0.01 {}", leptons,
                     options);
}

/// What a user gets from a file: its header's cross section, and that of its weights.
struct Sample {
  physics::SampleInfo info;
  physics::HostEvents events;

  explicit Sample(std::string const& path) {
    auto const reader = physics::open_event_file(path, physics::ReadFor::copy);
    info = reader->sample();
    events = reader->read(SIZE_MAX);
  }

  /// Of the first `count` events, and of one process line or, for 0, of all.
  double weights_over_trials(int process = 0, std::size_t count = SIZE_MAX) const {
    double weights = 0, trials = 0;
    for (std::size_t i = 0; i < std::min(count, events.size()); ++i) {
      trials += static_cast<double>(events.headers[i].trials);
      if (process == 0 || events.headers[i].process == process) {
        weights += events.view().weights(i)[0];
      }
    }
    return weights / trials;
  }
};

void expect_same_sums(analysis::YodaFile const& found, analysis::YodaFile const& expected) {
  EXPECT_EQ(found.settings, expected.settings);
  EXPECT_EQ(found.results->trials, expected.results->trials);
  ASSERT_EQ(found.results->weights.size(), expected.results->weights.size());
  for (std::size_t w = 0; w < found.results->weights.size(); ++w) {
    auto const& a = found.results->weights[w];
    auto const& b = expected.results->weights[w];
    EXPECT_NEAR(a.cross_section_pb / b.cross_section_pb, 1, 1e-13);
    for (std::size_t h = 0; h < a.histograms.size(); ++h) {
      for (std::size_t i = 0; i < a.histograms[h].cells.size(); ++i) {
        ASSERT_NEAR(a.histograms[h].cell(i).sum_w, b.histograms[h].cell(i).sum_w, 1e-13 * b.sum_w);
        ASSERT_EQ(a.histograms[h].cell(i).entries, b.histograms[h].cell(i).entries);
      }
    }
  }
}

TEST_F(Programs, MergePartsOfARunIntoThatRunInAnyOrder) {
  constexpr int first = 40, count = 600;
  std::string const spring = w_grid + "--seed 5 --set variations.scales=true ";
  must(
      fmt::format("{0}-n {1} --first-event {2} -o whole.h5 && {0}-n {1} --first-event {2} -o "
                  "whole.lhe && shower whole.h5 -o whole_s.h5 --yoda whole.yoda",
                  spring, count, first));
  std::mt19937 random{3};
  std::vector<std::string> parts;
  for (int start = first; start < first + count;) {
    int const size = std::min<int>(start == first ? 1 : 1 + random() % 400, first + count - start);
    parts.push_back("part" + std::to_string(start));
    must(
        fmt::format("{0}-n {1} --first-event {2} -o {3}.h5 && {0}-n {1} --first-event {2} -o "
                    "{3}.lhe && shower {3}.h5 -o {3}_s.h5 --yoda {3}.yoda",
                    spring, size, start, parts.back()));
    start += size;
  }
  std::ranges::shuffle(parts, random);
  for (char const* ending : {".h5", ".lhe", "_s.h5", ".yoda"}) {
    std::string command = std::string{"wellspring merge --batch 77 -o merged"} + ending;
    for (auto const& part : parts) command += " " + part + ending;
    must(command);
  }

  for (std::string const ending : {".h5", ".lhe", "_s.h5"}) {
    Sample const merged{folder / ("merged" + ending)}, whole{folder / ("whole" + ending)};
    EXPECT_EQ(difference(merged.events, whole.events), "") << ending;
    auto const info = [&](std::string const& name) {
      std::string const text = must(fmt::format("wellspring info {}{}", name, ending)).out;
      return text.substr(text.find('\n'));
    };
    EXPECT_EQ(info("merged"), info("whole"));
    EXPECT_EQ(merged.info.cross_section, whole.info.cross_section);
    EXPECT_EQ(merged.info.error, whole.info.error);
  }
  expect_same_sums(analysis::read_yoda(folder / "merged.yoda"),
                   analysis::read_yoda(folder / "whole.yoda"));
}

// FAULTS: "Merging runs of 1000 and 9000 events: the cross section, not twice it."
TEST_F(Programs, JoinRunsOfUnlikeSizesIntoTheCrossSection) {
  must(w_run("e+ ve", "-n 1000 --seed 1 -o a.h5 --yoda a.yoda"));
  must(w_run("VE  e+", "-n 9000 --seed 2 -o b.lhe --yoda b.yoda --set integration.bins=20"));
  must("for to in all.h5 all.lhe; do wellspring merge a.h5 b.lhe -o $to || exit; done");
  must("wellspring merge a.yoda b.yoda -o all.yoda && wellspring check all.h5");
  auto const a = Sample{folder / "a.h5"}.info, b = Sample{folder / "b.lhe"}.info;
  double const error = 1 / std::hypot(1 / a.error, 1 / b.error);
  double const mean =
      a.cross_section * square(error / a.error) + b.cross_section * square(error / b.error);

  Sample const tables{folder / "all.h5"}, text{folder / "all.lhe"};
  auto const histograms = analysis::read_yoda(folder / "all.yoda");
  EXPECT_NEAR(tables.info.cross_section, mean, 1e-9 * mean);
  EXPECT_NEAR(tables.info.error, error, 1e-9 * mean);
  EXPECT_NEAR(*histograms.cross_section_pb, mean, 1e-9 * mean);
  EXPECT_NEAR(text.weights_over_trials(), mean, 4 * error);
  EXPECT_NEAR(tables.weights_over_trials() / mean, 1, 4 / std::sqrt(1e4));
  // Each event counts alike, and has a number of its own.
  EXPECT_NEAR(text.events.weights[0] / text.events.weights[9999], 1, 0.01);
  EXPECT_EQ(text.events.headers.at(9999).number, 9999);
  auto const share = [&](char const* name) {
    return analysis::read_yoda(folder / name).histograms.at(1).cell(5).sum_w;
  };
  EXPECT_NEAR(share("all.yoda") / (0.1 * share("a.yoda") + 0.9 * share("b.yoda")), 1, 1e-3);

  for (char const* again : {"all.h5 a.h5 -o x.h5", "b.yoda all.yoda -o x.yoda"}) {
    expect_refusal(std::string{"wellspring merge "} + again, "events repeat");
  }
}

// FAULTS: "Stacking W+ and W-: the sum of the two."
TEST_F(Programs, StackWPlusAndWMinusIntoTheirSum) {
  must(w_run("e+ ve", "-n 1000 -o plus.h5 --yoda plus.yoda --set variations.scales=true"));
  must(w_run("e- ve~", "-n 4000 -o minus.h5 --yoda minus.yoda --set variations.scales=true"));
  must("for to in w.h5 w.lhe; do wellspring merge plus.h5 minus.h5 -o $to || exit; done");
  must("wellspring merge plus.yoda minus.yoda -o w.yoda && wellspring check w.h5");
  auto const plus = Sample{folder / "plus.h5"}.info, minus = Sample{folder / "minus.h5"}.info;
  double const sum = plus.cross_section + minus.cross_section;

  Sample const tables{folder / "w.h5"}, text{folder / "w.lhe"};
  EXPECT_DOUBLE_EQ(tables.info.cross_section, sum);
  EXPECT_DOUBLE_EQ(tables.info.error, std::hypot(plus.error, minus.error));
  EXPECT_NEAR(tables.weights_over_trials() / sum, 1, 4 / std::sqrt(5e3));
  EXPECT_NEAR(text.weights_over_trials(1), plus.cross_section, 4 * plus.error);
  EXPECT_NEAR(text.weights_over_trials(2), minus.cross_section, 4 * minus.error);
  // A tenth of the merge has a tenth of each process, with any overweight events among those.
  must("wellspring convert plus.h5 -o plus.lhe");
  EXPECT_NEAR(
      text.weights_over_trials(1, 500) / Sample{folder / "plus.lhe"}.weights_over_trials(1, 100), 1,
      1e-12);

  auto const in_pb = [&](char const* name, std::size_t weight) {
    auto const found = analysis::read_yoda(folder / name).results->weights.at(weight);
    return found.cross_section_pb * found.shares().at(1).cell(5).sum_w;
  };
  for (std::size_t const weight : {0, 7}) {
    EXPECT_NEAR(
        in_pb("w.yoda", weight) / (in_pb("plus.yoda", weight) + in_pb("minus.yoda", weight)), 1,
        1e-12);
  }
  expect_refusal("wellspring merge w.h5 plus.h5 -o x.h5", "counted twice");
  expect_refusal("wellspring merge w.h5 w.lhe -o x.h5", "events repeat");
  expect_refusal("wellspring merge --join plus.h5 minus.h5 -o x.h5", "--join needs one process");
}

TEST_F(Programs, ShowerAMergeWithRandomNumbersOfItsOwn) {
  must(w_grid + "-n 30 --seed 1 -o a.h5 && " + w_grid + "-n 30 --seed 2 -o b.h5");
  must(
      "wellspring merge a.h5 b.h5 -o all.h5 && shower all.h5 -o all_s.h5 && shower a.h5 -o a_s.h5");
  auto const merged = events("all_s.h5"), alone = events("a_s.h5");
  int alike = 0;
  for (std::size_t i = 0; i < alone.size(); ++i) {
    alike += merged.view().particles(i)[0].momentum.e == alone.view().particles(i)[0].momentum.e;
  }
  EXPECT_LT(alike, 20);
  EXPECT_THAT(must("wellspring info all_s.h5").out, HasSubstr("merge of 2 runs"));
  expect_refusal("wellspring merge all_s.h5 a_s.h5 -o x.h5", "events repeat");
}

TEST_F(Programs, RefuseToMergeWhatDoesNotBelongTogether) {
  auto const refuse = [&](std::string const& first, std::string const& second, char const* cause) {
    must(first + " -o a.h5 --yoda a.yoda && " + second + " -o b.lhe --yoda b.yoda");
    expect_refusal("wellspring merge a.h5 b.lhe -o x.h5", cause);
    expect_refusal("wellspring merge a.yoda b.yoda -o x.yoda", cause);
  };
  std::string const usual = w_run("e+ ve", "-n 20");
  std::string const other = w_run("e+ ve", "-n 20 --seed 2 ");
  refuse(usual, w_run("e+ ve", "-n 20 --first-event 19"), "both have numbers 19 to 19 of seed 1");
  refuse(usual, other + "--set cuts.lepton_pt=25.5", "cuts.lepton_pt is not set and 25.5");
  refuse(usual, other + "--set shower.cutoff=2", "shower.cutoff is ");
  refuse(usual, other + "--no-shower", "only one of them is showered");
  refuse(usual, other + "--set variations.scales=true", "lists of weights differ");
  refuse(usual, w_run("e- ve~", "-n 20 --set beams.sqrt_s=8000"), "beams.energies");
  refuse(usual + " --set cuts.lepton_pt=25", w_run("e- ve~", "-n 20 --set cuts.lepton_pt=30"),
         "cuts.lepton_pt");
  refuse(usual, w_run("l+ vl", "-n 20 --seed 2"), "counted twice");
  expect_refusal("wellspring merge a.h5 a.yoda -o x.h5", "holds histograms");
  expect_refusal("wellspring merge a.yoda a.h5 -o x.yoda", "no YODA file");
  expect_refusal("wellspring merge a.yoda -o x.h5", "must end in .yoda");
  expect_refusal("wellspring merge a.h5 b.lhe -o b.lhe", "also an input");

  must(w_run("e+ ve j", "-n 20 --no-shower -o jet.h5") + " && " + usual + " --no-shower -o a.h5");
  EXPECT_THAT(must("wellspring merge a.h5 jet.h5 -o x.h5").err, HasSubstr("same events twice"));
}

TEST_F(Programs, MergeOtherGeneratorsFilesOnlyAsTheyAreTold) {
  auto const write = [&](char const* name, char const* px, int count, char const* pb) {
    EventText const event{.lines =
                              replaced(replaced(drell_yan, "27 0 36", px), "-27 0 -36",
                                       std::string{px} == "27 0 36" ? "-27 0 -36" : "-36 0 -27")};
    FileText file{.strategy = 3, .processes = std::string{pb} + " 1 1 1\n"};
    for (int i = 0; i < count; ++i) file.events += event.text();
    write_file(folder / name, file.text());
  };
  write("a.lhe", "27 0 36", 10, "100");
  write("b.lhe", "36 0 27", 30, "102");
  write("c.lhe", "36 0 27", 30, "50");
  expect_refusal("wellspring merge a.lhe b.lhe -o x.lhe", "Give --join");
  expect_refusal("wellspring merge --stack a.lhe a.lhe -o x.lhe", "events repeat");
  expect_refusal("wellspring merge --join a.lhe c.lhe -o x.lhe", "not runs of one process");
  must("wellspring merge --join a.lhe b.lhe -o joined.h5");
  must("wellspring merge --stack a.lhe c.lhe -o stacked.lhe");
  EXPECT_NEAR(Sample{folder / "joined.h5"}.weights_over_trials(), 101.5, 1e-9);
  EXPECT_NEAR(Sample{folder / "stacked.lhe"}.weights_over_trials(1), 100, 1e-9);
  EXPECT_NEAR(Sample{folder / "stacked.lhe"}.weights_over_trials(2), 50, 1e-9);
  expect_refusal("wellspring merge --join joined.h5 b.lhe -o x.lhe", "events repeat");

  must("shower a.lhe --yoda a.yoda && shower a.lhe --seed 2 --yoda again.yoda");
  expect_refusal("wellspring merge --join a.yoda again.yoda -o x.yoda", "events repeat");
}

}  // namespace
}  // namespace wellspring::test
