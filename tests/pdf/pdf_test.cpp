#include "wellspring/physics/pdf.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <locale>
#include <nlohmann/json.hpp>
#include <random>

#include "pdf/evaluate.hpp"
#include "support/environment.hpp"
#include "support/pdf_set.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics {
namespace {

using test::replaced;

using nlohmann::json;
using test::PdfPoint;
using test::ToyPdfSet;

static_assert(std::is_trivially_copyable_v<PdfView>);

Pdf built_in() { return Pdf{"cteq6l1", {}}; }

json lhapdf_values(std::string const& name) {
  return json::parse(test::read_file("tests/data/pdf/lhapdf_values.json")).at(name);
}

std::vector<test::PdfAnswer> on_device(Pdf const& pdf, std::vector<PdfPoint> const& points) {
  Device const device = test::device();
  DevicePdf const tables{device, pdf};
  Buffer<PdfView> const view{device, std::vector{tables.view()}};
  return test::evaluate(device, view.span(), points);
}

/// Returns the largest relative difference.
double expect_values(Pdf const& pdf, json const& expected, double coupling_tolerance = 1e-9) {
  // At x = 1 the grid holds 0, and LHAPDF returns the rounding error of its polynomial.
  constexpr double rounding_error = 1e-18;
  double worst = 0;
  for (auto const& row : expected.at("id_x_q_xf")) {
    auto const answer = on_device(pdf, {{row[0], row[1], row[2]}}).front();
    double const xf = row[3];
    for (double const ours : {answer.xf, answer.from_all_flavours, answer.from_logarithms}) {
      EXPECT_NEAR(ours, xf, 1e-9 * std::abs(xf) + (row[1] == 1 ? rounding_error : 1e-30)) << row;
    }
    if (std::abs(xf) > rounding_error) worst = std::max(worst, std::abs(answer.xf / xf - 1));
  }
  for (auto const& row : expected.at("q_alpha_s")) {
    double const ratio = on_device(pdf, {{21, 0.1, row[0]}}).front().alpha_s / row[1].get<double>();
    EXPECT_NEAR(ratio, 1, coupling_tolerance) << row;
    worst = std::max(worst, std::abs(ratio - 1));
  }
  return worst;
}

class PdfFiles : public ::testing::Test {
 protected:
  Pdf load(std::string const& info, std::string const& member) const {
    std::filesystem::create_directories(folder / set.name);
    test::write_file(set.info_path(folder.path()), info);
    test::write_file(set.member_path(folder.path(), 0), member);
    return Pdf{set.name, {folder.path()}};
  }
  Pdf load_with_keys(std::string const& keys = "") const {
    return load(set.info_text(), keys + set.member_text(0));
  }
  Pdf load_edited(std::string const& from, std::string const& to) const {
    return load(set.info_text(), replaced(set.member_text(0), from, to));
  }

