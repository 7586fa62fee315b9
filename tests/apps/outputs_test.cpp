#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "apps/programs.hpp"
#include "foreign_events/lhe_text.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/physics/event_writer.hpp"

// What an output may replace, which results are refused, and which warnings the outputs keep.
namespace wellspring::test {
namespace {

using testing::HasSubstr;

std::string const spring = "spring \"$root\"/grids/ee_2j.h5 ";
std::string const coarse = " --set integration.precision=0.01 ";

TEST_F(Programs, ReplaceNoFileOfAnotherKind) {
  must("cp \"$root\"/grids/ee_2j.h5 grid.h5 && cp \"$root\"/grids/ee_2j.toml card.toml");
  std::string const outputs = spring + "-n 20 -o a.h5 && shower a.h5 --yoda a.yoda --json a.json";
  must(outputs + " && wellspring plot a.yoda -o a.html");
  write_file(folder / "notes.html", "<p>My own notes");
  std::string const before = must("cksum *").out;
  for (char const* command :
       {"spring grid.h5 -n 5 -o ./a.json --format lhe", "shower a.h5 -o grid.h5",
        "shower a.h5 --yoda card.toml", "shower a.h5 --json card.toml", "bases card.toml -o a.h5",
        "wellspring convert a.h5 -o grid.h5", "wellspring merge a.h5 -o grid.h5",
        "wellspring plot -o notes.html grid.h5", "wellspring run card.toml -n 5 --yoda a.html"}) {
    expect_refusal(command, "--force");
  }
  EXPECT_EQ(must("cksum *").out, before);

  must(outputs + " && wellspring plot a.yoda -o a.html && bases card.toml -o grid.h5" + coarse);
  must("touch empty.lhe && shower a.h5 -o empty.lhe && shower a.h5 -o grid.h5 --force");
  EXPECT_EQ(events("grid.h5").size(), 20);
}

TEST_F(Programs, MergeOnlyOntoAMerge) {
  for (std::string const kind : {"h5", "yoda"}) {
    for (int i = 0; i < 3; ++i) {
      must(spring + fmt::format("-n 60 --shard {0}/3 -o part_{0}.{1}", i, kind));
      must(spring + fmt::format("-n 20 --seed 1{0} -o seed_{0}.{1}", i, kind));
    }
    for (char const* name : {"part", "seed"}) {
      std::string const first = folder / fmt::format("{}_0.{}", name, kind),
                        kept = read_file(first);
      expect_refusal(fmt::format("wellspring merge -o {}_*.{}", name, kind), "is not a merge");
      EXPECT_EQ(read_file(first), kept);
      for (char const* which : {"[01]", "*", "*"}) {
        must(fmt::format("wellspring merge {0}_{1}.{2} -o all_{0}.{2}", name, which, kind));
      }
      must(fmt::format("wellspring merge --force -o {}_*.{}", name, kind));
    }
  }
}

TEST_F(Programs, RefuseToShowerUnmergedMultiplicities) {
  write_file(folder / "card.toml",
             "process = ['p p > e+ e-', 'p p > e+ e- j']\n[cuts]\nmll_min = 66\njet_pt = 20\n");
  std::string const run = "wellspring run card.toml -n 50" + coarse;
  expect_refusal(run + "-o a.h5", "twice");
  must(run + "--no-shower -o hard.h5");
  expect_refusal("shower hard.h5 --yoda a.yoda", "--force");

  must(run + "--set process='p p > e+ e-' -o zero.h5 --yoda zero.yoda");
  must(run + "--set process='p p > e+ e- j' -o one.h5 --yoda one.yoda");
  expect_refusal("wellspring merge zero.h5 one.h5 -o a.h5", "twice");
  expect_refusal("wellspring merge zero.yoda one.yoda -o a.yoda", "twice");
  must("wellspring merge zero.yoda one.yoda -o stack.yoda --force");

  // The mark stays with the events, whatever is done to them.
  must("shower hard.h5 -o a.h5 --yoda a.yoda --force && wellspring convert a.h5 -o a.lhe");
  must("wellspring merge a.lhe -o merged.lhe.gz");
  must("shower merged.lhe.gz --set shower.enabled=false --yoda later.yoda");
  for (std::string const name : {"a.h5", "a.yoda", "merged.lhe.gz", "later.yoda", "stack.yoda"}) {
    EXPECT_THAT(must("wellspring info " + name).out, HasSubstr("made with --force")) << name;
  }
  EXPECT_THAT(must("wellspring check a.lhe").err, HasSubstr("made with --force"));
  must("wellspring plot later.yoda -o page.html");
  EXPECT_THAT(read_file(folder / "page.html"), HasSubstr("made with --force"));
}

TEST_F(Programs, KeepTheWarningsOfEveryStage) {
  // The cut acts on no particle, and events fail at so low a limit of lines.
  must("bases \"$root\"/grids/ee_2j.toml --set cuts.lepton_pt=5 -o grid.h5" + coarse);
  must("spring grid.h5 -n 200 -o hard.lhe");
  std::vector<std::string> names{"a.h5", "a.lhe.gz", "a.hepmc"};
  for (auto const& name : names) {
    EXPECT_EQ(run("shower hard.lhe --set shower.max_particles=8 --yoda a.yoda -o " + name).status,
              1);
  }
  names.emplace_back("a.yoda");
  EXPECT_THAT(must("wellspring info grid.h5").out, HasSubstr("cuts.lepton_pt"));
  for (auto const& name : names) {
    EXPECT_THAT(must("wellspring info " + name).out,
                testing::AllOf(HasSubstr("cuts.lepton_pt"), HasSubstr("were not showered")))
        << name;
  }
}

TEST_F(Programs, RefuseHistogramsOfNloEventsWithoutTheShower) {
  std::string const run =
      "wellspring run \"$root\"/grids/ee_2j_nlo.toml -n 50 --no-shower" + coarse;
  expect_refusal(run + "--yoda a.yoda", "not physical");
  must(run + "-o hard.h5");
  expect_refusal("shower hard.h5 --set shower.enabled=false --yoda a.yoda", "not physical");
  must("shower hard.h5 --yoda a.yoda");
  EXPECT_THAT(must("wellspring info a.yoda").out, Not(HasSubstr("physical")));
}

TEST_F(Programs, AnalyseShoweredEventsAsTheyAre) {
  must(spring + "-n 200 -o hard.h5 && shower hard.h5 --set shower.cutoff=2 -o a.h5 --yoda a.yoda");
  must("shower a.h5 --set shower.enabled=false --yoda b.yoda");
  EXPECT_TRUE(are_equal("a.yoda", "b.yoda"));
  expect_refusal("shower a.h5 --yoda c.yoda", "shower.enabled=false");
  expect_refusal("shower a.h5 --set shower.enabled=false --set shower.cutoff=3 --yoda c.yoda",
                 "were showered with 2");
}

TEST_F(Programs, StackMoreFilesThanMayBeOpen) {
  constexpr int files = 2000;
  for (int i = 0; i < files; ++i) {
    std::string const events =
        EventText{.lines = replaced(drell_yan, "27 0 ", fmt::format("27 {}e-9 ", i))}.text();
    write_file(folder / fmt::format("{}.lhe", i), FileText{events + events}.text());
  }
  must("ulimit -n 400 && wellspring merge --stack *.lhe -o all.h5 --json all.json");
  EXPECT_NEAR(json("all.json")["cross_section_pb"].get<double>(), files, 1e-6);
  EXPECT_EQ(events("all.h5").size(), 2 * files);
  must("wellspring check all.h5");
}

TEST_F(Programs, StackSlicesInAnyQuantity) {
  auto const slice = [&](char const* name, char const* cut) {
    must(fmt::format("wellspring run{0}-n 20 --no-shower -o {1}.h5 --json {1}.json --set {2}",
                     quick("ud_w1g"), name, cut));
    return json(fmt::format("{}.json", name))["cross_section_pb"].get<double>();
  };
  double const sum = slice("low", R"('cuts.require=["pt(jet1) <= 50"]')") +
                     slice("middle", R"('cuts.require=["50 <= pt( jet1 ) < 100"]')") +
                     slice("high", "cuts.leading_jet_pt=100");
  EXPECT_NEAR(sum / slice("whole", "title=whole"), 1, 0.05);
  must("wellspring merge high.h5 low.h5 middle.h5 -o all.h5 --json all.json");
  EXPECT_NEAR(json("all.json")["cross_section_pb"].get<double>() / sum, 1, 1e-12);
  EXPECT_THAT(json("all.json")["warnings"], testing::IsEmpty());
  must("shower all.h5 --yoda all.yoda");

  slice("wide", R"('cuts.require=["pt(jet1) > 99"]')");
  slice("other", R"('cuts.require=["pt(lepton1) > 50"]')");
  for (char const* pair : {"middle.h5 wide.h5", "low.h5 other.h5", "all.h5 wide.h5"}) {
    expect_refusal(fmt::format("wellspring merge --stack {} -o x.h5", pair), "twice");
  }
}

TEST_F(Programs, StackSlicesInMass) {
  auto const slice = [&](char const* name, double low, double high, int seed = 1) {
    must(
        fmt::format("wellspring run 'p p > e+ e-' -n 400 --set cuts.mll_min={1} --set "
                    "cuts.mll_max={2} --seed {3} -o {0}.h5 --yoda {0}.yoda --json {0}.json{4}",
                    name, low, high, seed, coarse));
    auto const found = json(fmt::format("{}.json", name));
    return found["cross_section_pb"].get<double>();
  };
  double const sum = slice("low", 60, 85) + slice("peak", 85, 95) + slice("high", 95, 120);
  double const whole = slice("whole", 60, 120);
  EXPECT_NEAR(sum / whole, 1, 0.05);
  for (char const* kind : {"h5", "yoda"}) {
    // The gap of a first stack may be filled later.
    must(
        fmt::format("wellspring merge --stack high.{0} low.{0} -o sides.{0} && "
                    "wellspring merge sides.{0} peak.{0} -o all.{0} --json all.json",
                    kind));
    EXPECT_NEAR(json("all.json")["cross_section_pb"].get<double>() / sum, 1, 1e-12);
    EXPECT_THAT(json("all.json")["warnings"], testing::IsEmpty());
    EXPECT_THAT(must(fmt::format("wellspring info all.{}", kind)).out,
                HasSubstr("\nmll_min = 60\nmll_max = 120\n"));
    expect_refusal(fmt::format("wellspring merge --stack low.{0} whole.{0} -o x.{0}", kind),
                   "twice");
    expect_refusal(fmt::format("wellspring merge --stack all.{0} peak.{0} -o x.{0}", kind),
                   "twice");
  }
  must("wellspring check all.h5");

  // A cut that acts on nothing makes no slices.
  std::string const w = "wellspring run 'p p > e+ ve' -n 10" + coarse;
  must(w + "--set cuts.mll_max=80 -o a.h5 && " + w + "--set cuts.mll_min=80 --seed 2 -o b.h5");
  expect_refusal("wellspring merge a.h5 b.h5 -o x.h5", "their settings differ");
}

}  // namespace
}  // namespace wellspring::test
