#include "wellspring/run/card.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <sstream>

#include "support/environment.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::run {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char const* clean = R"(process = "p p > e+ ve j"
[beams]
type = "ppbar"
sqrt_s = 13600
[scales]
renormalisation = "HT'/2"
factorisation = 91.188
[cuts]
jet_pt = 30
[integration]
calls = 1000000
)";

Card changed(std::vector<std::string> const& changes) { return parse_card(clean, "card", changes); }

TEST(Card, GivesWhatItSaysAndNoOtherCut) {
  Card const card = parse_card(clean);
  EXPECT_THAT(card.process.lines, ElementsAre("p p > e+ ve j"));
  EXPECT_EQ(card.process.beams.type, processes::BeamType::ppbar);
  EXPECT_THAT(card.process.beams.energies, ElementsAre(6800, 6800));
  EXPECT_EQ(card.process.scales.renormalisation->kind, processes::Scale::Kind::half_ht_prime);
  EXPECT_EQ(card.process.scales.factorisation->kind, processes::Scale::Kind::fixed);
  EXPECT_EQ(card.process.scales.factorisation->fixed_value, 91.188);
  EXPECT_EQ(card.integration.calls, 1000000);

  auto const& cuts = card.process.cuts;
  EXPECT_EQ(cuts.jet_pt, 30);
  for (auto const& cut : {cuts.jet_eta, cuts.jet_dr, cuts.jet_kt, cuts.leading_jet_pt,
                          cuts.dijet_mass, cuts.lepton_pt, cuts.lepton_eta, cuts.lepton_jet_dr,
                          cuts.mll_min, cuts.mll_max, cuts.missing_pt, cuts.transverse_mass}) {
    EXPECT_FALSE(cut.has_value());
  }
}

TEST(Card, AsPeopleSaveItGivesTheCleanResult) {
  test::TemporaryFolder const folder;
  test::write_file(
      folder / "card.toml",
      "\xEF\xBB\xBF# r\xC3\xA9sum\xC3\xA9\r\n\r\nprocess = ['p p > e+ ve j']\r\n"
      "cuts.jet_pt =\xC2\xA0+3e1\r\n[beams]\r\n\ttype = \" PPbar\"\r\nsqrt_s = 13.6e3\r\n"
      "[model]\r\n[integration]\r\ncalls = 1e6\r\n"
      "[scales]\r\nrenormalisation = \"ht'/2\"\r\nfactorisation = 91.188 # GeV");
  EXPECT_EQ(to_toml(read_card(folder / "card.toml")), to_toml(parse_card(clean)));
}

TEST(Card, NamesAnUnknownKeyAndTheNearestOne) {
  EXPECT_INPUT_ERROR(parse_card("[cuts]\njet_pT = 3", "my.toml"),
                     "my.toml, line 2: unknown key 'cuts.jet_pT'; did you mean 'cuts.jet_pt'?");
  EXPECT_INPUT_ERROR(parse_card("[scales]\nrenormalization = 3"), "'scales.renormalisation'?");
  EXPECT_INPUT_ERROR(parse_card("[model]\njet_eta = 3"), "'cuts.jet_eta'?");
  EXPECT_INPUT_ERROR(parse_card("[cut]\nmll_max = 3"), "'cuts.mll_max'?");
  EXPECT_INPUT_ERROR(parse_card("[shower]\nalpha_s = 0.1"), "'shower.alpha_s_mz'?");
  EXPECT_INPUT_ERROR(parse_card("[beams]\nprocess = 'x'"), "'process'?");
  EXPECT_INPUT_ERROR(parse_card("[showr]"), "unknown section [showr]; did you mean [shower]?");
  EXPECT_INPUT_ERROR(parse_card("[cuts.jets]\npt = 3"), "unknown key 'cuts.jets'");
  EXPECT_INPUT_ERROR(changed({"cuts.jetpt=3"}), "--set: unknown key 'cuts.jetpt'");
}

TEST(Card, SuggestsNoKeyForAnotherQuantity) {
  for (std::string const key :
       {"cuts.boson_pt", "cuts.ht", "cuts.jet_ht", "cuts.jet_et", "cuts.jet_y", "cuts.bjet_pt",
        "cuts.jet2_pt", "cuts.mjj_min", "cuts.mt_min", "cuts.lepton_dr", "cuts.jet_pt_max",
        "cuts.top_pt", "model.h_mass", "model.t_width"}) {
    EXPECT_INPUT_ERROR(changed({key + "=1"}), "unknown key '" + key + "'; docs/card.md lists");
  }
  for (auto const& [typed, key] : {std::pair{"cuts.lepon_pt", "cuts.lepton_pt"},
                                   {"cuts.jetpt", "cuts.jet_pt"},
                                   {"cuts.pt_jet", "cuts.jet_pt"},
                                   {"cuts.jet_pt_min", "cuts.jet_pt"},
                                   {"beams.sqrts", "beams.sqrt_s"},
                                   {"model.input", "model.inputs"},
                                   {"model.flavors", "model.flavours"}}) {
    EXPECT_INPUT_ERROR(changed({typed + std::string{"=1"}}), "mean '" + std::string{key} + "'?");
  }
}

