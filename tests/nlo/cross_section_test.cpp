// NLO cross sections against exact results and other programs'.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "runs.hpp"
#include "support/environment.hpp"

namespace wellspring::test {
namespace {

TEST(NloCrossSection, OfElectronPositronIsTheBornOneTimesOnePlusAlphaSOverPi) {
  for (Changes const& changes :
       {Changes{}, {"process=e- e+ > u u~", "beams.energies=[40, 20]", "model.alpha_s=0.3"}}) {
    run::Card settings = card("ee_2j_nlo", 3e-4, changes);
    bases::Estimate const matched = cross_section(settings);
    settings.process.order = processes::Order::lo;
    bases::Estimate const born = cross_section(settings);
    double const factor = 1 + *settings.process.model.alpha_s / pi;
    report(fmt::format("{}: NLO over Born is {:.5f} +- {:.5f}; 1 + alpha_s / pi is {:.5f}",
                       settings.process.lines[0], matched.value / born.value,
                       std::hypot(matched.error, born.error) / born.value, factor));
    EXPECT_LT(std::abs(pull(matched, {factor * born.value, factor * born.error})), 4);
  }
}

TEST(NloCrossSection, OfAStableZIsThatOfGapsSettings) {
  auto const pdfs = shared_path("reference/pdf");
  if (!pdfs) GTEST_SKIP() << "CT14lo is absent";
  ScopedVariable const path{"LHAPDF_DATA_PATH", *pdfs};
  auto const ours =
      cross_section(card("pp_z_nlo", 5e-4, {"beams.pdf=CT14lo", "model.alpha_s=0.118"}));
  report(
      fmt::format("p p > z at NLO: {:.0f} +- {:.0f} pb; expected 47.9 nb", ours.value, ours.error));
  EXPECT_NEAR(ours.value, 47900, 50 + 3 * ours.error);
}

TEST(NloCrossSection, IsMadGraphsWithinHalfAPerCent) {
  auto const reference = nlohmann::json::parse(read_file("tests/data/madgraph/nlo.json"));
  ASSERT_FALSE(reference.at("cases").empty());
  for (auto const& entry : reference.at("cases")) {
    auto const changes = entry.at("settings").get<Changes>();
    bases::Estimate const theirs{entry.at("cross_section_pb"), entry.at("error_pb")};
    bases::Estimate const ours = cross_section(card("pp_wp0j_nlo", 1e-3, changes));
    std::string const name = entry.at("name");
    report(fmt::format("{} at NLO: {:.5g} +- {:.2g} pb; MadGraph {:.5g} +- {:.2g} ({:+.2f}%)", name,
                       ours.value, ours.error, theirs.value, theirs.error,
                       100 * (ours.value / theirs.value - 1)));
    EXPECT_NEAR(ours.value / theirs.value, 1, 0.005) << name;
    EXPECT_LT(std::abs(pull(ours, theirs)), 4) << name;
  }
}

TEST(NloCrossSection, OfHeavyTausAndOfChainsIsTheLeadingOrdersWithoutTheCoupling) {
  for (std::string const line : {"p p > ta+ ta-", "p p > ta+ vt", "p p > z, z > e+ e-"}) {
    Changes changes{"process=" + line, "model.tau_mass=30", "model.alpha_s=1e-6",
                    "cuts.lepton_pt=20", "scales.factorisation=90"};
    auto const matched = cross_section(card("pp_z0j_nlo", 0.003, changes));
    changes.emplace_back("order=lo");
    EXPECT_LT(std::abs(pull(matched, cross_section(card("pp_z0j_nlo", 0.003, changes), 2))), 4)
        << line;
  }
}

TEST(NloCrossSection, InAWindowOfMassIsWhatTheIntegrationsHistogramHolds) {
  TemporaryFolder const folder;
  auto const summary = run::run_bases(card("pp_z0j_nlo", 0.004), folder / "grid.h5", {device()});
  ASSERT_EQ(summary.integration->histograms.size(), 1U);
  bases::Distribution const& masses = summary.integration->histograms[0];
  constexpr std::size_t cell = 9;
  auto const window =
      cross_section(card("pp_z0j_nlo", 0.004,
                         {fmt::format("cuts.mll_min={}", masses.spec.x.edges[cell - 1]),
                          fmt::format("cuts.mll_max={}", masses.spec.x.edges[cell])}));
  EXPECT_LT(masses.cell(cell).error, 0.2 * window.value);
  EXPECT_LT(std::abs(pull(masses.cell(cell), window)), 4);
}

}  // namespace
}  // namespace wellspring::test
