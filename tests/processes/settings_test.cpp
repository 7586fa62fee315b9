#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "built_in/amplitude/amplitude_set.hpp"
#include "built_in/subprocesses.hpp"
#include "processes/simulation.hpp"
#include "support/environment.hpp"

namespace wellspring::processes {
namespace {

using test::lep;
using test::lhc;
using testing::Contains;
using testing::HasSubstr;

/// As tests/data/madgraph/subprocesses.json writes a subprocess.
std::string short_name(Subprocess const& subprocess, int jets) {
  std::string name;
  for (int leg = 0; leg < 2 + jets; ++leg) {
    int const id = subprocess.ids[leg];
    name += id == physics::pdg::gluon ? 'g' : id > 0 ? "duscb"[id - 1] : "DUSCB"[-id - 1];
  }
  std::sort(name.begin(), name.begin() + 2);
  std::sort(name.begin() + 2, name.end());
  return name.insert(2, ">");
}

TEST(Subprocesses, AreMadGraphs) {
  auto const lists =
      nlohmann::json::parse(test::read_file("tests/data/madgraph/subprocesses.json"));
  int compared = 0;
  for (auto const& [line, list] : lists.items()) {
    if (!list.is_object()) continue;
    std::multiset<std::string> expected;
    for (auto const& members : list["classes"]) {
      std::istringstream words{members.get<std::string>()};
      for (std::string name; words >> name;) {
        expected.insert(name);
        if (name[0] != name[1]) expected.insert(name);
      }
    }
    std::multiset<std::string> found;
    std::set<std::string> with_beam_order;
    auto const groups = group_subprocesses(parse_process_line(line, BeamType::pp, 5), 0,
                                           Model{test::madgraph_model});
    for (auto const& group : groups) {
      for (auto const& member : group.members) {
        found.insert(short_name(member, group.jets));
        with_beam_order.insert(subprocess_name(member, group));
      }
    }
    EXPECT_EQ(found, expected) << line;
    EXPECT_EQ(with_beam_order.size(), list["count_with_beam_orders"]) << line;
    test::report(line + ": " + std::to_string(found.size()) + " subprocesses in " +
                 std::to_string(groups.size()) + " groups");
    ++compared;
  }
  EXPECT_EQ(compared, 10);
}

/// Grouping renames flavours and reorders legs; every member must still have its own amplitude.
TEST(Subprocesses, HaveTheAmplitudeOfTheirGroup) {
  ModelSettings full_ckm{.alpha_s = 1};
  for (auto& row : full_ckm.ckm.emplace()) row = {1, 1, 1};
  Model const model{full_ckm};
  Rng rng{3, Stage::user, 0};
  for (auto const* line :
       {"p p > l- vl~ j j", "p p > l+ l- j j", "p p > ve ve~ j", "p p > j j j"}) {
    for (auto const& group :
         group_subprocesses(parse_process_line(line, BeamType::pp, 5), 0, model)) {
      auto const point = test::random_point(rng, group.amplitude.ids.size());
      auto const square_of = [&](std::vector<int> const& ids) {
        return AmplitudeSet{test::device(), {{ids, group.amplitude.current_legs}}, model}.evaluate(
            point)[0];
      };
      double const shared = square_of(group.amplitude.ids);
      for (std::size_t i = 0; i < group.members.size(); i += 3) {
        EXPECT_NEAR(square_of(group.members[i].ids) / shared, 1, 1e-10)
            << subprocess_name(group.members[i], group);
      }
    }
  }
}

TEST(Settings, ALineThatCannotBeComputedSaysWhatCan) {
  for (auto const* line :
       {"p p > t b~", "p p > j", "p p > e+ vm", "p p > e+ ve j j j j j j", "", "u u > e+ ve",
        "p p > w+ w-", "p > z", "p p > z > e+ e-", "p p > ta+ ve", "p p > e+ ve a",
        "p p > e+ ve QCD=2", "g g > z g", "u e+ > e+ u", "p p~ > z"}) {
    EXPECT_INPUT_ERROR(make_process(lhc(line)), "The built-in processes") << line;
  }
  for (auto const* line : {"e+ e- > e+ e-", "e+ e- > ve ve~", "e+ e- > j", "e+ e- > g g",
                           "e+ e- > mu+ mu- j j", "e+ e- > z", "e+ e- > j j j j j j", "e+ e- >"}) {
    EXPECT_INPUT_ERROR(make_process(lep(line)), "The built-in processes") << line;
  }
  EXPECT_INPUT_ERROR(make_process(lhc("e+ e- > j j")), "beams.type");
  auto four_flavours = lhc("b b~ > z");
  four_flavours.model.flavours = 4;
  EXPECT_INPUT_ERROR(make_process(four_flavours), "4 massless quarks");
}

TEST(Settings, MadGraphsSyntaxPointsToOurs) {
  for (auto const& [line, ours] :
       {std::pair{"p p > z > e+ e-", "'p p > e+ e-'"},
        {"p p > z h, z > mu+ mu-", "`output wellspring`"},
        {"p p > e+ e- [QCD]", R"('p p > e+ e-' and set order = "nlo")"}}) {
    EXPECT_INPUT_ERROR(make_process(lhc(line)), ours);
  }
}

TEST(Settings, NamesTakeAnyCaseAndSpacing) {
  EXPECT_EQ(make_process(lhc("  P  p>E+\tVE J "))->components().size(),
            make_process(lhc("p p > e+ ve j"))->components().size());
}

TEST(Settings, ADivergenceNamesItsCut) {
  auto const without = [](ProcessSettings settings, std::optional<double> CutSettings::* cut) {
    settings.cuts.*cut = std::nullopt;
    return make_process(settings);
  };
  EXPECT_INPUT_ERROR(without(lhc("p p > e+ ve j"), &CutSettings::jet_pt), "cuts.jet_pt");
  EXPECT_INPUT_ERROR(without(lhc("p p > e+ ve j j"), &CutSettings::jet_dr), "cuts.jet_dr");
  EXPECT_INPUT_ERROR(without(lhc("p p > e+ e- j"), &CutSettings::mll_min), "cuts.mll_min");
  EXPECT_INPUT_ERROR(without(lep("e+ e- > j j j"), &CutSettings::jet_kt), "cuts.jet_kt");
  EXPECT_NO_THROW(without(lhc("p p > e+ e-"), &CutSettings::mll_min));
  EXPECT_NO_THROW(without(lhc("g g > e+ ve d u~"), &CutSettings::jet_dr));
  EXPECT_NO_THROW(without(lep("e+ e- > j j"), &CutSettings::jet_kt));
}

TEST(Settings, BadValuesNameTheirKey) {
  auto const with = [](auto const& change) {
    auto settings = lhc("p p > e+ e- j");
    change(settings);
    return make_process(settings);
  };
  EXPECT_INPUT_ERROR(with([](auto& s) { s.cuts.jet_eta = -1; }), "cuts.jet_eta");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.cuts.lepton_pt = std::nan(""); }), "cuts.lepton_pt");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.cuts.mll_max = 50; }), "cuts.mll_max");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.beams.energies = {30, 30}; }), "no point passes");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.beams.energies[1] = 0; }), "beams.energies");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.model.z_width = 0; }), "model.z_width");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.model.w_mass = 100; }), "model.w_mass");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.model.sin2_theta_w = 2; }), "model.sin2_theta_w");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.model.ckm.emplace()[0][1] = 2; }), "model.ckm");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.lines = {"p p > z j j"}, s.cuts.jet_dr = 1e-7; }),
                     "double precision");
  EXPECT_INPUT_ERROR(with([](auto& s) { s.lines.push_back("u u~ > e+ e- g"); }), "counted twice");
}

TEST(Settings, SurprisesAreWarnedOf) {
  auto settings = lhc("p p > e+ ve");
  settings.lines.emplace_back("p p > e+ ve j");
  settings.cuts.mll_min = 50;
  settings.bias.power = 4;
  settings.model.w_mass = 80.379;
  auto const warnings = make_process(settings)->description().warnings;
  EXPECT_THAT(warnings, Contains(HasSubstr("cuts.mll_min does nothing")));
  EXPECT_THAT(warnings, Contains(HasSubstr("cuts.jet_dr does nothing")));
  EXPECT_THAT(warnings, Contains(HasSubstr("without bias.variable")));
  EXPECT_THAT(warnings, Contains(HasSubstr("model.alpha_inverse = 132.1")));
}

}  // namespace
}  // namespace wellspring::processes
