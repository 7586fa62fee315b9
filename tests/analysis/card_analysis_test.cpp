#include <gmock/gmock.h>

#include <random>

#include "analysis/test_event.hpp"
#include "support/environment.hpp"
#include "wellspring/analysis/analysis.hpp"
#include "wellspring/analysis/yoda.hpp"

namespace wellspring::analysis {
namespace {

using test::momentum_at;
using test::TestEvent;

constexpr physics::Beams pp{{2212, 2212}, {6500, 6500}};

/// Event i has the weights i + 1 and 1.
Results analyse(Settings const& settings, std::vector<TestEvent> const& list) {
  physics::HostEvents events{.weight_count = 2};
  for (TestEvent const& event : list) {
    events.headers.push_back({.first_particle = static_cast<std::uint32_t>(events.pool.size()),
                              .particle_count = static_cast<std::uint32_t>(event.entries.size())});
    events.pool.insert(events.pool.end(), event.entries.begin(), event.entries.end());
    events.weights.insert(events.weights.end(), {static_cast<double>(events.size()), 1});
  }
  Device const device = test::device();
  physics::EventBatch batch{device};
  batch.assign(events);
  Analysis analysis{device, pp, {"NOMINAL", "flat"}, settings};
  analysis.fill(batch);
  return analysis.results();
}

/// Electrons with a mass of 90 GeV, and a jet of each pT.
TestEvent z_with_jets(std::vector<double> const& pts, double jet_eta = 2) {
  TestEvent event;
  event.add(11, momentum_at(45, 0, 0));
  event.add(-11, momentum_at(45, 0, pi));
  double phi = 0;
  for (double const pt : pts) event.add(21, momentum_at(pt, jet_eta, phi++));
  return event;
}

std::vector<double> sums(Results const& results, std::string const& name) {
  std::vector<double> found;
  for (auto const& cell : find_histogram(results.weights[0].histograms, name).cells) {
    found.push_back(cell.sum_w);
  }
  return found;
}

using ::testing::ElementsAre;

TEST(CardAnalysis, AFailedSelectionMakesNoEntryAndAnUndefinedValueUnderflows) {
  Results const results = analyse(
      {.select = {"count(jets) < 3"},
       .histograms = {{.name = "all", .value = "pt(jet1)", .edges = {0, 40, 100}},
                      {.name = "some",
                       .value = "pt(jet1)",
                       .edges = {0, 40, 100},
                       .select = {"count(jets) > 0"}},
                      {.name = "each", .value = "pt", .edges = {0, 40, 100}, .each = "jets"},
                      {.name = "shared",
                       .value = "pt",
                       .edges = {0, 40, 100},
                       .each = "jets",
                       .shared = true},
                      {.name = "ones", .value = "1", .edges = {0, 2}, .each = "jets"},
                      {.name = "thrust", .value = "thrust(jets)", .edges = {0, 2}}}},
      {z_with_jets({10}), z_with_jets({30, 50}), z_with_jets({30, 30, 30}), z_with_jets({500})});
  EXPECT_THAT(sums(results, "/wellspring/all"), ElementsAre(1, 0, 2, 4));
  EXPECT_THAT(sums(results, "some"), ElementsAre(0, 0, 2, 4));
  EXPECT_THAT(sums(results, "each"), ElementsAre(0, 2, 2, 4));
  EXPECT_THAT(sums(results, "shared"), ElementsAre(1, 1, 1, 4));
  EXPECT_THAT(sums(results, "ones"), ElementsAre(0, 8, 0));
  EXPECT_THAT(sums(results, "thrust"), ElementsAre(5, 2, 0));
  EXPECT_EQ(results.weights[0].sum_w, 10);
}

/// Sprays of hadrons, of which some decay. Photons that may dress the electrons come last.
TestEvent z_with_hadrons(std::mt19937_64& random, int hadrons) {
  std::uniform_real_distribution<> uniform{-1, 1};
  TestEvent event = z_with_jets({});
  event.objects.beams = pp;
  double eta = 0, phi = 0;
  for (int i = 0; i < hadrons; ++i) {
    bool const is_new = uniform(random) > 0.3;
    eta = is_new ? 4 * uniform(random) : eta + 0.2 * uniform(random);
    phi = is_new ? pi * uniform(random) : phi + 0.2 * uniform(random);
    auto const p = momentum_at(std::exp(3 * uniform(random)), eta, phi, 0.2);
    int const entry = event.add(std::array{211, -321, 111, 130}[i % 4], p);
    if (i % 4 == 2) event.add(i % 3 == 0 ? 111 : 22, p, entry);
  }
  for (int i = 0; i < 3; ++i) event.add(22, momentum_at(2, 0.2 * uniform(random), 0.01));
  return event;
}

TEST(CardAnalysis, LargeEventsHaveTheValuesThatOneThreadGives) {
  std::vector<std::string> const texts{"count(jets)",
                                       "ht(jets) + pt(jet2)",
                                       "max(jets, mass)",
                                       "dr(jets, leptons)",
                                       "mass(leptons) + count(photons)",
                                       "sum(charged[abs(eta) < 2.5], pt)",
                                       "pt(charged3)",
                                       "count(particles(111))",
                                       "thrust(charged[abs(eta) < 1 and pt > 1])",
                                       "thrust_minor(charged[abs(eta) < 1 and pt > 1])",
                                       "sphericity(visible)",
                                       "y23(charged)",
                                       "y89(charged)"};
  Settings settings;
  for (auto const& text : texts) {
    settings.histograms.push_back({.name = "h" + std::to_string(settings.histograms.size()),
                                   .value = text,
                                   .edges = {0, 1e9}});
  }
  std::mt19937_64 random{3};
  std::vector<TestEvent> events;
  std::vector<double> expected(texts.size());
  for (int i = 1; i <= 100; ++i) {
    auto const values =
        events.emplace_back(z_with_hadrons(random, i % 20 == 0 ? 13 * i : 20 + 2 * i))
            .values(texts);
    for (std::size_t k = 0; k < texts.size(); ++k) {
      if (std::isfinite(values[k])) expected[k] += i * values[k];
    }
  }
  auto const histograms = analyse(settings, events).weights[0].histograms;
  for (std::size_t k = 0; k < texts.size(); ++k) {
    ASSERT_GT(expected[k], 0) << texts[k];
    EXPECT_NEAR(histograms[k].cell(1).sum_wx / expected[k], 1, 1e-11) << texts[k];
  }
}

TEST(CardAnalysis, FurtherWeightsChangeNoBitOfTheNominalHistograms) {
  Settings const settings{
      .histograms = {{.name = "lead", .value = "pt(jet1)", .edges = {0, 40, 100}},
                     {.name = "each", .value = "pt", .edges = {0, 40, 100}, .each = "jets"},
                     {.name = "mean", .value = "1", .edges = {0, 2}, .profile = "ht(jets)"}}};
  std::mt19937_64 random{4};
  std::normal_distribution<> normal;
  physics::HostEvents events;
  std::vector<double> pairs;
  for (int i = 0; i < 1000; ++i) {
    std::vector<double> pts(i % 6);
    for (double& pt : pts) pt = 40 * std::exp(normal(random));
    auto const entries = z_with_jets(pts).entries;
    events.headers.push_back({.first_particle = static_cast<std::uint32_t>(events.pool.size()),
                              .particle_count = static_cast<std::uint32_t>(entries.size())});
    events.pool.insert(events.pool.end(), entries.begin(), entries.end());
    // Huge weights that cancel leave what any rounding would lose.
    double const huge = std::exp(std::min(i, 999 - i) % 97) * (i < 500 ? 1 : -1);
    events.weights.push_back(i % 3 == 0 ? huge : normal(random));
    pairs.insert(pairs.end(), {events.weights.back(), 1});
  }
  auto const nominal = [&](std::vector<std::string> const& names) {
    physics::EventBatch batch{test::device()};
    batch.assign(events);
    Analysis analysis{batch.pool.device(), pp, names, settings};
    analysis.fill(batch);
    auto const results = analysis.results().weights[0];
    std::vector<double> numbers;
    for (auto const& histogram : results.histograms) {
      for (auto const& cell : histogram.cells) {
        numbers.insert(numbers.end(), {cell.sum_w, cell.sum_w2, cell.sum_wx, cell.sum_wx2,
                                       static_cast<double>(cell.entries)});
      }
    }
    numbers.push_back(results.profiles[0].x.cell(1).sum_w);
    return numbers;
  };
  auto const alone = nominal({"NOMINAL"});
  events.weights = pairs;
  events.weight_count = 2;
  EXPECT_EQ(nominal({"NOMINAL", "flat"}), alone);
  EXPECT_LT(std::abs(alone.back()), 200);
}

TEST(CardAnalysis, AProfileHasItsMeansAndIsReadBack) {
  Results const results =
      analyse({.name = "own",
               .histograms = {{.name = "mean_pt",
                               .value = "count(jets)",
                               .edges = {0, 2, 4},
                               .profile = "pt(jet1)"}}},
              {z_with_jets({30}), z_with_jets({60}), z_with_jets({}), z_with_jets({70, 40})});
  test::TemporaryFolder const folder;
  write_yoda(folder / "a.yoda", results);
  for (Results const& found : {results, read_yoda(folder / "a.yoda").results.value()}) {
    EXPECT_TRUE(found.weights[0].histograms.empty());
    Profile const &nominal = found.weights[0].profiles.at(0),
                  &flat = found.weights[1].profiles.at(0);
    EXPECT_EQ(flat.x.spec.name, "/own/mean_pt");
    EXPECT_NEAR(nominal.mean(1), 50, 1e-12);
    EXPECT_NEAR(nominal.mean(2), 70, 1e-12);
    EXPECT_EQ(nominal.x.cell(2).sum_wx, 8);
    EXPECT_NEAR(flat.mean(1), 45, 1e-12);
    EXPECT_NEAR(flat.error(1), 15, 1e-12);
    EXPECT_TRUE(std::isnan(flat.error(2)) && std::isnan(flat.mean(0)));
  }
}

TEST(CardAnalysis, SettingsChangeAPresetAndAddToIt) {
  std::vector const events{z_with_jets({25, 35}), z_with_jets({1200, 40, 20}),
                           z_with_jets({50}, 0.2), z_with_jets({50}, 3)};
  EXPECT_THAT(sums(analyse({.jet_pt = 30}, events), "/wellspring_pp/njets"),
              ElementsAre(0, 0, 8, 2, 0, 0, 0, 0, 0, 0, 0, 0));
  Results const lhc =
      analyse({.preset = "lhc_jets",
               .histograms = {{.name = "m", .value = "mass(good_leptons)", .edges = {89, 91}}}},
              events);
  EXPECT_THAT(sums(lhc, "/lhc_jets/njets"), ElementsAre(0, 4, 1, 2, 0, 0, 0, 0, 0, 0));
  EXPECT_THAT(sums(lhc, "m"), ElementsAre(0, 7, 0));
  EXPECT_EQ(sums(lhc, "jet1_pt").rbegin()[2], 2);
}

TEST(CardAnalysis, MistakesAreRefusedByName) {
  auto const with = [](HistogramSettings const& histogram) {
    check({.histograms = {histogram}}, true);
  };
  using Range = std::array<double, 2>;
  EXPECT_INPUT_ERROR(with({"a", "pt(jt1)", {0, 1}}), "analysis.histogram 'a', value, column 4");
  EXPECT_INPUT_ERROR(with({"a", "", {0, 1}}), "needs a value");
  EXPECT_INPUT_ERROR(with({"a", "1"}), "needs either edges, or bins and range");
  EXPECT_INPUT_ERROR(with({"a", "1", {0, 1}, 5}), "needs either edges, or bins and range");
  EXPECT_INPUT_ERROR(with({"a", "1", {0}}), "two or more edges");
  EXPECT_INPUT_ERROR(with({"a", "1", {0, 2, 2}}), "the edge 2 after 2");
  EXPECT_INPUT_ERROR(with({"a", "1", {}, 5, Range{0, 1}, true}), "must start above 0");
  EXPECT_INPUT_ERROR(with({"a", "1", {}, 100'001, Range{0, 1}}), "1 to 100000");
  for (char const* name : {"", "a b", "a[1]", "_XSEC", "a/b"}) {
    EXPECT_INPUT_ERROR(with({name, "1", {0, 1}}), "letters, digits");
  }
  EXPECT_INPUT_ERROR(check({.name = "RAW"}, true), "lower case");
  EXPECT_INPUT_ERROR(check({.preset = "atlas"}, true), "\"lhc_jets\"");
  EXPECT_INPUT_ERROR(check({.jet_radius = 0}, true), "analysis.jet_radius is 0");
  EXPECT_INPUT_ERROR(check({.jet_particles = "jets"}, true), "cannot depend on jets");
  EXPECT_INPUT_ERROR(check({.preset = "pp", .histograms = {{"zpt", "1", {0, 1}}}}, true), "twice");
}

}  // namespace
}  // namespace wellspring::analysis