  test::TemporaryFolder folder;
  ToyPdfSet set;
};

TEST(Pdf, BuiltInSetHasLhapdfsValues) {
  double const worst = expect_values(built_in(), lhapdf_values("cteq6l1"));
  test::report(fmt::format("PDF cteq6l1 against LHAPDF: largest difference {:.1e}", worst));
}

TEST(Pdf, Ct14loHasLhapdfsValues) {
  auto const folder = test::shared_path("reference/pdf");
  if (!folder) GTEST_SKIP() << "the reference PDF sets are absent";
  double const worst =
      expect_values(Pdf{"CT14lo", {*folder}},
                    json::parse(test::read_file(*folder + "/values.json")).at("CT14lo"));
  test::report(fmt::format("PDF CT14lo against LHAPDF: largest difference {:.1e}", worst));
  EXPECT_EQ(Pdf("cteq6l1", {*folder}).content_hash(), built_in().content_hash());
}

TEST(Pdf, SubgridBoundaryAndGridEdgesHaveLhapdfsValues) {
  json edges = lhapdf_values("cteq6l1_edges");
  // Just above its threshold the bottom is proportional to a difference of two logarithms, 4e-8,
  // which an ulp of either moves by 1e-8 of itself.
  auto& rows = edges.at("id_x_q_xf").get_ref<json::array_t&>();
  std::erase_if(rows, [](json const& row) {
    if (row[0] != 5) return false;
    double const xf = row[3];
    EXPECT_NEAR(on_device(built_in(), {{5, row[1], row[2]}}).front().xf, xf, 1e-7 * xf) << row;
    return true;
  });
  expect_values(built_in(), edges);
}

TEST(Pdf, DescribesItself) {
  Pdf const pdf{" CTEQ6L1/0 ", {}};
  EXPECT_EQ(pdf.name(), "cteq6l1");
  EXPECT_EQ(pdf.source(), "built in");
  EXPECT_EQ(pdf.member_count(), 1);
  EXPECT_EQ(pdf.lhapdf_id(), 10042);
  EXPECT_EQ(pdf.x_min(), 1e-6);
  EXPECT_EQ(pdf.x_max(), 1);
  EXPECT_EQ(pdf.q_min(), 1.3);
  EXPECT_EQ(pdf.q_max(), 1e4);
  EXPECT_EQ(pdf.quark_mass(-5), 4.5);
  EXPECT_EQ(pdf.quark_threshold(4), 1.3);
}

TEST(Pdf, ObeysTheProtonsSumRules) {
  Pdf const pdf = built_in();
  constexpr int steps = 4000;
  double const step = -std::log(1e-9) / steps;
  double momentum = 0, up_valence = 0;
  for (int i = 0; i < steps; ++i) {
    double const x = std::exp(-(i + 0.5) * step);
    PartonDensities const xf = pdf.view().xf_all(x, 100);
    for (double const value : xf.by_slot) momentum += x * value * step;
    if (x > pdf.x_min()) up_valence += (xf[2] - xf[-2]) * step;
  }
  // Below the grid the valence is a power of x, which u and ubar continued apart would lose.
  auto const valence = [&](double x) {
    return pdf.view().xf(2, x, 100) - pdf.view().xf(-2, x, 100);
  };
  double const power = std::log10(valence(10 * pdf.x_min()) / valence(pdf.x_min()));
  up_valence += valence(pdf.x_min()) / power;
  EXPECT_NEAR(momentum, 1, 2e-3);
  EXPECT_NEAR(up_valence, 2, 1e-2);
}

TEST(Pdf, UnphysicalArgumentsGiveZeroOrNan) {
  Pdf const pdf = built_in();
  double const nan = std::nan("");
  auto const answers =
      on_device(pdf, {{21, 1.01, 10}, {21, 0.1, 0}, {21, nan, 10}, {21, 0.1, nan}, {21, -1, 10}});
  EXPECT_EQ(answers[0].xf, 0);
  EXPECT_EQ(answers[1].xf, 0);
  for (int const i : {2, 3, 4}) EXPECT_TRUE(std::isnan(answers[i].xf)) << i;
  EXPECT_TRUE(std::isnan(answers[3].alpha_s));
  for (int const id : {6, -6, 22, -21, 11}) EXPECT_EQ(pdf.view().xf(id, 0.1, 100), 0) << id;
}

TEST(Pdf, KnotSearchFindsTheIntervalOfEveryPoint) {
  Pdf const pdf = built_in();
  PdfGrid const& grid = pdf.view().grid;
  std::mt19937_64 random{1};
  std::uniform_real_distribution<> uniform;
  for (int i = 0; i < 100'000; ++i) {
    double const t = grid.locate_x(std::pow(1e-6, square(uniform(random)))).t;
    ASSERT_TRUE(t >= 0 && t <= 1) << t;
  }
  for (int i = 1; i <= grid.scale_index.last_interval; ++i) {
    double const q2 = grid.scale_knots[i].q2;
    bool const is_top_of_subgrid = grid.scale_knots[i].inverse_width == 0;
    EXPECT_EQ(grid.locate_q2(q2).interval, is_top_of_subgrid ? i + 1 : i);
    EXPECT_LT(grid.locate_q2(std::nextafter(q2, 0)).interval, i);
  }
}

TEST_F(PdfFiles, EveryMemberIsOnTheDeviceWithItsOwnCoupling) {
  set.write(folder.path());
  Pdf const pdf{"toy/1", {folder.path()}};
  EXPECT_EQ(pdf.member(), 1);
  EXPECT_EQ(pdf.lhapdf_id(), ToyPdfSet::set_index + 1);
  Device const device = test::device();
  DevicePdfSet const members{device, pdf};
  ASSERT_EQ(members.size(), 3U);
  EXPECT_TRUE(members.members_share_knots());

  std::vector<PdfPoint> knots;
  for (int member = 0; member < 3; ++member) {
    for (int const id : set.flavours) {
      for (double const x : {1e-6, 0.1, 0.55}) {
        for (double const q : {1.3, 4.5, 25.0, 14000.0}) knots.push_back({id, x, q, member});
      }
    }
  }
  auto const answers = test::evaluate(device, members.views(), knots);
  for (std::size_t i = 0; i < knots.size(); ++i) {
    auto const [id, x, q, member] = knots[i];
    double const xf = ToyPdfSet::xf(member, id, x, q);
    EXPECT_NEAR(answers[i].xf, xf, 1e-11 * xf) << id << " " << x << " " << q;
    EXPECT_NEAR(answers[i].alpha_s, ToyPdfSet::alpha_s(member, q), 1e-14);
  }

  set.scales.back().push_back(20000);
  test::write_file(set.member_path(folder.path(), 2), set.member_text(2));
  EXPECT_FALSE(DevicePdfSet(device, pdf).members_share_knots());
}

TEST_F(PdfFiles, OtherInterpolatorsAndCouplingsHaveLhapdfsValues) {
  expect_values(load_with_keys("Extrapolator: nearest\n"), lhapdf_values("nearest"));
  expect_values(load_with_keys("Interpolator: log\n"), lhapdf_values("log"));
  expect_values(load_with_keys("AlphaS_Qs: [1.3,1.3,2,3,4.5,4.5,10,100,1000]\n"
                               "AlphaS_Vals: [0.41,0.42,0.33,0.28,0.24,0.25,0.2,0.12,0.09]\n"),
                lhapdf_values("repeated_first_knot"));

  // LHAPDF rounds the beta function's coefficients to nine digits, and the fourth to seven.
  std::string const analytic =
      "AlphaS_Type: Analytic\nAlphaS_Lambda4: 0.296\nAlphaS_Lambda5: 0.213\n";
  for (int loops = 1; loops <= 4; ++loops) {
    expect_values(load_with_keys(fmt::format("{}AlphaS_Lambda3: 0.339\nAlphaS_OrderQCD: {}\n",
                                             analytic, loops)),
                  lhapdf_values(fmt::format("analytic_{}", loops)), loops < 4 ? 1e-8 : 1e-6);
  }
  expect_values(
      load_with_keys(analytic + "FlavorScheme: fixed\nNumFlavors: 4\nAlphaS_OrderQCD: 2\n"),
      lhapdf_values("analytic_fixed"), 1e-8);

  set.scales = {{1.3, 1.5}, {1.5, 2, 4.5}, {4.5, 5}, {5, 10, 100, 1000}, {1000, 2000}};
  expect_values(load_with_keys("ForcePositive: 0\n"), lhapdf_values("two_knot_subgrids"));
}

TEST_F(PdfFiles, AMembersKeysOverrideTheSets) {
  // The cubic swings below zero just under the threshold, unless a subgrid ends there.
  set.scales = {{1.3, 2, 3, 4.5, 7, 1000}};
  auto const bottom = [](Pdf const& pdf) { return pdf.view().xf(5, 0.01, 16); };
  EXPECT_EQ(bottom(load_with_keys()), 0);
  EXPECT_LT(bottom(load_with_keys("ForcePositive: 0\n")), 0);
  EXPECT_EQ(bottom(load_with_keys("ForcePositive: 2\n")), 1e-10);
  EXPECT_EQ(load_with_keys("MBottom: 4.9\n").quark_threshold(5), 4.9);
  EXPECT_EQ(load_with_keys("ThresholdBottom: 9\n").quark_threshold(5), 9);

  set.flavours = {22, 21, 1, 2, -1, -2};
  EXPECT_EQ(bottom(load_with_keys("ForcePositive: 2\n")), 0);
}

TEST_F(PdfFiles, SpellingsOfOneSetGiveTheSameNumbers) {
  std::uint64_t const clean = load_with_keys().content_hash();
  auto const windows = [](std::string const& text) {
    return "\xEF\xBB\xBF" + replaced(text, "\n", " \r\n\r\n");
  };
  EXPECT_EQ(load(windows(set.info_text()), windows(set.member_text(0))).content_hash(), clean);
  EXPECT_EQ(load_edited("---\n", "# a comment\n---\n").content_hash(), clean);
  EXPECT_EQ(load_edited("e-0", "D-0").content_hash(), clean);
  EXPECT_EQ(load_edited("\n ", "\n\t+").content_hash(), clean);
  EXPECT_EQ(load_edited(" 21 ", " 0 ").content_hash(), clean);
  EXPECT_EQ(
      load("---\n" + set.info_text(), std::string{trimmed(set.member_text(0))}).content_hash(),
      clean);
  for (auto const& order : {std::vector{21, 5, 4, 3, 2, 1, -1, -2, -3, -4, -5},
                            std::vector{-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 21, 22}}) {
    set.flavours = order;
    EXPECT_EQ(load_with_keys().content_hash(), clean);
  }
}

TEST_F(PdfFiles, TheHashNoticesAnyChangeThatMatters) {
  std::uint64_t const clean = load_with_keys().content_hash();
  std::string text = set.member_text(0);
  text[text.find("e-01", text.size() / 2) - 1] ^= 1;
  EXPECT_NE(load(set.info_text(), text).content_hash(), clean);
  for (char const* key : {"ForcePositive: 0\n", "MBottom: 4.6\n", "Extrapolator: nearest\n",
                          "Interpolator: log\n", "AlphaS_Qs: [1, 9]\nAlphaS_Vals: [0.3, 0.1]\n"}) {
    EXPECT_NE(load_with_keys(key).content_hash(), clean) << key;
  }
  EXPECT_EQ(load_with_keys("SetDesc: another\n").content_hash(), clean);
}

TEST_F(PdfFiles, ADecimalCommaLocaleChangesNothing) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  std::uint64_t const clean = load_with_keys().content_hash();
  std::locale const before = std::locale::global({std::locale::classic(), new DecimalComma});
  // The C library's locale too, where the system has this one.
  std::setlocale(LC_ALL, "de_DE.UTF-8");
  EXPECT_EQ(Pdf("toy", {folder.path()}).content_hash(), clean);
  std::locale::global(before);
}

