#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <regex>

#include "apps/programs.hpp"
#include "support/pdf_set.hpp"

namespace wellspring::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::size_t figures_in(std::string const& page) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = page.find("<figure>", at)) != page.npos; ++at) ++count;
  return count;
}

/// Each row is "x x- x+ y y- y+".
std::string scatter(std::string const& path, std::string const& rows) {
  return fmt::format("BEGIN YODA_SCATTER2D_V2 {}\n---\n{}\nEND YODA_SCATTER2D_V2\n", path, rows);
}

/// The lower and upper ends of each band's first bin in a figure's main panel, where the first
/// band stands for `first`.
std::vector<std::pair<double, double>> bands_of(std::string const& svg,
                                                std::pair<double, double> first) {
  std::regex const band{R"(opacity="0.3" d="M[0-9.]+ ([0-9.]+)H[0-9.]+V([0-9.]+)H)"};
  std::string const panel = svg.substr(0, svg.find("</svg>"));
  std::vector<std::pair<double, double>> ends;
  for (std::sregex_iterator at{panel.begin(), panel.end(), band}; at != std::sregex_iterator{};
       ++at) {
    ends.emplace_back(std::stod((*at)[1]), std::stod((*at)[2]));
  }
  double const low = ends.at(0).first, high = ends.at(0).second;
  auto const value = [&](double pixel) {
    return first.first + (first.second - first.first) * (pixel - low) / (high - low);
  };
  for (auto& [bottom, top] : ends) bottom = value(bottom), top = value(top);
  return ends;
}

TEST_F(Programs, PlotAllThatHasOneDimensionAndNameTheRest) {
  write_file(folder / "a.yoda", R"(# BEGIN YODA_HISTO1D /gaps
Path=/gaps
0 1 3 3 1 1 3
2 4 4 4 1 1 4
# END YODA_HISTO1D
BEGIN YODA_PROFILE1D_V2 /profile
Title: no dashes follow
0 1 10 10 5 2.5 30 110 10
END YODA_PROFILE1D_V2
BEGIN YODA_BINNEDESTIMATE<I>_V3 /counts
---
Edges(A1): [1, 2]
nan --- ---
5 -1 2
7 -1 2
END YODA_BINNEDESTIMATE<I>_V3
BEGIN YODA_SCATTER3D_V2 /map
---
END YODA_SCATTER3D_V2
)" + scatter("/REF/points", "7000 0 0 25 3 3\n13000 0 0 52 5 5"));
  EXPECT_THAT(must("wellspring plot a.yoda -o a.html").err, HasSubstr("left out: /map"));
  std::string const page = read_file(folder / "a.html");
  EXPECT_EQ(figures_in(page), 4);
  EXPECT_THAT(page, AllOf(HasSubstr("left out: /map"), Not(HasSubstr("nan"))));
  for (auto const& [name, figures] : {std::pair{"gap_histo", 2},
                                      {"gap_scatter", 2},
                                      {"points", 2},
                                      {"profile", 2},
                                      {"hash_begin", 1},
                                      {"real/gohep_gaps", 1},
                                      {"real/hepdata_yoda1", 9}}) {
    auto const path = shared_path(fmt::format("faults/{}.yoda", name));
    if (!path) GTEST_SKIP() << "other programs' files are absent";
    must("wellspring plot " + std::filesystem::absolute(*path).string() + " -o a.html");
    EXPECT_EQ(figures_in(read_file(folder / "a.html")), figures) << name;
  }
}

TEST_F(Programs, PlotLabelledBinsAtTheirNumbers) {
  write_file(folder / "a.yoda", R"(BEGIN YODA_BINNEDESTIMATE<S>_V3 /jets
---
Edges(A1): ["70", "80", ">= 90"]
nan --- ---
3 -1 1
2 -1 1
1 -1 1
END YODA_BINNEDESTIMATE<S>_V3
)");
  must("wellspring plot a.yoda -o a.svg");
  EXPECT_THAT(read_file(folder / "a.svg"), AllOf(HasSubstr(">70<"), HasSubstr(">90<")));
}