TEST(Card, OfMadGraphPointsToThePageForItsUsers) {
  for (char const* text :
       {"#****\n  tag_1 = run_tag ! name of the run\r\n 10000 = nevents ! Number of events\n",
        "BLOCK MASS #\n  6 1.73e+02 # MT\n", "import model sm\ngenerate p p > t t~\n"}) {
    EXPECT_INPUT_ERROR(parse_card(text), "docs/from_madgraph.md");
  }
}

TEST(Card, TakesLhapdfsNumberForASet) {
  EXPECT_EQ(parse_card("beams.pdf = 303600").process.beams.pdf, "303600");
  EXPECT_EQ(changed({"beams.pdf=10042"}).process.beams.pdf, "10042");
}

TEST(Card, OfAnOlderReleaseKeepsItsPhysics) {
  std::string const old = "process = 'p p > z'\n[model]\nalpha_inverse = 132.507\nz_mass = 91.188";
  for (Card const& card : {stored_card(old, "file"),
                           continue_card(old, "file", {"shower.cutoff=2"}, RunStage::shower)}) {
    EXPECT_EQ(card.process.model.inputs, processes::ModelInputs::madgraph);
    EXPECT_EQ(card.process.model.running_widths, false);
  }
  EXPECT_INPUT_ERROR(continue_card(old, "file", {"model.inputs=measured"}, RunStage::generation),
                     "cannot change model.inputs");

  Card measured = parse_card(clean);
  measured.process.model = processes::complete_model({});
  EXPECT_EQ(to_toml(stored_card(to_toml(measured), "file")), to_toml(measured));
  Card const foreign = foreign_card("cteq6l1", {});
  EXPECT_EQ(to_toml(stored_card(to_foreign_toml(foreign), "file")), to_toml(foreign));
}

TEST(Card, ForALineAloneHasThePluginsGenerationCuts) {
  std::string const text = default_card("p p > e+ e- j j");
  EXPECT_THAT(text, testing::EndsWith("[cuts]\njet_pt = 15\njet_dr = 0.4\nmll_min = 50\n"));
  EXPECT_THAT(default_card("p p > e+ ve"), testing::Not(HasSubstr("[cuts]")));

  std::string const plugin = test::read_file("python/wellspring_madgraph/plugin/run_card.py");
  std::istringstream cuts{text.substr(text.find("jet_pt"))};
  for (std::string key, equals, value; cuts >> key >> equals >> value;) {
    EXPECT_THAT(plugin, HasSubstr(fmt::format("\"{}\": {},", key, value)));
  }
}

TEST(Card, NamesTheKeyOfAValueOfTheWrongKind) {
  EXPECT_INPUT_ERROR(parse_card("[cuts]\njet_pt = \"30\""), "cuts.jet_pt is the text \"30\"");
  EXPECT_INPUT_ERROR(parse_card("[scales]\nfactorisation = '91'"), "scales.factorisation");
  for (std::string const change :
       {"cuts.jet_pt=nan", "cuts.jet_pt=inf", "cuts.jet_pt=3,5", "cuts.jet_pt=true",
        "cuts.jet_pt=3 #0", "cuts.jet_pt=2024-01-01", "beams.type=pn", "beams.sqrt_s=-1",
        "beams.energies=[1]", "beams.pdf=1.5", "model.flavours=4.5", "model.ckm=[1,0,0]",
        "integration.calls=-1", "integration.calls=9223372036854775808", "shower.enabled=1",
        "integration.iterations=4294967297"}) {
    EXPECT_INPUT_ERROR(changed({change}), change.substr(0, change.find('=')) + " is ");
  }
}

TEST(Card, RefusesWhatIsAmbiguousOrNotToml) {
  EXPECT_INPUT_ERROR(parse_card("[beams]\nsqrt_s = 9\nenergies = [4, 5]"), "give one of them");
  EXPECT_INPUT_ERROR(parse_card("[beams]\ntype = 'ee'"), "ee beams need beams.sqrt_s");
  EXPECT_INPUT_ERROR(parse_card("[cuts]\njet_pt = 1\njet_pt = 2"), "line 3");
  EXPECT_INPUT_ERROR(parse_card("\n[cuts]\njet_eta = 4,5"), "line 3: 'jet_eta = 4,5' is not TOML");
  EXPECT_INPUT_ERROR(parse_card(std::string(max_card_bytes + 1, '\n')), "the limit is 65536");
  for (char const* change : {"", "cuts.jet_pt", "cuts.jet_pt="}) {
    EXPECT_INPUT_ERROR(changed({change}), "section.key=value");
  }
  std::string deep = "[";
  for (int i = 0; i < 32000; ++i) deep += "a.";
  EXPECT_INPUT_ERROR(parse_card(deep + "a]"), "too many dots");
}