TEST_F(PdfFiles, PublishedInfoFilesAreRead) {
  auto const samples = test::shared_path("samples");
  if (!samples) GTEST_SKIP() << "the sample files are absent";
  struct Published {
    std::string name;
    int members, id;
    double bottom_mass, alpha_s;
  };
  for (auto const& [name, members, id, bottom_mass, alpha_s] :
       {Published{"CT14lo", 1, 13200, 4.75, 0.118},
        Published{"NNPDF40_nnlo_as_01180", 101, 331100, 4.92, 0.1180024},
        Published{"myMSTW2008nlo90cl", 2, 21150, 4.75, 0.120179}}) {
    set.name = name;
    Pdf const pdf =
        load(test::read_file(fmt::format("{}/{}.info", *samples, name)), set.member_text(0));
    EXPECT_EQ(pdf.member_count(), members);
    EXPECT_EQ(pdf.lhapdf_id(), id);
    EXPECT_EQ(pdf.quark_mass(5), bottom_mass);
    EXPECT_NEAR(pdf.view().alpha_s(square(91.1876)), alpha_s, 1e-5) << name;
  }
}

TEST_F(PdfFiles, TheSearchPathIsFollowedInOrder) {
  set.write(folder / "first");
  set.write(folder / "second");
  std::string const path = fmt::format("{0}/missing::{0}/first:{0}/second:", folder.path());
  test::ScopedVariable const search_path{"LHAPDF_DATA_PATH", path};
  EXPECT_EQ(Pdf{"toy"}.source(), folder / "first/toy");
  EXPECT_EQ(Pdf{"TOY/2"}.name(), "toy");
  EXPECT_EQ(Pdf{"cteq6l1"}.source(), "built in");
  EXPECT_INPUT_ERROR(Pdf{"absent"},
                     fmt::format("{0}/missing, {0}/first, {0}/second", folder.path()));

  set.name = "Toy";
  set.write(folder / "second");
  EXPECT_EQ(Pdf{"Toy"}.source(), folder / "second/Toy");
  EXPECT_INPUT_ERROR(Pdf{"TOY"}, "could be");
  set.name = "cteq6l1";
  set.write(folder / "second");
  EXPECT_EQ(Pdf{"cteq6l1"}.source(), folder / "second/cteq6l1");
}

