// The card's expressions in the hard process, against the short forms and against plain loops.
#include <gmock/gmock.h>

#include "support/environment.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::run {
namespace {

using Changes = std::vector<std::string>;
using physics::FourVector;
using testing::Contains;
using testing::HasSubstr;

Card card_of(std::string const& process, Changes changes) {
  changes.insert(changes.begin(),
                 {"process=" + process, "integration.precision=0.01", "shower.enabled=false"});
  return parse_card("", "the card", changes);
}

struct HardEvent {
  physics::EventHeader header;
  double weight;
  /// The jets by falling pT, and the leptons by falling PDG number.
  std::vector<FourVector> jets, leptons;

  FourVector boson() const { return leptons.at(0) + leptons.at(1); }
};

struct Sample {
  Summary summary;
  std::vector<HardEvent> events;

  bases::Estimate total() const { return *summary.cross_section; }
  /// From the events and their trials alone.
  template <class Test>
  bases::Estimate cross_section_of(Test const& passes) const {
    double sum = 0, squares = 0, trials = 0;
    for (HardEvent const& event : events) {
      trials += static_cast<double>(event.header.trials);
      if (passes(event)) sum += event.weight, squares += square(event.weight);
    }
    return {sum / trials, std::sqrt(squares) / trials};
  }
};

Sample sample_of(std::string const& process, Changes const& changes, std::uint64_t count = 1) {
  Sample sample;
  auto const keep = [&](physics::EventBatch const& batch) {
    auto const events = batch.to_host();
    for (std::size_t i = 0; i < events.size(); ++i) {
      auto& event = sample.events.emplace_back(HardEvent{events.headers[i], events.weights[i]});
      auto const entries = events.view().particles(i);
      std::vector<physics::Particle> particles(entries.begin(), entries.end());
      std::ranges::sort(particles, std::greater{}, &physics::Particle::id);
      for (auto const& particle : particles) {
        if (particle.status != physics::Status::outgoing) continue;
        (physics::pdg::is_parton(particle.id) ? event.jets : event.leptons)
            .push_back(particle.momentum);
      }
      std::ranges::sort(event.jets, std::greater{}, [](FourVector const& p) { return pt(p); });
    }
  };
  sample.summary =
      run_chain(card_of(process, changes), {count}, {.on_batch = keep}, {.device = test::device()});
  return sample;
}

void expect_agreement(bases::Estimate const& a, bases::Estimate const& b) {
  EXPECT_NEAR(a.value, b.value, 4 * std::hypot(a.error, b.error));
}

TEST(CardExpressions, ACutThatRestatesShortFormsGivesTheirIntegralInAsManyCalls) {
  struct Case {
    char const* process;
    Changes short_forms, restated;
  };
  for (auto const& [process, short_forms, restated] :
       {Case{"u d~ > e+ ve g",
             {"cuts.leading_jet_pt=200", "cuts.missing_pt=25", "cuts.lepton_eta=2.5"},
             {"cuts.require=['pt(boson) > 200', 'pt(missing) > 25 and abs(eta(lepton1)) < 2.5']"}},
        {"u u~ > e+ e- g g",
         {"cuts.jet_pt=30", "cuts.dijet_mass=500", "cuts.mll_min=66", "cuts.mll_max=116"},
         {"cuts.require=['pt(jet2) > 30', 'mass(jet1 + jet2) > 500', '66 < mass(leptons) < 116']"}},
        {"p p > e+ e-",
         {"order=nlo", "cuts.mll_min=200", "cuts.lepton_eta=2"},
         {"order=nlo", "cuts.require=['mass(boson) > 200', 'all(leptons, abs(eta) < 2)']"}},
        {"e+ e- > u u~ g",
         {"beams.type=ee", "beams.sqrt_s=100", "cuts.jet_kt=25"},
         {"beams.type=ee", "beams.sqrt_s=100", "cuts.require=y23 > 0.0625"}}}) {
    Summary const a = sample_of(process, short_forms).summary;
    Summary const b = sample_of(process, restated).summary;
    EXPECT_NEAR(b.cross_section->value / a.cross_section->value, 1, 1e-9) << process;
    EXPECT_EQ(a.integration->calls, b.integration->calls) << process;
  }
}

TEST(CardExpressions, ACutKeepsWhatAPlainLoopKeeps) {
  Changes changes{"beams.energies=[7000, 3000]", "cuts.jet_pt=30", "cuts.jet_dr=0.4"};
  Sample const all = sample_of("u d~ > e+ ve g g", changes, 8000);
  auto const passes = [](HardEvent const& event) {
    auto const& jets = event.jets;
    return (mass(jets[0] + jets[1]) > 200 || pt(jets[0]) + pt(jets[1]) > 150) && jets[1].x > -10 &&
           physics::pseudorapidity(event.leptons[1]) > 0.5;
  };
  changes.emplace_back(
      "cuts.require=['mass(jet1 + jet2) > 200 or ht(jets) > 150', 'px(jet2) > -10', "
      "'eta(particles(e+)[1]) > 0.5']");
  Sample const cut = sample_of("u d~ > e+ ve g g", changes, 500);
  EXPECT_TRUE(std::ranges::all_of(cut.events, passes));
  expect_agreement(cut.total(), all.cross_section_of(passes));
}

TEST(CardExpressions, AtNloACutKeepsWhatAPlainLoopKeeps) {
  Changes changes{"order=nlo", "cuts.mll_min=60", "beams.type=ppbar", "beams.sqrt_s=1960"};
  auto const passes = [](HardEvent const& event) {
    return physics::rapidity(event.leptons[0]) > physics::rapidity(event.boson()) + 0.3;
  };
  Sample const all = sample_of("p p > e+ e-", changes, 20'000);
  changes.emplace_back("cuts.require=y(leptons[charge < 0][1]) > y(boson) + 0.3");
  expect_agreement(sample_of("p p > e+ e-", changes).total(), all.cross_section_of(passes));
}

TEST(CardExpressions, AScaleIsThatOfEachEvent) {
  for (auto const& row :
       {std::pair{"u d~ > e+ ve g", "cuts.jet_pt=30"}, {"p p > e+ ve", "order=nlo"}}) {
    char const *const process = row.first, *const change = row.second;
    auto const with = [&](std::string const& scale) {
      return sample_of(process,
                       {change, "scales.renormalisation=" + scale, "scales.factorisation=" + scale,
                        "scales.factorisation_factor=2"},
                       200);
    };
    Sample const own = with("(mt(boson) + ht(jets)) / 2");
    EXPECT_NEAR(own.summary.cross_section->value / with("HT'/2").summary.cross_section->value, 1,
                1e-6);
    for (HardEvent const& event : own.events) {
      double const ht = std::hypot(mass(event.boson()), pt(event.boson())) +
                        (event.jets.empty() ? 0 : pt(event.jets[0]));
      EXPECT_NEAR(event.header.renormalisation_scale, ht / 2, 1e-7 * ht);
      EXPECT_NEAR(event.header.factorisation_scale, ht, 1e-7 * ht);
    }
  }
}

TEST(CardExpressions, ABiasFillsItsTailAndLeavesTheCrossSection) {
  Changes const bias{"cuts.mll_min=50", "bias.variable=mass(leptons) - 100", "bias.power=4"};
  Sample const biased = sample_of("p p > e+ e-", bias, 3000);
  auto const is_heavy = [](HardEvent const& event) { return mass(event.boson()) > 500; };
  EXPECT_GT(std::ranges::count_if(biased.events, is_heavy), 100);
  expect_agreement(biased.cross_section_of(is_heavy),
                   sample_of("p p > e+ e-", {"cuts.mll_min=500"}).total());
  expect_agreement(biased.total(), sample_of("p p > e+ e-", {"cuts.mll_min=50"}).total());
}

TEST(CardExpressions, WhatWouldBeWrongIsRefused) {
  auto const refuses = [](char const* process, Changes const& changes, char const* words) {
    EXPECT_INPUT_ERROR(sample_of(process, changes), words) << changes.back();
  };
  refuses("p p > w+ j", {"cuts.require=pt(jte1) > 30"}, "did you mean 'jet1'?");
  refuses("p p > w+ j", {"cuts.require=pt(jet1) > 30 or y(jet1) > 0"}, "diverges");
  refuses("p p > w+ j", {"cuts.jet_pt=30", "cuts.require=count(bjets) == 1"}, "flavours");
  refuses("p p > l+ vl", {"cuts.require=count(muons) == 1"}, "flavours");
  refuses("p p > e+ e-", {"cuts.require=['mass(boson) > 90', 'mass(boson) < 80']"}, "no point");
  refuses("p p > w+", {"scales.factorisation=ht(jets)"}, "is not a positive number for");
  refuses("p p > w+", {"scales.factorisation=50 * y(boson)"}, "at some points");
  refuses("p p > w+", {"scales.factorisation=1 / 2"}, "the factorisation scale is 0.5 GeV");
  refuses("p p > w+", {"scales.factorisation=HT/4"}, "\"HT/2\"");
  refuses("p p > w+", {"bias.variable=boson_p"}, "\"boson_pt\"");
  refuses("e+ e- > mu+ mu-",
          {"beams.type=ee", "beams.sqrt_s=91.2", "cuts.require=mass(leptons) <= 91.2"}, "rounding");
  for (auto const& [change, words] :
       {std::pair{"cuts.require=pt(jet1) > 30", "not infrared safe"},
        {"cuts.require=pt(boson) < 20", "recoil"},
        {"cuts.require=abs(eta(lepton1)) < 1", "not infrared safe"},
        {"cuts.require=px(lepton1) > 0", "px"},
        {"scales.renormalisation=91 + count(jets)", "not infrared safe"}}) {
    refuses("p p > e+ e-", {"order=nlo", "cuts.mll_min=60", change}, words);
  }
  EXPECT_THAT(sample_of("p p > w+", {"cuts.require=all(leptons, pt > 25)"}).summary.warnings,
              Contains(HasSubstr("lacks")));
}

constexpr char const* card_with_analysis = R"card(
process = "u d~ > e+ ve g"
[cuts]
require = ["pt(boson) > 50"]
[integration]
precision = 0.03
[analysis]
jet_algorithm = "kt"
select = "pt(lepton1) > 25"
[[analysis.histogram]]
name = "jet1_pt"
value = "pt(jet1)"
edges = [30, 40.5, 500]
title = 'END of "a" #1 \ $p_T$'
[[analysis.histogram]]
name = "jets"
value = "pt(boson)"
profile = "count(jets)"
bins = 2
range = [10, 1000]
log = true
)card";

TEST(CardAnalysis, IsStoredWithTheCard) {
  Card const card = parse_card(card_with_analysis);
  ASSERT_EQ(card.analysis.histograms.size(), 2U);
  EXPECT_THAT(card.analysis.histograms[0].edges, testing::ElementsAre(30, 40.5, 500));
  Card const again = stored_card(to_toml(card), "a file");
  EXPECT_EQ(again.analysis, card.analysis);
  EXPECT_EQ(again.process.cuts.require, card.process.cuts.require);

  // Another card's analysis leaves nothing of the stored one.
  test::TemporaryFolder const folder;
  test::write_file(folder / "a.toml",
                   "[[analysis.histogram]]\nname = 'a'\nvalue = '1'\nedges = [0, 2]\ntitle = '#'");
  auto const changes = changes_in_card(folder / "a.toml");
  auto const wanted = read_card(folder / "a.toml").analysis;
  EXPECT_EQ(continue_card(to_toml(card), "a file", changes, RunStage::shower).analysis, wanted);
  EXPECT_EQ(foreign_card("cteq6l1", changes).analysis, wanted);
}

TEST(CardAnalysis, MistakesShowTheirPlace) {
  auto const with = [](char const* from, char const* to) {
    parse_card(test::replaced(card_with_analysis, from, to));
  };
  EXPECT_INPUT_ERROR(with("edges", "egdes"),
                     "line 13: unknown key 'histogram.egdes'; did you mean");
  EXPECT_INPUT_ERROR(with("bins = 2", "bins = 2.5"), "line 19: histogram.bins is 2.5");
  EXPECT_INPUT_ERROR(with("pt(jet1)", "pt(jet1"), "'jet1_pt', value, column 8");
  EXPECT_INPUT_ERROR(parse_card("[analysis.histogram]\nname = 'a'"), "double brackets");
}

}  // namespace
}  // namespace wellspring::run
