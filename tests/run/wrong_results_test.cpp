// Settings whose result would be wrong are refused, and their near neighbours are not.
#include <gmock/gmock.h>

#include "support/environment.hpp"
#include "support/pull.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::run {
namespace {

using Changes = std::vector<std::string>;
using testing::Contains;
using testing::HasSubstr;

Summary integrate(std::string const& process, Changes changes = {}, Options options = {}) {
  test::TemporaryFolder const folder;
  changes.insert(changes.begin(), {"process=" + process, "integration.precision=0.03"});
  options.device = test::device();
  return run_bases(parse_card("", "the card", changes), folder / "grid.h5", options);
}

Changes at_lep(Changes changes) {
  changes.insert(changes.begin(), {"beams.type=ee", "beams.sqrt_s=91.2"});
  return changes;
}

TEST(WrongResults, ABosonBesideItsDecayIsRefused) {
  Changes const cuts{"cuts.jet_pt=30", "cuts.mll_min=50"};
  for (char const* lines :
       {"['p p > w+', 'p p > e+ ve']", "['p p > l- vl~ j', 'p p > W- j']",
        "['p p > z', 'u u~ > mu+ mu-']", "['p p > z j', 'p p > e+ ve', 'p p > g vt vt~']"}) {
    EXPECT_INPUT_ERROR(integrate(lines, cuts), "counted twice") << lines;
  }
  for (char const* lines : {"['p p > w+', 'p p > e- ve~']", "['p p > z', 'p p > e+ ve']",
                            "['u u~ > z', 'd d~ > e+ e-']"}) {
    EXPECT_NO_THROW(integrate(lines, cuts)) << lines;
  }
  EXPECT_THAT(integrate("['p p > w+', 'p p > e+ ve j']", cuts).warnings,
              Contains(HasSubstr("not merged")));
}

TEST(WrongResults, ScalesOutsideThePdfsRangeAreRefused) {
  for (char const* order : {"order=lo", "order=nlo"}) {
    for (char const* scale : {"scales.factorisation=0.5", "scales.factorisation=1e6"}) {
      EXPECT_INPUT_ERROR(integrate("p p > w+", {order, scale}), "scales.factorisation_factor");
    }
    for (char const* factor :
         {"scales.factorisation_factor=0.01", "scales.factorisation_factor=1e3"}) {
      EXPECT_INPUT_ERROR(integrate("p p > e+ ve", {order, factor}), "has a scale outside");
    }
  }
  EXPECT_INPUT_ERROR(integrate("p p > e+ e-", {"cuts.mll_min=1"}), "has a scale outside");
  EXPECT_INPUT_ERROR(integrate("p p > w+ j", {"cuts.jet_pt=30", "scales.renormalisation=0.5"}),
                     "the renormalisation scale is 0.5 GeV");
  EXPECT_INPUT_ERROR(integrate("p p > w+", {"scales.factorisation=2", "variations.scales=true"}),
                     "variations.scales");
  // HT/2 falls to 0 with the lepton's pT, but few events are there.
  EXPECT_THAT(integrate("p p > e+ ve", {"variations.scales=true"}).warnings, testing::IsEmpty());
  EXPECT_NO_THROW(integrate("p p > w+", {"scales.renormalisation=0.5"}));
}

TEST(WrongResults, NloBelowTheBottomThresholdIsRefused) {
  Changes changes{"order=nlo", "cuts.mll_min=3"};
  EXPECT_INPUT_ERROR(integrate("p p > e+ e-", changes), "model.flavours = 4");
  changes.emplace_back("model.flavours=4");
  EXPECT_NO_THROW(integrate("p p > e+ e-", changes));
}

TEST(WrongResults, ANegativeTotalNamesTheEqualCuts) {
  EXPECT_INPUT_ERROR(
      integrate("p p > e+ ve", {"order=nlo", "cuts.lepton_pt=40", "cuts.lepton_eta=2.5",
                                "cuts.missing_pt=40", "integration.absolute_precision=30"}),
      "cuts.lepton_pt = 40 and cuts.missing_pt = 40");
}

TEST(WrongResults, MixedArithmeticIsCheckedAgainstDouble) {
  std::string const mixed = "model.arithmetic=mixed";
  EXPECT_INPUT_ERROR(integrate("e+ e- > u u~ g g", at_lep({mixed, "cuts.jet_kt=1e-4"})),
                     "rounding error of mixed arithmetic");
  EXPECT_INPUT_ERROR(integrate("p p > e+ e- j", {mixed, "cuts.jet_pt=30", "cuts.mll_min=1e-6"}),
                     "rounding error of mixed arithmetic");
  EXPECT_NO_THROW(integrate("e+ e- > u u~ g g", at_lep({mixed, "cuts.jet_kt=2"})));
  EXPECT_NO_THROW(integrate("p p > e+ e- j", {mixed, "cuts.jet_pt=15", "cuts.mll_min=10"}));
}

TEST(WrongResults, ACutAtTheCollidersEnergyPassesEveryEvent) {
  for (auto const& [line, cut] : {std::pair{"e+ e- > mu+ mu-", "cuts.mll_max=91.2"},
                                  {"e+ e- > mu+ mu-", "cuts.mll_min=91.2"},
                                  {"e+ e- > j j", "cuts.dijet_mass=91.2"},
                                  {"e+ e- > j j", "cuts.jet_kt=91.2"}}) {
    for (char const* beams : {"beams.sqrt_s=91.2", "beams.energies=[456, 4.56]"}) {
      EXPECT_EQ(integrate(line, at_lep({beams, cut})).cross_section->value,
                integrate(line, at_lep({beams})).cross_section->value)
          << cut << ", " << beams;
    }
  }
}

TEST(WrongResults, WhatRoundingWouldSpoilIsRefused) {
  EXPECT_INPUT_ERROR(integrate("p p > e+ e-", {"cuts.mll_min=50", "model.z_width=1e-13"}),
                     "model.z_width");
  EXPECT_INPUT_ERROR(integrate("e+ e- > mu+ mu-", at_lep({"model.z_width=1e-13"})),
                     "model.z_width");
  EXPECT_INPUT_ERROR(integrate("p p > e+ ve", {"order=nlo", "model.w_width=1e-10"}),
                     "model.w_width");
  EXPECT_INPUT_ERROR(integrate("p p > e+ e-", {"cuts.mll_min=91", "cuts.mll_max=91.00000000001"}),
                     "double precision");
  EXPECT_INPUT_ERROR(integrate("p p > z j", {"cuts.jet_pt=1e-9"}), "double precision");
  EXPECT_INPUT_ERROR(integrate("p p > e+ e- j", {"cuts.jet_pt=30", "cuts.mll_min=1e-9"}),
                     "double precision");

  auto const times_width = [](double width, std::string const& text) {
    auto const [value, error] =
        *integrate("p p > e+ ve", {"model.w_width=" + text, "integration.precision=0.003"})
             .cross_section;
    return bases::Estimate{value * width, error * width};
  };
  EXPECT_LT(std::abs(test::pull(times_width(1e-7, "1e-7"), times_width(1e-2, "1e-2"))), 4);
}

TEST(WrongResults, DisIsNotMerged) {
  EXPECT_INPUT_ERROR(
      integrate("e- p > ve j", {"merging.jets=1", "beams.type=ep", "beams.sqrt_s=318"}),
      "cannot be merged");
}

TEST(WrongResults, NloNeedsTheShowerThatItSubtracts) {
  Options options;
  options.shower_model.plain = [](Device const&, std::size_t, shower::Parameters const&,
                                  shower::Pass const&) {};
  EXPECT_INPUT_ERROR(integrate("p p > z", {"order=nlo"}, options), "shower model of your own");
  EXPECT_INPUT_ERROR(integrate("p p > z", {"order=nlo", "shower.max_emissions=0"}), "--no-shower");
}

}  // namespace
}  // namespace wellspring::run