TEST_F(PdfFiles, BadRequestsAreRefused) {
  load_with_keys();
  for (char const* request : {"", "toy/", "toy/one", "toy/1/2", "/toy", "toy/99999999999"}) {
    EXPECT_INPUT_ERROR(Pdf(request, {folder.path()}), "\"name/member\" is wanted");
  }
  EXPECT_INPUT_ERROR(Pdf("toy/3", {folder.path()}), "its members are 0 to 2");
  EXPECT_INPUT_ERROR(Pdf("cteq6l1/-1", {}), "has no member -1");
  EXPECT_INPUT_ERROR(Pdf("toy/1", {folder.path()}), "toy_0001.dat");
  EXPECT_INPUT_ERROR(Pdf("CT18NLO", {}), "LHAPDF_DATA_PATH names no folder");
}

TEST_F(PdfFiles, UnsupportedOrWrongKeysAreRefusedByName) {
  EXPECT_INPUT_ERROR(load_with_keys("AlphaS_Type: ode\n"), "AlphaS_Type is 'ode'");
  EXPECT_INPUT_ERROR(load_with_keys("AlphaS_Type: analytic\n"), "AlphaS_Lambda5 is missing");
  EXPECT_INPUT_ERROR(load_with_keys("Interpolator: cubic\n"), "Interpolator is 'cubic'");
  EXPECT_INPUT_ERROR(load_with_keys("Extrapolator: error\n"), "Extrapolator is 'error'");
  EXPECT_INPUT_ERROR(load_edited("lhagrid1", "lhagrid2"), "Format is 'lhagrid2'");
  EXPECT_INPUT_ERROR(load_with_keys("ForcePositive: 3\n"), "ForcePositive is '3'");
  EXPECT_INPUT_ERROR(load_with_keys("MCharm: 1,3\n"), "MCharm is '1,3'");
  EXPECT_INPUT_ERROR(load_with_keys("AlphaS_Vals: [0.1]\n"), "each of the 14 AlphaS_Qs");
  EXPECT_INPUT_ERROR(load_with_keys("AlphaS_Qs: []\nAlphaS_Vals: []\n"), "AlphaS_Qs");
  EXPECT_INPUT_ERROR(load_with_keys("Flavors: [1, 2\n"), "not valid YAML");
  EXPECT_INPUT_ERROR(load(set.info_text() + "NumMembers: 1e9\n", ""), "NumMembers is '1e9'");
}

