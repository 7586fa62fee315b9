// Showered NLO events against other programs' histograms, at their settings.

#include <gtest/gtest.h>

#include "runs.hpp"
#include "support/environment.hpp"
#include "support/shower_references.hpp"
#include "wellspring/analysis/analysis.hpp"

namespace wellspring::test {
namespace {

Histograms showered(run::Card const& settings, physics::Beams const& beams) {
  analysis::Analysis analysis{device(), beams};
  auto const summary =
      run::run_chain(settings, {statistics(1e4)},
                     {.on_batch = [&](auto const& events) { analysis.fill(events); }}, {device()});
  EXPECT_EQ(summary.sample->failed_events, 0U);
  return analysis.histograms();
}

Histograms electron_positron(std::string const& h_start) {
  return showered(
      card("ee_2j_nlo", 0.005,
           {"model.alpha_inverse=128.802", "model.sin2_theta_w=0.22293", "model.z_mass=91.1876",
            "model.z_width=2.4952", "shower.preset=gaps", "matching.h_start=" + h_start}),
      {{-11, 11}, {45.6, 45.6}});
}

TEST(NloHistograms, ElectronPositronAgainstTheTutorial) {
  if (!shared_path("reference/shower")) GTEST_SKIP() << "the reference histograms are absent";
  expect_chi_square(electron_positron("kt"), "SH-Tutorial-NLO.yoda",
                    {"log10y23", "log10y34", "log10y45", "log10y56"});
}

TEST(NloHistograms, ElectronPositronAgainstGaps) {
  if (!shared_path("reference/shower")) GTEST_SKIP() << "the reference histograms are absent";
  expect_within(electron_positron("gaps"), "gaps-lepnlo.yoda", 0.03,
                {"log10y23", "log10y34", "log10y45", "log10y56", "tvalue", "tzoomd", "hjm", "ljm",
                 "wjb", "njb"});
}

TEST(NloHistograms, ProtonProton) {
  auto const pdfs = shared_path("reference/pdf");
  if (!pdfs || !shared_path("reference/shower")) GTEST_SKIP() << "the reference files are absent";
  ScopedVariable const path{"LHAPDF_DATA_PATH", *pdfs};
  Histograms const ours = showered(card("pp_z_nlo", 0.005,
                                        {"beams.pdf=CT14lo", "model.alpha_s=0.118",
                                         "shower.preset=gaps", "matching.h_start=gaps"}),
                                   {{2212, 2212}, {6500, 6500}});
  expect_within(ours, "gaps-lhcnlo.yoda", 0.03, {"zpt", "zptfull", "zrap"});
  expect_within(ours, "herwig-lhcnlo.yoda", 0.05,
                {"zpt", "zptfull", "zrap", "zphi", "j1pt", "j1eta", "detazj1", "dRzj1"});
  expect_within(ours, "herwig-lhcnlo.yoda", 0.12,
                {"j2pt", "j3pt", "j2eta", "j3eta", "dRj1j2", "dRj1j3", "dRj2j3"});
  expect_jet_counts(ours, "herwig-lhcnlo.yoda", 9);
}

}  // namespace
}  // namespace wellspring::test
