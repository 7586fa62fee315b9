#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "samples.hpp"
#include "support/environment.hpp"
#include "support/events.hpp"
#include "support/pdf_set.hpp"
#include "support/pull.hpp"
#include "support/thread_team.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/run/file_tools.hpp"

namespace wellspring::run {
namespace {

using test::Changes;
using test::generate;
using test::pull;
using test::quick_card;
using test::Sample;
using test::statistics;
using testing::HasSubstr;
using Lines = Span<physics::Particle const>;

constexpr char const* w = "p p > e+ ve";
constexpr char const* tops = "p p > t t~";
constexpr char const* decayed_tops = "p p > t t~, (t > w+ b, w+ > e+ ve), (t~ > w- b~, w- > d u~)";

/// Whether the boson or the top pair has a high pT.
bool has_hard_recoil(Lines lines) {
  physics::FourVector pair{};
  for (auto const& line : lines) {
    if (std::abs(line.id) == physics::pdg::top) pair += line.momentum;
  }
  return pair.e > 0 ? pt(pair) > 80 : test::boson_pt(lines) > 30;
}

Changes with(Changes changes, Changes const& more) {
  changes.insert(changes.end(), more.begin(), more.end());
  return changes;
}

/// The total and the tail, by the events themselves.
void expect_alike(Sample const& a, std::size_t weight, Sample const& b) {
  EXPECT_NEAR(pull(a.cross_section(weight), b.cross_section()), 0, 4);
  EXPECT_NEAR(pull(a.cross_section(weight, has_hard_recoil), b.cross_section(0, has_hard_recoil)),
              0, 4);
}

TEST(Merging, OfNoJetsIsThePlainShowerBitForBit) {
  for (char const* line : {w, "e+ e- > j j"}) {
    Changes const scales{"scales.factorisation=sqrt_shat", "scales.renormalisation=sqrt_shat"};
    EXPECT_EQ(test::difference(generate(quick_card(line, {"merging.jets=0"}), 500).events,
                               generate(quick_card(line, scales), 500).events),
              "");
  }
}

TEST(MergedTops, WithNoJetsAreThePlainRunWithEveryWeight) {
  // A merged run's MUR weights would vary the shower's emissions too.
  Changes const changes{"variations.scales=true", "scales.renormalisation_factor=0.5",
                        "shower.max_emissions=0"};
  Sample const plain = generate(quick_card(tops, changes), 300);
  Sample const merged = generate(quick_card(tops, with(changes, {"merging.jets=0"})), 300);
  ASSERT_EQ(merged.events.weights.size(), plain.events.weights.size());
  for (std::size_t i = 0; i < plain.events.weights.size(); ++i) {
    ASSERT_NEAR(merged.events.weights[i] / plain.events.weights[i], 1, 1e-6) << i;
  }
}

TEST(MergedTops, DependLittleOnTheMergingScaleAndNotOnTheHardCoupling) {
  auto const run = [](char const* change, std::uint64_t seed) {
    return generate(quick_card(tops, {"merging.jets=1", change}), statistics(4000), seed);
  };
  Sample const usual = run("merging.scale=20", 1), higher = run("merging.scale=40", 2);
  expect_alike(usual, 0, run("merging.alpha_s=0.12", 3));
  auto const expect_near = [](bases::Estimate a, bases::Estimate b) {
    test::report(fmt::format("merged tops: {:.1f} pb at 20 GeV, {:.1f} at 40", a.value, b.value));
    // CKKW-L is not unitary, so the scale leaves terms of higher order.
    EXPECT_NEAR(a.value, b.value, 0.05 * a.value + 3 * std::hypot(a.error, b.error));
  };
  expect_near(usual.cross_section(), higher.cross_section());
  expect_near(usual.cross_section(0, has_hard_recoil), higher.cross_section(0, has_hard_recoil));
}

TEST(MergedTops, AreVetoedAlikeWhetherOrNotTheyDecay) {
  Changes const merged{"merging.jets=1", "shower.preset=tuned", "integration.precision=0.02"};
  Sample const stable = generate(quick_card(tops, merged), 10);
  Sample const decayed = generate(quick_card(decayed_tops, with(merged, {"level=hadrons"})), 50);
  EXPECT_EQ(decayed.summary.sample->failed_events, 0);
  double const branching = generate(quick_card(decayed_tops), 1).summary.cross_section->value /
                           generate(quick_card(tops), 1).summary.cross_section->value;
  ASSERT_EQ(decayed.summary.parts.size(), 2);
  for (std::size_t jets = 0; jets < 2; ++jets) {
    bases::Estimate const of_stable = stable.summary.parts[jets].cross_section;
    bases::Estimate const expected{branching * of_stable.value,
                                   branching * std::hypot(of_stable.error, 0.01 * of_stable.value)};
    EXPECT_NEAR(pull(decayed.summary.parts[jets].cross_section, expected), 0, 4) << jets;
  }
}

TEST(Merging, LeavesTheQuarksThatItsMatrixElementsLackToTheShower) {
  auto const has_hard_bottom_pair = [](Lines lines) {
    return std::ranges::count_if(lines, [](physics::Particle const& line) {
             return std::abs(line.id) == physics::pdg::bottom && line.momentum.e > 5;
           }) >= 2;
  };
  // Without the b quarks of the Born process, all others come from gluons.
  auto const card = [](Changes const& changes) {
    return quick_card("e+ e- > j j", with({"model.flavours=4"}, changes));
  };
  Sample const plain = generate(card({}), statistics(40'000));
  Sample const merged =
      generate(card({"merging.jets=2", "merging.scale=3"}), statistics(40'000), 2);
  bases::Estimate const found = merged.cross_section(0, has_hard_bottom_pair);
  bases::Estimate const expected = plain.cross_section(0, has_hard_bottom_pair);
  test::report(fmt::format("b pairs: {:.0f} pb merged, {:.0f} plain", found.value, expected.value));
  EXPECT_NEAR(found.value / expected.value, 1, 0.25);
}

TEST(Merging, GivesAsManyValidUnweightedEventsAsAskedForWithAnyShower) {
  Changes const other{"shower.preset=tuned", "shower.recoil=global", "shower.massive_bottom=true",
                      "shower.massive_charm=true", "shower.cmw=true"};
  for (char const* line : {"p p > vl vl~", "p p > w-", "e+ e- > j j"}) {
    SCOPED_TRACE(line);
    Sample const sample = generate(quick_card(line, with({"merging.jets=2"}, other)), 3000);
    ASSERT_EQ(sample.events.size(), 3000);
    for (std::size_t i = 0; i < sample.events.size(); ++i) {
      ASSERT_EQ(physics::check_event(sample.events.view().particles(i)), physics::EventFault::none);
    }
    auto const& weights = sample.events.weights;
    EXPECT_GT(std::ranges::count(weights, std::ranges::min(weights)), 2800);
    EXPECT_EQ(sample.summary.sample->failed_events, 0);
    EXPECT_NEAR(pull(sample.cross_section(), *sample.summary.cross_section), 0, 4);

    ASSERT_EQ(sample.summary.parts.size(), 3);
    double sum = 0;
    for (auto const& part : sample.summary.parts) {
      sum += part.cross_section.value;
      EXPECT_THAT(part.survival, testing::AllOf(testing::Gt(0.05), testing::Lt(0.95))) << part.name;
    }
    EXPECT_NEAR(sum / sample.summary.cross_section->value, 1, 1e-9);
    EXPECT_EQ(sample.summary.parts[2].name, std::string{line} + " j j");
  }
}

TEST(Merging, DoesNotDependOnTheHardEventsCouplingOrOnABias) {
  Sample const usual = generate(quick_card(w, {"merging.jets=2"}), statistics(10'000));
  for (Changes const& changes :
       {Changes{"merging.alpha_s=0.1"}, Changes{"bias.variable=count(jets)", "bias.scale=1"},
        Changes{"bias.variable=boson_pt"}}) {
    SCOPED_TRACE(changes[0]);
    expect_alike(usual, 0,
                 generate(quick_card(w, with({"merging.jets=2"}, changes)), statistics(10'000), 2));
  }
}

TEST(Merging, TakesTheCouplingOfIncomingPartonsAtTheirOwnScale) {
  // The first jet of a W always comes from the dipole of the incoming partons.
  auto const one_jet = [](std::string const& change) {
    return generate(quick_card(w, {"merging.jets=1", "integration.precision=0.004", change}), 10)
        .summary.parts[1]
        .cross_section;
  };
  auto const initial = one_jet("shower.initial_scale_factor=4");
  EXPECT_NEAR(pull(initial, one_jet("shower.scale_factor=4")), 0, 4);
  EXPECT_LT(pull(initial, one_jet("shower.scale_factor=1")), -4);
}

TEST(Merging, HasVariationWeightsThatEqualFreshRuns) {
  test::TemporaryFolder const folder;
  test::ToyPdfSet{}.write(folder.path());
  test::ScopedVariable const path{"LHAPDF_DATA_PATH", folder.path()};
  Changes const merged{"merging.jets=1", "shower.cutoff=4", "beams.pdf=toy"};
  Sample const varied =
      generate(quick_card(w, with(merged, {"variations.scales=true", "variations.pdf=true",
                                           "shower.alpha_s_mz_variations=0.13"})),
               statistics(20'000));
  auto const& names = varied.summary.sample->weight_names;
  ASSERT_EQ(names.size(), 1 + 7 + 2 + 1);
  for (auto const& [name, change] :
       {std::pair{"MUR=0.5__MUF=1__LHAPDF=990000", "scales.renormalisation_factor=0.5"},
        {"MUR=1__MUF=0.5__LHAPDF=990000", "scales.factorisation_factor=0.5"},
        {"MUR=1__MUF=1__LHAPDF=990002", "beams.pdf=toy/2"},
        {"PS:ASMZ=0.13", "shower.alpha_s_mz=0.13"}}) {
    SCOPED_TRACE(name);
    std::size_t const weight = std::ranges::find(names, name) - names.begin();
    ASSERT_LT(weight, names.size());
    expect_alike(varied, weight,
                 generate(quick_card(w, with(merged, {change})), statistics(20'000), 2));
    EXPECT_NE(varied.cross_section(weight).value, varied.cross_section().value);
  }
}

TEST(Merging, CutsLeptonsAfterTheShower) {
  auto const passes = [](Lines lines) {
    auto const* const lepton = std::ranges::find(lines, -11, &physics::Particle::id);
    return pt(lepton->momentum) > 42 && test::boson_pt(lines) < 15;
  };
  Sample const all = generate(quick_card(w, {"merging.jets=1"}), statistics(30'000));
  Sample const cut =
      generate(quick_card(w, {"merging.jets=1", "cuts.lepton_pt=42", "cuts.require=pt(boson) < 15",
                              "integration.precision=0.03"}),
               1000, 2);
  EXPECT_EQ(cut.cross_section(0, passes).value, cut.cross_section().value);
  EXPECT_NEAR(pull(*cut.summary.cross_section, all.cross_section(0, passes)), 0, 4);
}

TEST(Merging, AtNloKeepsTheInclusiveRateButForHigherOrders) {
  for (char const* line : {w, "e+ e- > j j"}) {
    SCOPED_TRACE(line);
    Changes const nlo{"order=nlo", "variations.scales=true", "integration.precision=0.003"};
    Sample const matched = generate(quick_card(line, nlo), 3000);
    Sample const merged = generate(quick_card(line, with(nlo, {"merging.jets=1"})), 3000);
    double const ratio = merged.summary.cross_section->value / matched.summary.cross_section->value;
    test::report(fmt::format("{}: MENLOPS over NLO is {:.3f}", line, ratio));
    EXPECT_NEAR(ratio, 1, 0.04);
    EXPECT_NEAR(pull(merged.cross_section(), *merged.summary.cross_section), 0, 4);
    auto const low_scale = [](Sample const& sample) {
      return sample.cross_section(4).value / sample.cross_section().value;
    };
    ASSERT_THAT(merged.summary.sample->weight_names[4], testing::StartsWith("MUR=1__MUF=0.5"));
    EXPECT_NEAR(low_scale(merged), low_scale(matched), 0.02);
  }
}

TEST(Merging, GivesTheSameBitsForBatchesRanksAndShards) {
  test::TemporaryFolder const folder;
  for (char const* order : {"order=lo", "order=nlo"}) {
    Card const card = quick_card(w, {"merging.jets=2", "cuts.lepton_pt=20", order,
                                     "shower.scale_variations=2", "integration.precision=0.03"});
    auto const run = [&](std::string const& name, EventRange range, Options const& options) {
      run_chain(card, range, {.events = folder / name}, options);
    };
    run("whole.lhe", {600}, {test::device()});
    test::run_on_ranks(2, [&](Team const& team) {
      run("ranks.lhe", {600}, {.device = test::new_device(), .batch = 97, .team = team});
    });
    std::string const whole = test::read_file(folder / "whole.lhe");
    EXPECT_TRUE(test::read_file(folder / "ranks.lhe") == whole);

    run("shard.lhe", {.count = 100, .first = 400}, {test::device()});
    std::string const shard = test::read_file(folder / "shard.lhe");
    std::size_t const first = shard.find("<event>");
    EXPECT_NE(whole.find(shard.substr(first, shard.rfind("</event>") - first)), std::string::npos);
  }
}

class HardFiles : public testing::Test {
 protected:
  Summary shower(std::string const& path, Changes const& changes) const {
    return run_shower(path, changes, {}, options);
  }

  test::TemporaryFolder folder;
  Options options{test::device()};
};

TEST_F(HardFiles, OfTheThreeProgramsGiveTheRunsCrossSection) {
  Card const card = quick_card(w, {"merging.jets=2"});
  run_bases(card, folder / "grid.h5", options);
  auto const hard = run_spring(folder / "grid.h5", {}, {20'000}, {folder / "hard.h5"}, options);
  EXPECT_THAT(hard.warnings, testing::Contains(HasSubstr("not merged")));
  Summary const merged = shower(folder / "hard.h5", {});
  EXPECT_THAT(merged.warnings, testing::Not(testing::Contains(HasSubstr("not merged"))));
  EXPECT_NEAR(pull(*merged.cross_section, *generate(card, 10, 2).summary.cross_section), 0, 4);

  Changes const coarser{"merging.jets=1", "merging.scale=30"};
  EXPECT_NEAR(pull(*shower(folder / "hard.h5", coarser).cross_section,
                   *generate(quick_card(w, coarser), 10).summary.cross_section),
              0, 4);
  EXPECT_INPUT_ERROR(shower(folder / "hard.h5", {"merging.scale=15"}), "Run bases again");
  EXPECT_INPUT_ERROR(shower(folder / "hard.h5", {"merging.jets=3"}), "Run bases again");
  EXPECT_INPUT_ERROR(run_spring(folder / "grid.h5", {"merging.scale=21"}, {1}, {}, options),
                     "merging.scale");
}

TEST_F(HardFiles, WithOtherScalesAndLooserCutsAreMergedAlike) {
  Changes const list{R"(process=["p p > e+ ve", "p p > e+ ve j", "p p > e+ ve j j"])",
                     "cuts.jet_pt=15", "cuts.jet_kt=15", "shower.enabled=false"};
  run_chain(quick_card(w, list), {30'000}, {folder / "hard.lhe"}, options);
  EXPECT_NEAR(pull(*shower(folder / "hard.lhe", {"merging.jets=2"}).cross_section,
                   *generate(quick_card(w, {"merging.jets=2"}), 10).summary.cross_section),
              0, 4);
  EXPECT_INPUT_ERROR(shower(folder / "hard.lhe", {"merging.jets=3"}),
                     "no event has 3 further jets");
  EXPECT_INPUT_ERROR(shower(folder / "hard.lhe", {"merging.jets=2", "merging.scale=10"}), "hole");
}

TEST_F(HardFiles, OfOneMultiplicityEachAreMergedTogether) {
  std::vector<std::string> const paths{folder / "0.h5", folder / "1.lhe"};
  run_chain(quick_card(w, {"shower.enabled=false"}), {8000}, {paths[0]}, options);
  run_chain(quick_card("p p > e+ ve j", {"shower.enabled=false"}), {8000}, {paths[1]}, options);
  Summary const merged = run_shower(paths, {"merging.jets=1"}, {}, options);
  EXPECT_THAT(merged.warnings, testing::Not(testing::Contains(HasSubstr("twice"))));
  EXPECT_EQ(merged.parts.size(), 2);
  EXPECT_NEAR(pull(*merged.cross_section,
                   *generate(quick_card(w, {"merging.jets=1"}), 10).summary.cross_section),
              0, 4);
  EXPECT_INPUT_ERROR(shower(paths[1], {"merging.jets=1"}), "no event has 0 further jets");

  auto const with_file = [&](char const* line, Changes const& changes, char const* jets) {
    auto all = paths;
    run_chain(
        quick_card(line, with({"shower.enabled=false", "integration.precision=0.05"}, changes)),
        {500}, {all.emplace_back(folder / "more.h5")}, options);
    run_shower(all, {jets}, {}, options);
  };
  EXPECT_INPUT_ERROR(with_file("p p > e- ve~", {}, "merging.jets=1"),
                     "no event has 1 further jets");
  EXPECT_INPUT_ERROR(with_file("p p > e+ ve j j", {}, "merging.jets=2"), "cuts.jet_dr");
  EXPECT_INPUT_ERROR(with_file("p p > e- ve~", {"merging.jets=1"}, "merging.jets=1"), "cannot");
}

TEST_F(HardFiles, OfMadGraphAreMergedUnlessTheyHaveHoles) {
  auto const path = test::shared_path("faults/real/mg5_z_012j_ckkwl.lhe");
  if (!path) GTEST_SKIP() << "the shared folder is absent";
  Changes const merging{"merging.jets=1", "merging.scale=10", "beams.pdf=cteq6l1"};
  Summary const merged = shower(*path, merging);
  EXPECT_THAT(merged.sample->events, testing::AllOf(testing::Gt(10), testing::Lt(45)));
  EXPECT_NEAR(merged.cross_section->value, 2061, 3 * merged.cross_section->error);
  EXPECT_INPUT_ERROR(shower(*path, {"merging.jets=1"}), "beams.pdf");

  for (auto const& [from, to, message] : {std::tuple{"0.01 = drjj", "0.4 = drjj", "drjj = 0.4"},
                                          {"-1  = etaj ", "5 = etaj ", "etaj = 5"},
                                          {"0  = ptl ", "10 = ptl ", "ptl = 10"},
                                          {"0  = xptj ", "50 = xptj ", "xptj = 50"},
                                          {"-1  = htjmax ", "200 = htjmax ", "htjmax = 200"},
                                          {"0        = ickkw", "1 = ickkw", "MLM"}}) {
    test::write_file(folder / "changed.lhe", test::replaced(test::read_file(*path), from, to));
    EXPECT_INPUT_ERROR(shower(folder / "changed.lhe", merging), message);
  }
}

TEST_F(HardFiles, OfAnotherGeneratorsTopPairsAreMergedUnlessTheirTopsAreCut) {
  Changes const list{R"(process=["p p > t t~", "p p > t t~ j"])", "cuts.jet_pt=15",
                     "shower.enabled=false"};
  run_chain(quick_card(tops, list), {6000}, {folder / "own.lhe"}, options);
  std::string const own = test::read_file(folder / "own.lhe");
  std::size_t const first = own.find("<init>");
  std::string const body =
      own.substr(first, own.rfind("</event>") - first) + "</event>\n</LesHouchesEvents>\n";
  auto const with_cards = [&](std::string const& run_card) {
    std::string const header =
        "<header>\n<MG5ProcCard>\ngenerate p p > t t~ @0\n</MG5ProcCard>\n"
        "<MGRunCard>\n15 = ktdurham\n1 = dparameter\n10 = ptl\n" +
        run_card + "\n</MGRunCard>\n</header>\n";
    test::write_file(folder / "other.lhe", "<LesHouchesEvents version=\"3.0\">\n" + header + body);
    return shower(folder / "other.lhe", {"merging.jets=1", "shower.preset=gaps"});
  };
  EXPECT_NEAR(pull(*with_cards("21, 1, 2, 3, 4, 5 = pdgs_for_merging_cut").cross_section,
                   *generate(quick_card(tops, {"merging.jets=1"}), 10).summary.cross_section),
              0, 4);
  EXPECT_INPUT_ERROR(with_cards("1, 2, 3, 4, 5, 6, 21 = pdgs_for_merging_cut"), "the top's 6");
  EXPECT_INPUT_ERROR(with_cards("True = cut_decays"), "ptl = 10");
  EXPECT_INPUT_ERROR(with_cards("False = cut_decays\n50 = misset"), "misset = 50");
  EXPECT_INPUT_ERROR(with_cards("{} = pt_max_pdg\n{6: 200} = pt_min_pdg"), "pt_min_pdg = {6: 200}");
  EXPECT_INPUT_ERROR(with_cards("4 = maxjetflavor"), "maxjetflavor");
}

TEST_F(HardFiles, WithABosonThatDecaysToQuarksAreRefused) {
  run_chain(quick_card("p p > w+, w+ > j j", {"shower.enabled=false"}), {50}, {folder / "w.lhe"},
            options);
  EXPECT_INPUT_ERROR(shower(folder / "w.lhe", {"merging.jets=0"}), "events cannot be merged");
}

TEST(MergedTops, HaveTheTransverseMassOfEachLeptonCut) {
  Sample const sample = generate(
      quick_card("p p > t t~, (t > w+ b, w+ > e+ ve), (t~ > w- b~, w- > mu- vm~)",
                 {"merging.jets=0", "cuts.transverse_mass=50", "integration.precision=0.03"}),
      200);
  for (std::size_t i = 0; i < sample.events.size(); ++i) {
    Lines const lines = sample.events.view().particles(i);
    auto const momentum = [&](int id) {
      return std::ranges::find(lines, id, &physics::Particle::id)->momentum;
    };
    physics::FourVector const missing = momentum(12) + momentum(-14);
    for (auto const& lepton : {momentum(-11), momentum(13)}) {
      ASSERT_GE(2 * (pt(lepton) * pt(missing) - lepton.x * missing.x - lepton.y * missing.y),
                square(50.0));
    }
  }
}

TEST(Merging, RefusesWhatItWouldGetWrong) {
  auto const start = [](char const* line, Changes const& changes) {
    generate(quick_card(line, with({"merging.jets=2"}, changes)), 1);
  };
  for (std::string const cut : {"jet_pt=30", "jet_eta=4.5", "jet_dr=0.4", "dijet_mass=100",
                                "lepton_jet_dr=0.4", "require=ht(jets) > 100"}) {
    EXPECT_INPUT_ERROR(start(w, {"cuts." + cut}), "cuts." + cut.substr(0, cut.find('=')));
  }
  EXPECT_INPUT_ERROR(start("p p > e+ ve j", {}), "without further jets");
  for (char const* line : {"u d~ > e+ ve", "e+ e- > b b~", "e+ e- > mu+ mu-"}) {
    EXPECT_INPUT_ERROR(start(line, {}), "cannot be merged");
  }
  EXPECT_INPUT_ERROR(start(w, {R"(process=["p p > e+ ve", "p p > t t~"])"}), "cannot be merged");
  EXPECT_INPUT_ERROR(start(decayed_tops, {"cuts.mll_min=20"}), "cuts.require");
  EXPECT_INPUT_ERROR(start(tops, {"cuts.lepton_pt=25"}), "a decay chain");
  EXPECT_INPUT_ERROR(start("p p > w+", {"cuts.missing_pt=25"}), "a decay chain");
  EXPECT_INPUT_ERROR(start(w, {"merging.jets=9"}), "from 0 to 5");
  EXPECT_INPUT_ERROR(start(w, {"merging.scale=1"}), "merging.scale");
  EXPECT_INPUT_ERROR(start(w, {"merging.jets=default", "merging.scale=20"}), "merging.jets");
  EXPECT_INPUT_ERROR(start("p p > e+ e-", {"cuts.mll_min=default"}), "cuts.mll_min");
}

}  // namespace
}  // namespace wellspring::run