TEST_F(PdfFiles, DamagedGridsAreRefusedWithTheLine) {
  EXPECT_INPUT_ERROR(load_edited("e-01", "e-0x"), "toy_0000.dat, line 8: found");
  EXPECT_INPUT_ERROR(load_edited("0.000000000000e+00", "nan"), "found 'nan'");
  EXPECT_INPUT_ERROR(load_edited("0.000000000000e+00", ""), "values for 11 flavours");
  EXPECT_INPUT_ERROR(load_edited(" 0.15 ", " 0.25 "), "x knots");
  EXPECT_INPUT_ERROR(load_edited("4.5 7 ", "4.4 7 "), "Q knots");
  EXPECT_INPUT_ERROR(load_edited("1.3 1.8 ", "1.3 "), "'---' is wanted after 156 rows");
  EXPECT_INPUT_ERROR(load_edited("1.3 1.8 ", "1.3 1.5 1.8 "), "ends before its 234 rows");
  EXPECT_INPUT_ERROR(load_edited(" 21 1 ", " 21 21 "), "the columns are for flavours");
  EXPECT_INPUT_ERROR(load(set.info_text(), "\xFF\xFEP"), "UTF-16");

  std::string knots;
  for (int i = 1; i <= 1500; ++i) knots += fmt::format("{}e-4 ", i);
  EXPECT_INPUT_ERROR(load(set.info_text(), fmt::format("---\n{0}\n{0}\n", knots)),
                     "the limits are");
}

