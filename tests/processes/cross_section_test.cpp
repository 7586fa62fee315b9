#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>

#include "processes/simulation.hpp"
#include "support/environment.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::processes {
namespace {

using bases::Estimate;
using nlohmann::json;
using test::lep;
using test::lhc;
using test::precision;
using test::pull;
using test::simulate;

Estimate total(ProcessSettings const& settings, double quick_precision, std::uint64_t seed = 1) {
  return simulate(settings, precision(quick_precision), 0, seed).cross_sections.total;
}

/// The rule for MadEvent's results: 3 combined standard deviations plus 0.3%.
void expect_madgraphs(std::string const& name, Estimate const& found, json const& entry) {
  Estimate const expected{entry["cross_section_pb"], entry["error_pb"]};
  EXPECT_NEAR(found.value, expected.value,
              3 * std::hypot(found.error, expected.error) + 0.003 * expected.value)
      << name;
  test::report(fmt::format("{}: {:.5g} +- {:.2g} pb, MadGraph {:.5g} +- {:.2g}, pull {:+.1f}", name,
                           found.value, found.error, expected.value, expected.error,
                           pull(found, expected)));
}

/// "u g > e+ ve d g" is of the class "g q > V g q".
std::string class_of(std::string const& subprocess) {
  std::vector<std::string> partons;
  std::regex const parton{R"((?:^| )([duscbg])(~?)(?= |$))"};
  for (std::sregex_iterator match{subprocess.begin(), subprocess.end(), parton}, end; match != end;
       ++match) {
    partons.push_back((match->str(1) == "g" ? "g" : "q") + match->str(2));
  }
  std::sort(partons.begin(), partons.begin() + 2);
  std::sort(partons.begin() + 2, partons.end());
  return fmt::format("{} {} > V {} {}", partons[0], partons[1], partons.at(2), partons.at(3));
}

TEST(CrossSections, EachClassWithTwoJetsIsMadGraphs) {
  json const runs = json::parse(test::read_file("tests/data/madgraph/two_jet_classes.json"));
  for (std::string const line : {"p p > e+ ve j j", "p p > e+ e- j j"}) {
    auto const all = simulate(lhc(line), precision(0.005)).cross_sections;
    std::map<std::string, Estimate> classes;
    double sum = 0;
    for (auto const& [name, part] : all.subprocesses) {
      Estimate& of_class = classes[class_of(name)];
      of_class = {of_class.value + part.value, std::hypot(of_class.error, part.error)};
      sum += part.value;
    }
    EXPECT_NEAR(sum / all.total.value, 1, 1e-10);
    EXPECT_EQ(classes.size(), runs[line]["classes"].size());
    for (auto const& [name, entry] : runs[line]["classes"].items()) {
      expect_madgraphs(fmt::format("{}, {}", line, name), classes.at(name), entry);
    }
    for (auto const& [name, entry] : runs[line]["subprocesses"].items()) {
      expect_madgraphs(name, total(lhc(name), 0.01), entry);
    }
  }
}

TEST(CrossSections, AFullCkmMatrixIsMadGraphs) {
  json const run = json::parse(test::read_file("tests/data/madgraph/full_ckm.json"));
  for (auto const* part : {"total", "subprocesses"}) {
    for (auto const& [line, entry] : run[part].items()) {
      auto settings = lhc(line);
      settings.model.ckm = run["ckm"].get<CkmMatrix>();
      expect_madgraphs("CKM " + line, total(settings, 0.005), entry);
    }
  }
}

TEST(CrossSections, ThePhotonAloneGivesTheQedResult) {
  auto settings = lep("e+ e- > mu+ mu-");
  settings.beams.energies = {5, 5};
  settings.model = {.alpha_inverse = 137.035999, .z_mass = 1e6, .sin2_theta_w = 0.23};
  Estimate const found = total(settings, 1e-4);
  EXPECT_NEAR(found.value, 868.545, 4 * found.error + 0.0005);
}

/// The two hard processes of GAPS 2.1, whose totals are 42.54 and 43.13 nb.
TEST(CrossSections, AreThoseOfTheShowerBenchmarks) {
  ModelSettings const model{.inputs = ModelInputs::madgraph,
                            .alpha_inverse = 128.802,
                            .z_mass = 91.1876,
                            .z_width = 2.4952,
                            .sin2_theta_w = 0.22293};
  auto ee = lep("e- e+ > j j");
  ee.model = model;
  Estimate const jets = total(ee, 1e-3);
  EXPECT_NEAR(jets.value, 42540, 4 * jets.error + 5);

  auto const sets = test::shared_path("reference/pdf");
  if (!sets) GTEST_SKIP() << "CT14lo is absent";
  test::ScopedVariable const path{"LHAPDF_DATA_PATH", *sets};
  Scale const z_mass{Scale::Kind::fixed, 91.1876};
  Estimate const z = total({.lines = {"p p > z"},
                            .beams = {BeamType::pp, {6500, 6500}, "CT14lo"},
                            .scales = {z_mass, z_mass},
                            .model = model},
                           1e-3);
  EXPECT_NEAR(z.value, 43130, 4 * z.error + 5);
  test::report(fmt::format("ee: {:.0f} +- {:.0f} pb; stable Z: {:.0f} +- {:.0f} pb", jets.value,
                           jets.error, z.value, z.error));
}

TEST(CrossSections, AStableBosonIsTheLimitOfANarrowOne) {
  for (auto const& [stable_line, decay_line] :
       {std::pair{"p p > w- j", "p p > e- ve~ j"}, {"p p > z j j", "p p > ve ve~ j j"}}) {
    ProcessSettings stable{
        .lines = {stable_line},
        .scales = {Scale{Scale::Kind::half_ht_prime}, Scale{Scale::Kind::sqrt_shat}},
        .model = test::madgraph_model,
        .cuts = {.jet_pt = 40, .jet_dr = 1}};
    ProcessSettings decaying = stable;
    decaying.lines = {decay_line};
    double const width = 1e-3;
    decaying.model.w_width = decaying.model.z_width = width;
    // The partial widths are G_F M^3 / (6 pi sqrt 2) for the W, and half that form for the Z.
    bool const is_w = stable.lines[0].find('w') != std::string::npos;
    double const branching = 1.16639e-5 * std::pow(is_w ? 80.419002 : 91.188, 3) /
                             ((is_w ? 6 : 12) * pi * std::sqrt(2.0)) / width;
    Estimate const whole = total(stable, 0.005);
    EXPECT_LT(std::abs(pull({whole.value * branching, whole.error * branching},
                            total(decaying, 0.005, 2))),
              4)
        << stable_line;
  }
}

/// The set-up of the gBASES benchmark, arXiv:1010.2107.
ProcessSettings benchmark(std::string const& line) {
  Scale const fixed{Scale::Kind::fixed, 91.188};
  return {.lines = {line},
          .beams = {.energies = {7000, 7000}},
          .scales = {fixed, fixed},
          .model = test::madgraph_model,
          .cuts = {.jet_pt = 20, .jet_eta = 5, .jet_kt = 20, .lepton_pt = 20, .lepton_eta = 2.5}};
}

/// From two runs of MadEvent 3.5.7, with the W's mass below and above 130 GeV. One run over all
/// masses misses most of the second part.
TEST(CrossSections, TheLeptonsTailIsMadGraphsWithTheOffShellW) {
  auto settings = benchmark("u d~ > mu+ vm g");
  settings.cuts.lepton_pt = 120;
  auto const made = simulate(settings, 0.005, test::statistics(1e5));
  expect_madgraphs("lepton above 120 GeV, W below 130",
                   made.event_cross_section([](test::Event event) { return event[2].mass < 130; }),
                   {{"cross_section_pb", 1.393}, {"error_pb", 0.0074}});
  expect_madgraphs("lepton above 120 GeV, W above 130",
                   made.event_cross_section([](test::Event event) { return event[2].mass >= 130; }),
                   {{"cross_section_pb", 0.2382}, {"error_pb", 0.0011}});
}

void expect_mappings_agree(ProcessSettings settings, double quick_precision) {
  Estimate const collider = total(settings, quick_precision);
  settings.phase_space.mapping = Mapping::cascade;
  Estimate const cascade = total(settings, quick_precision, 2);
  EXPECT_LT(std::abs(pull(collider, cascade)), 3.5) << settings.lines[0];
  test::report(fmt::format(
      "{}: collider {:.5g} +- {:.2g} pb, cascade {:.5g} +- {:.2g}, pull {:+.1f}", settings.lines[0],
      collider.value, collider.error, cascade.value, cascade.error, pull(collider, cascade)));
}

TEST(CrossSections, TwoMappingsAgree) {
  for (auto const* line : {"p p > e+ e-", "p p > w+", "p p > e- ve~ j", "g u > e+ ve d g"}) {
    expect_mappings_agree(lhc(line), 0.01);
  }
}

TEST(CrossSections, TheRankedMappingCoversEachStateOnce) {
  for (auto const* line : {"p p > e+ e-", "g u > e+ ve d g", "u u > w+ d u g", "u g > u g",
                           "u u~ > d d~", "g g > g g", "u g > u g g", "u g > t t~ u g"}) {
    auto settings = lhc(line);
    Estimate const collider = total(settings, 0.015);
    settings.phase_space.mapping = Mapping::ranked;
    EXPECT_LT(std::abs(pull(collider, total(settings, 0.015, 2))), 3.5) << line;
  }
}

TEST(CrossSections, TwoMappingsAgreeWithFourGluons) {
  SKIP_UNLESS_LONG();
  expect_mappings_agree(benchmark("u d~ > mu+ vm g g g g"), 0.03);
}

TEST(CrossSections, TwoMappingsAgreeWithManyJets) {
  if (!test::device().is_gpu()) GTEST_SKIP() << "it takes too long without a GPU";
  expect_mappings_agree(lhc("p p > e+ ve j j j"), 0.02);
  // With four jets the cross-check's errors are not honest before millions of calls.
  if (test::is_reduced()) return;
  expect_mappings_agree(lhc("p p > e+ ve j j j j"), 0.05);
  expect_mappings_agree(lhc("p p > e+ e- j j j j"), 0.05);
}

TEST(CrossSections, OfFourJetsDoNotDependOnTheBatch) {
  for (auto const* line : {"p p > e+ ve j j j j", "p p > e+ e- j j j j"}) {
    for (Mapping const mapping : {Mapping::collider, Mapping::cascade}) {
      auto settings = lhc(line);
      settings.phase_space.mapping = mapping;
      auto const process = make_process(settings);
      auto const calls = bases::min_calls_a_component * process->components().size();
      auto const integral = [&](std::size_t batch) {
        bases::Options const options{.goal = bases::Goal::integral,
                                     .precision = 0,
                                     .iterations = 1,
                                     .calls = calls,
                                     .adapt_iterations = 0,
                                     .batch = batch};
        return bases::integrate(test::device(), *process, options).result.integral.value;
      };
      double const expected = integral(0);
      EXPECT_GT(expected, 0) << line;
      EXPECT_EQ(integral(992), expected) << line;
    }
  }
}

/// A tenth of this is a W far off its shell, next to a soft jet.
TEST(CrossSections, AHardCutOnALeptonKeepsTheOffShellBoson) {
  ProcessSettings settings{.lines = {"p p > e+ ve j"}, .cuts = {.jet_pt = 30, .missing_pt = 1000}};
  auto cross_check = settings;
  cross_check.phase_space.mapping = Mapping::cascade;
  Estimate const expected = total(cross_check, 0.005, 100);
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    EXPECT_LT(std::abs(pull(simulate(settings, 0.01, 0, seed).cross_sections.total, expected)), 4)
        << seed;
  }
}