TEST_F(Programs, PlotDataBesideTheirPredictionsWithRivetsLabels) {
  // Two bins of 4 and 6 join to 5 +- 0.5, which is 2 sigma below 7 -0.866; and 3 is 1 sigma above 1
  // +2.
  write_file(folder / "mc.yoda",
             scatter("/CMS_2020_I1:MODE=A/d01-x01-y01",
                     "0.5 0.5 0.5 4 0.6 0.6\n1.5 0.5 0.5 6 0.8 0.8\n3 1 1 3 0 0"));
  write_file(folder / "data.yoda",
             scatter("/REF/CMS_2020_I1/d01-x01-y01", "1 1 1 7 0.866 9\n3 1 1 1 9 2") +
                 scatter("/REF/CMS_2020_I1/d02-x01-y01", "1 1 1 7 1 1"));
  write_file(folder / "CMS_2020_I1.plot",
             "# BEGIN PLOT /CMS_2020_I1/d..\r\nTitle=$Z \\to \\mu\\mu$ <b>\r\nXLabel=wrong\r\n# "
             "END PLOT\r\n"
             "BEGIN PLOT /CMS_2020_I1/d0[13]\nXLabel=$p_\\mathrm{T}$ [GeV]\nEND PLOT\n");
  must("wellspring plot mc.yoda data.yoda --label 'Ours & co' -o a.html --svg figures");
  std::string const page = read_file(folder / "a.html");
  EXPECT_EQ(figures_in(page), 1);
  for (char const* words : {"CMS data", "Ours &amp; co", " = 5.0/2", "ratio to data",
                            "→ μμ &lt;b&gt;", ">T</tspan>", "--all draws them"}) {
    EXPECT_THAT(page, HasSubstr(words));
  }
  EXPECT_THAT(page, HasSubstr(read_file(folder / "figures/CMS_2020_I1_MODE_A_d01-x01-y01.svg")));
  must("wellspring plot mc.yoda data.yoda --all -o a.html");
  EXPECT_EQ(figures_in(read_file(folder / "a.html")), 2);
  expect_refusal("wellspring plot mc.yoda data.yoda --all -o a.svg", "--select");
  expect_refusal("wellspring plot mc.yoda --select '(' -o a.svg", "regular expression");
  expect_refusal("wellspring plot mc.yoda --select d07 -o a.svg", "matches no histogram");
  expect_refusal("wellspring plot mc.yoda CMS_2020_I2 -o a.svg", "RIVET_DATA_PATH");
}

TEST_F(Programs, PlotAPdfBandByItsSetsErrorType) {
  std::string text = scatter("/a", "1 1 1 10 0 0") + scatter("/a[MUR=2__MUF=1]", "1 1 1 5 0 0") +
                     scatter("/a[MUR=0.5__MUF=1]", "1 1 1 15 0 0") +
                     scatter("/a[EXTRA__NTrials]", "1 1 1 900 0 0");
  int member = ToyPdfSet::set_index;
  for (int const value : {10, 13, 9, 14, 12}) {
    text +=
        scatter(fmt::format("/a[MUR1_MUF1_PDF{}]", member++), fmt::format("1 1 1 {} 0 0", value));
  }
  write_file(folder / "a.yoda", text);
  ToyPdfSet const set{.members = 5};
  set.write(folder.path());
  ScopedVariable const path{"LHAPDF_DATA_PATH", folder.path()};
  struct Case {
    char const* keys;
    double down, up;
  };
  for (auto const& [keys, down, up] :
       {Case{"ErrorType: hessian", 1, 5},
        {"ErrorType: hessian\nErrorConfLevel: 90", 1 / 1.645, 5 / 1.645},
        {"ErrorType: hessian+as", 1, 3},
        {"ErrorType: symmhessian", std::sqrt(30), std::sqrt(30)},
        {"ErrorType: replicas", std::sqrt(14 / 3.0), std::sqrt(14 / 3.0)},
        {"ErrorType: unknown", 1, 4}}) {
    write_file(set.info_path(folder.path()),
               std::regex_replace(set.info_text(), std::regex{"Error.*\n"}, "") + keys + "\n");
    must("wellspring plot a.yoda -o a.svg");
    auto const bands = bands_of(read_file(folder / "a.svg"), {5, 15});
    ASSERT_EQ(bands.size(), 3) << keys;  // the scales, the PDF and the statistical error
    EXPECT_NEAR(bands[1].first, 10 - down, 0.02) << keys;
    EXPECT_NEAR(bands[1].second, 10 + up, 0.02) << keys;
  }
}

TEST_F(Programs, PlotACardsHistogramsBesideTheBuiltInData) {
  must(
      "wellspring run 'p p > e+ e- j' --set beams.sqrt_s=13000 --set integration.precision=0.05 "
      "--set analysis.preset=lhc_jets -n 200 --yoda z.yoda");
  must("wellspring plot z.yoda ATLAS_2017_I1514251 --select 'njets|z_pt' --rebin 2 -o z.html");
  std::string const page = read_file(folder / "z.html");
  EXPECT_EQ(figures_in(page), 2);
  EXPECT_THAT(page, AllOf(HasSubstr("ATLAS data"), HasSubstr("/8</"), HasSubstr("[pb/GeV]"),
                          HasSubstr("13 TeV"), HasSubstr("Z transverse momentum")));
}

}  // namespace
}  // namespace wellspring::test