TEST_F(PdfFiles, AFileCutAnywhereIsRefused) {
  std::string const info = set.info_text();
  std::string const text = set.member_text(0);
  for (std::size_t length = 0; length + 1 < text.size(); length += length < 1500 ? 37 : 1009) {
    EXPECT_THROW(load(info, text.substr(0, length)), InputError) << length;
  }
  EXPECT_INPUT_ERROR(load(info, text.substr(0, text.size() - 4)), "cut short");
  std::size_t const first_subgrid_end = text.find("---\n", text.find("---\n") + 1) + 4;
  EXPECT_INPUT_ERROR(load(info, text.substr(0, first_subgrid_end)), "ends at Q = 4.5");
  for (std::size_t length = 0; length + 1 < info.size(); length += 23) {
    EXPECT_THROW(load(info.substr(0, length), text), InputError) << length;
  }
}

TEST_F(PdfFiles, RandomDamageIsRefusedOrLeavesAUsableSet) {
  set.flavours = {21, 2};
  set.scales = {{1.3, 2, 4.5}, {4.5, 100, 1000}};
  std::string const texts[2] = {set.info_text(), set.member_text(0)};
  std::mt19937_64 random{2};
  std::string_view const typos = "0123456789 .-e:[],#\n\xFF";
  int refused = 0;
  for (int i = 0; i < 600; ++i) {
    std::string damaged[2] = {texts[0], texts[1]};
    std::string& text = damaged[i % 2];
    text[random() % std::min<std::size_t>(text.size(), 1000)] = typos[random() % typos.size()];
    try {
      Pdf const pdf = load(damaged[0], damaged[1]);
      for (double const q2 : {1.0, 10.0, 1e4, 1e8}) {
        EXPECT_FALSE(std::isnan(pdf.view().xf(21, 0.01, q2) + pdf.view().alpha_s(q2))) << i;
      }
    } catch (InputError const&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);

  std::string aliases = "Long: &a " + std::string(1000, 'x') + "\nMany: [*a";
  for (int i = 0; i < 100; ++i) aliases += ", *a";
  EXPECT_INPUT_ERROR(load_with_keys(aliases + "]\n"), "aliases repeat too much");
}

TEST(TextInput, NumbersAreReadAsCAndFortranPrintThem) {
  for (char const* fifty : {"0.5E+02", "+5.0e+01", ".5D+02", "50.", "5d1"}) {
    EXPECT_EQ(parse_real(fifty), 50) << fifty;
  }
  EXPECT_EQ(parse_real("-.5E+02"), -50);
  EXPECT_EQ(parse_real("0.5-100"), 5e-101);
  for (char const* word : {"", "+", "+-1", "*****", "1,5", "1e", "1D", "1-2", "1e5-100", "inf",
                           "nan", "0x10", "1e999", "1.2.3"}) {
    EXPECT_FALSE(parse_real(word)) << word;
  }
}

}  // namespace
}  // namespace wellspring::physics