TEST(CrossSections, GrowWithTheLogarithmOfASmallJetDistance) {
  auto const at = [](double dr) {
    return total({.lines = {"u d~ > w+ g g"}, .cuts = {.jet_pt = 20, .jet_dr = dr}}, 0.005);
  };
  Estimate const wide = at(1e-2);
  Estimate const middle = at(1e-3);
  EXPECT_LT(std::abs(pull(at(1e-4), {2 * middle.value - wide.value,
                                     std::hypot(2 * middle.error, wide.error)})),
            4);
}

TEST(CrossSections, DurhamCutsDoNotDependOnTheBoostOfTheBeams) {
  auto boosted = lep("e+ e- > j j j");
  boosted.beams.energies = {456, 4.56};
  EXPECT_LT(std::abs(pull(total(boosted, 0.005), total(lep("e+ e- > j j j"), 0.005, 2))), 4);
}

TEST(CrossSections, ARareSubprocessIsMeasuredAmongTheOthers) {
  auto settings = lhc("p p > e+ ve j");
  settings.model.ckm =
      json::parse(test::read_file("tests/data/madgraph/full_ckm.json"))["ckm"].get<CkmMatrix>();
  auto const all = simulate(settings, precision(0.003)).cross_sections.subprocesses;
  for (auto const& [name, part] : all) EXPECT_LT(part.error, 0.2 * part.value) << name;
  settings.lines = {"g b~ > e+ ve u~"};
  auto const rare = std::ranges::find(all, settings.lines[0], &SubprocessCrossSection::name);
  ASSERT_NE(rare, all.end());
  EXPECT_LT(std::abs(pull(rare->cross_section, total(settings, 0.01, 2))), 4);
}