TEST(Card, TakesChangesFromTheCommandLine) {
  Card const card = changed({"beams.energies=[7e3, 4000]", "beams.pdf=CT14lo/2", "cuts.jet_dr=.4",
                             "cuts.jet_pt=default", "process=u d~ > w+",
                             "scales.factorisation=HT/2", "shower.cutoff=3", "shower.cutoff = 2"});
  EXPECT_THAT(card.process.beams.energies, ElementsAre(7000, 4000));
  EXPECT_EQ(card.process.beams.pdf, "CT14lo/2");
  EXPECT_EQ(card.process.cuts.jet_dr, 0.4);
  EXPECT_FALSE(card.process.cuts.jet_pt);
  EXPECT_THAT(card.process.lines, ElementsAre("u d~ > w+"));
  EXPECT_EQ(card.process.scales.factorisation->kind, processes::Scale::Kind::half_ht);
  EXPECT_EQ(card.shower.cutoff, 2);
}

TEST(Card, OfAFileTakesChangesForLaterStagesOnly) {
  std::string const stored = to_toml(parse_card(clean));
  auto const next = [&](std::string const& change, RunStage stage) {
    return continue_card(stored, "file", {change}, stage);
  };
  EXPECT_INPUT_ERROR(next("cuts.jet_pt=40", RunStage::generation), "cannot change cuts.jet_pt");
  EXPECT_INPUT_ERROR(next("cuts.jet_eta=4", RunStage::generation), "cannot change cuts.jet_eta");
  EXPECT_INPUT_ERROR(next("beams.sqrt_s=8e3", RunStage::generation), "beams.energies");
  EXPECT_INPUT_ERROR(next("variations.scales=true", RunStage::shower), "Run spring again");
  EXPECT_EQ(to_toml(next("cuts.jet_pt=3e1", RunStage::shower)), stored);
  EXPECT_TRUE(next("variations.scales=true", RunStage::generation).process.variations.scales);
  EXPECT_EQ(next("shower.cutoff=4", RunStage::shower).shower.cutoff, 4);
}

TEST(Card, WrittenBackKeepsEveryBitAndEveryCharacter) {
  std::mt19937_64 random{1};
  for (int i = 0; i < 200; ++i) {
    Card card;
    double const mantissa = static_cast<double>(random() >> 11);
    card.process.cuts.mll_min = std::ldexp(mantissa, static_cast<int>(random() % 200) - 150);
    card.process.model.ckm.emplace()[1][2] = mantissa * 0x1p-53;
    card.process.lines = {"", "a"};
    for (int c = 0; c < 10; ++c) card.process.lines[1] += static_cast<char>(random() % 128);
    card.process.lines[1] += 'z';
    Card const again = parse_card(to_toml(card));
    EXPECT_EQ(again.process.cuts.mll_min, card.process.cuts.mll_min);
    EXPECT_EQ(again.process.model.ckm, card.process.model.ckm);
    EXPECT_EQ(again.process.lines, card.process.lines);
    EXPECT_EQ(to_toml(again), to_toml(card));
  }
}

TEST(Card, ThatIsDamagedAtRandomIsReadOrRefused) {
  std::mt19937_64 random{2};
  std::string const whole = to_toml(parse_card(clean));
  int refused = 0;
  for (int i = 0; i < 1000; ++i) {
    std::string text = whole;
    std::size_t const at = random() % text.size();
    text[at] = static_cast<char>(random());
    try {
      std::string const understood = to_toml(parse_card(text));
      EXPECT_EQ(to_toml(parse_card(understood)), understood);
    } catch (InputError const&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(Card, HasEveryKeyInTheManual) {
  std::string const manual = test::read_file("docs/card.md") + test::read_file("docs/analyses.md");
  std::istringstream lines{to_toml({})};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("# ")) line.erase(0, 2);
    if (line.empty()) continue;
    EXPECT_THAT(manual, HasSubstr('`' + line.substr(0, line.find(' ')) + '`'));
  }
}

TEST(Card, InGridsAreAllReadable) {
  int cards = 0;
  for (auto const& file : std::filesystem::directory_iterator{"grids"}) {
    if (file.path().extension() != ".toml") continue;
    EXPECT_EQ(read_card(file.path()).process.lines.size(), 1);
    ++cards;
  }
  EXPECT_GE(cards, 20);
}

TEST(Card, InGridsAreBuiltIn) {
  for (auto const& file : std::filesystem::directory_iterator{"grids"}) {
    if (file.path().extension() != ".toml") continue;
    EXPECT_EQ(to_toml(read_card(file.path().stem())), to_toml(read_card(file.path())));
  }
  EXPECT_INPUT_ERROR(read_card("absent/pp_z.toml"), "built-in card, give just pp_z");
  EXPECT_INPUT_ERROR(read_card("pp_zz"), "cannot read pp_zz");
}

}  // namespace
}  // namespace wellspring::run
