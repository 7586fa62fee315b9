#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/environment.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/run/file_tools.hpp"
#include "wellspring/run/run.hpp"

// Whether the errors in a run's histograms are true, over many seeds.
namespace wellspring::run {
namespace {

constexpr int seeds = 100;

class Pulls {
 public:
  void add(double pull) {
    sum_ += pull;
    squares_ += square(pull);
  }

  void expect_normal(std::string const& name) const {
    double const mean = sum_ / seeds, width = std::sqrt(squares_ / seeds - square(mean));
    test::report(fmt::format("{}: pulls of {:.2f}, width {:.2f}", name, mean, width));
    EXPECT_NEAR(mean, 0, 4 / std::sqrt(seeds)) << name;
    EXPECT_NEAR(width, 1, 4 / std::sqrt(2 * seeds)) << name;
  }

 private:
  double sum_ = 0, squares_ = 0;
};

/// In pb, of the bins from `first` on.
bases::Estimate tail(analysis::WeightResults const& weight, std::size_t first) {
  auto const histogram = analysis::find_histogram(weight.shares(), "zptfull");
  HistogramCell sum;
  for (std::size_t i = first; i < histogram.cells.size(); ++i) {
    analysis::add_scaled(sum, histogram.cell(i), weight.cross_section_pb);
  }
  return {sum.sum_w, std::sqrt(sum.sum_w2)};
}

Options seeded(int seed) { return {.device = test::device(), .seed = seed}; }

class BiasedTail : public testing::TestWithParam<int> {};

// With one jet, a cut on the jet's pT is one on the boson's, and an integration gives the truth.
TEST_P(BiasedTail, HasPullsOfWidthOne) {
  test::TemporaryFolder const folder;
  auto const card = [](std::vector<std::string> const& changes) {
    return read_card("grids/ud_w1g.toml", changes);
  };
  run_bases(card({"bias.variable=boson_pt", fmt::format("bias.power={}", GetParam()),
                  "integration.precision=0.005"}),
            folder / "grid.h5", seeded(1));
  std::vector<analysis::Results> runs;
  std::vector<std::string> files;
  for (int seed = 0; seed < seeds; ++seed) {
    run_spring(folder / "grid.h5", {}, {2000},
               {.yoda = seed < 10 ? files.emplace_back(folder / fmt::format("{}.yoda", seed)) : "",
                .on_histograms = [&](auto const& results) { runs.push_back(results); }},
               seeded(seed));
  }
  merge_files(files, {folder / "all.yoda"}, {}, seeded(1));
  auto const merged = *analysis::read_yoda(folder / "all.yoda").results;

  auto const& edges =
      analysis::find_histogram(runs[0].weights[0].histograms, "zptfull").spec.x.edges;
  // The first cell is the underflow, so cell i starts at edge i - 1.
  std::size_t const first = GetParam() < 6 ? 85 : edges.size();
  auto const truth =
      *run_bases(
           card({fmt::format("cuts.jet_pt={}", edges[first - 1]), "integration.precision=0.001"}),
           folder / "truth.h5", seeded(1))
           .cross_section;
  Pulls pulls;
  for (auto const& results : runs) {
    auto const found = tail(results.weights[0], first);
    pulls.add((found.value - truth.value) / found.error);
  }
  pulls.expect_normal(fmt::format("the tail at power {}", GetParam()));
  auto const joined = tail(merged.weights[0], first);
  EXPECT_NEAR(joined.value, truth.value, 4 * joined.error);
  EXPECT_LT(joined.error, 0.5 * tail(runs[0].weights[0], first).error);
}

INSTANTIATE_TEST_SUITE_P(Powers, BiasedTail, testing::Values(2, 8, 10));

// The shower is unitary, so its weights have the nominal cross section. A scale variation is held
// to the mean of all seeds. The integration's error is common to all seeds, and is left out.
TEST(Weights, HaveCrossSectionsWithPullsOfWidthOne) {
  test::TemporaryFolder const folder;
  auto const card = [](std::vector<std::string> changes) {
    changes.insert(changes.end(), {"integration.precision=0.002", "scales.renormalisation=HT/2"});
    return read_card("grids/ud_w1g.toml", changes);
  };
  run_bases(card({}), folder / "grid.h5", seeded(1));
  std::vector<analysis::Results> runs;
  for (int seed = 0; seed < seeds; ++seed) {
    run_spring(folder / "grid.h5", {"variations.scales=true"}, {400},
               {.events = folder / "hard.h5"}, seeded(seed));
    run_shower(folder / "hard.h5",
               {"shower.scale_variations=[0.5, 2]", "shower.alpha_s_mz_variations=[0.125]",
                "shower.cutoff=4"},
               {.on_histograms = [&](auto const& results) { runs.push_back(results); }},
               seeded(seed));
  }
  auto const& nominal = runs[0].weights[0];
  // The first variation has both scale factors at 1.
  EXPECT_EQ(runs[0].weights[1].cross_section_pb, nominal.cross_section_pb);
  EXPECT_EQ(runs[0].weights[1].error_pb, nominal.error_pb);
  for (std::size_t w = 2; w < runs[0].weights.size(); ++w) {
    double mean = 0;
    for (auto const& results : runs) mean += results.weights[w].cross_section_pb / seeds;
    std::string const& name = runs[0].weights[w].name;
    double const truth = name.starts_with("PS:") ? nominal.cross_section_pb : mean;
    Pulls pulls;
    for (auto const& results : runs) {
      auto const& weight = results.weights[w];
      double const common = weight.cross_section_pb / nominal.cross_section_pb * nominal.error_pb;
      pulls.add((weight.cross_section_pb - truth) /
                std::sqrt(square(weight.error_pb) - square(common)));
    }
    pulls.expect_normal(name);
  }
}

}  // namespace
}  // namespace wellspring::run