TEST(CrossSections, LinesAndLeptonFamiliesAddUp) {
  auto both = lhc("p p > e+ ve j");
  both.lines.emplace_back("p p > l- vl~ j");
  auto const sum = simulate(both, precision(0.005)).cross_sections;
  Estimate const minus = total(lhc("p p > mu- vm~ j"), 0.005, 2);
  ASSERT_EQ(sum.lines.size(), 2U);
  EXPECT_LT(std::abs(pull(sum.lines[0], total(lhc("p p > e+ ve j"), 0.005, 3))), 4);
  EXPECT_LT(std::abs(pull(sum.lines[1], {2 * minus.value, 2 * minus.error})), 4);
  EXPECT_NEAR((sum.lines[0].value + sum.lines[1].value) / sum.total.value, 1, 1e-12);
}

TEST(CrossSections, AnEmptySubprocessAddsExactlyNothing) {
  // There is no b quark in the proton at this scale, and no u s~ coupling in this CKM matrix.
  ProcessSettings settings{.lines = {"u u~ > z", "b b~ > z", "u s~ > w+"},
                           .model = test::madgraph_model};
  settings.scales.factorisation = Scale{Scale::Kind::fixed, 4};
  auto const made = simulate(settings, 0.01, 1000);
  EXPECT_GT(made.cross_sections.lines[0].value, 0);
  EXPECT_EQ(made.cross_sections.lines[0].value, made.cross_sections.total.value);
  EXPECT_EQ(made.cross_sections.lines[1].value, 0);
  EXPECT_EQ(made.cross_sections.lines[2].value, 0);
  for (auto const& header : made.events.headers) ASSERT_EQ(header.process, 1);
}

TEST(CrossSections, FourFlavoursLeaveOutTheBottomQuark) {
  auto settings = lhc("p p > e+ e- j");
  Estimate without_b;
  for (auto const& [name, part] :
       simulate(settings, precision(0.005)).cross_sections.subprocesses) {
    if (name.find('b') != std::string::npos) continue;
    without_b = {without_b.value + part.value, std::hypot(without_b.error, part.error)};
  }
  settings.model.flavours = 4;
  EXPECT_LT(std::abs(pull(total(settings, 0.005, 2), without_b)), 4);
}

}  // namespace
}  // namespace wellspring::processes
