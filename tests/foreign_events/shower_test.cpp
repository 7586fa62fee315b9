#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "foreign_events/lhe_text.hpp"
#include "support/environment.hpp"
#include "support/events.hpp"
#include "support/pdf_set.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::run {
namespace {

using test::EventText;
using test::FileText;
using test::replaced;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

physics::HostEvents events_in(std::string const& path) {
  return physics::open_event_file(path)->read(SIZE_MAX);
}

class ForeignEvents : public testing::Test {
 protected:
  Summary shower(std::vector<std::string> const& changes = {}, Outputs outputs = {}) {
    outputs.on_batch = [this](physics::EventBatch const& batch) { showered = batch.to_host(); };
    return run_shower(input, changes, outputs, {.device = test::device(), .force = force});
  }

  bool force = false;
  test::TemporaryFolder folder;
  test::ScopedVariable search_path{"LHAPDF_DATA_PATH", folder.path()};
  std::string input = folder / "input";
  physics::HostEvents showered;
};

/// From samples/SOURCES.md, which has six digits of each cross section and five of Sherpa's.
struct Sample {
  char const* name;
  std::size_t events, particles;
  double sum_of_weights, cross_section;
  std::size_t weights = 1;
  /// The matching that must be warned of, or refused.
  char const* matching = nullptr;
  int negative_weights = 0;
};

std::ostream& operator<<(std::ostream& stream, Sample const& sample) {
  return stream << sample.name;
}

Sample const samples[] = {{"sherpa3_ee_2j3j.lhe", 50, 216, 33782.6981, 33782.6981 / 165, 1, "CKKW"},
                          {"whizard3_ee_ww.lhe", 10, 40, 10, 7.19887},
                          {"mg4_pp_wplus_2j.lhe", 50, 350, 71.82, 143.64},
                          {"mg5_pp_w_2j.lhe", 50, 350, 45.864, 908.476},
                          {"powheg1_pp_w_1j.lhe", 50, 350, 50, 7018.66, 1, "POWHEG"},
                          {"powheg2_pp_wminus.lhe", 50, 300, 250593, 5011.86, 2, "POWHEG"},
                          {"powheg2_ppbar_z_1j.lhe", 50, 350, 7099.85, 141.997, 1, "POWHEG"},
                          {"mg5amc_pp_z_012j_mlm.lhe", 50, 267, 18.7565, 3750.84, 1, "MLM"},
                          {"mg5amc_pp_z_01j_fxfx.lhe", 50, 276, 129466.332, 2589.33, 1, "FxFx", 13},
                          {"mg5amc3_pp_jj_weights.lhe", 20, 80, 1.39934134e10, 6.99671e8, 146},
                          {"pythia8_pp_diboson.lhe", 50, 400, 50, 48.7678},
                          {"lheh5v2_pp_ee.hdf5", 50, 200, 83826.4162, 83826.4162 / 51}};

class SampleFiles : public ForeignEvents, public testing::WithParamInterface<Sample> {};
INSTANTIATE_TEST_SUITE_P(Shared, SampleFiles, testing::ValuesIn(samples));

TEST_P(SampleFiles, AreShoweredWithTheirFiguresHoweverTheyAreSaved) {
  Sample const& sample = GetParam();
  auto const path = test::shared_path(std::string{"samples/"} + sample.name);
  if (!path) GTEST_SKIP() << "the sample is absent";
  std::string const text = test::read_file(*path);
  test::write_file(input, text);
  auto const hard = events_in(input);
  EXPECT_EQ(hard.pool.size(), sample.particles);

  if (sample.matching != nullptr && std::string_view{sample.matching} != "POWHEG") {
    EXPECT_INPUT_ERROR(shower(), sample.matching);
    force = true;
  }
  auto const summary = shower({}, {.events = folder / "out.lhe"});
  EXPECT_EQ(summary.sample->events, sample.events);
  EXPECT_EQ(summary.sample->failed_events, 0);
  EXPECT_NEAR(*summary.sample->sum_of_weights / sample.sum_of_weights, 1, 1e-8);
  EXPECT_NEAR(summary.cross_section->value / sample.cross_section, 1, 5e-6);
  EXPECT_EQ(summary.sample->weight_names.size(), sample.weights);
  auto const warns_of = [&](char const* words) {
    return testing::Value(summary.warnings, Contains(HasSubstr(words)));
  };
  EXPECT_TRUE(sample.matching ? warns_of(sample.matching) : !warns_of("were made for"));
  EXPECT_FALSE(warns_of("the weights decide"));
  EXPECT_EQ(warns_of("placeholder"), std::string_view{sample.name}.starts_with("sherpa"));
  bool const has_partons = !std::string_view{sample.name}.starts_with("whizard");
  EXPECT_EQ(summary.sample->emissions > 0, has_partons);

  auto const written = events_in(folder / "out.lhe");
  ASSERT_EQ(written.size(), sample.events);
  ASSERT_EQ(written.weight_count, sample.weights);
  double sum = 0;
  int negative = 0;
  for (std::size_t i = 0; i < written.size(); ++i) {
    sum += written.view().weights(i)[0];
    negative += written.view().weights(i)[0] < 0 ? 1 : 0;
    auto const lines = showered.view().particles(i);
    EXPECT_EQ(check_event(lines), physics::EventFault::none) << i;
    for (std::size_t line = 0; line < hard.headers[i].particle_count; ++line) {
      if (lines[line].status != physics::Status::resonance) continue;
      EXPECT_NEAR(lines[line].mass / mass(hard.view().particles(i)[line].momentum), 1, 1e-8);
    }
  }
  EXPECT_NEAR(sum / written.size() / sample.cross_section, 1, 5e-6);
  EXPECT_EQ(negative, sample.negative_weights);

  auto const expect_the_same = [&](char const* change) {
    auto const reader = physics::open_event_file(input);
    auto const events = reader->read(SIZE_MAX);
    EXPECT_EQ(test::difference(events, hard), "") << change;
    EXPECT_EQ(events.headers.back().salt, hard.headers.back().salt) << change;
    EXPECT_EQ(reader->sample().cross_section, summary.cross_section->value) << change;
  };
  test::write_gzipped(input, text);
  expect_the_same("gzip");
  if (!path->ends_with(".lhe")) return;
  test::write_file(input, replaced(text, "\n", "\r\n"));
  expect_the_same("CRLF");
  test::write_file(input, "\xEF\xBB\xBF" + text);
  expect_the_same("a byte-order mark");
  test::write_file(input, "\n" + replaced(text, "\n", "\n \n"));
  expect_the_same("blank lines");
}

TEST_F(ForeignEvents, TakeTheFilesPdfOrSayWhichOther) {
  test::ToyPdfSet{}.write(folder.path());
  std::string const event = EventText{}.text();
  test::write_file(input,
                   FileText{.events = event, .pdf_id = test::ToyPdfSet::set_index + 2}.text());
  auto const own = shower();
  EXPECT_THAT(own.card, HasSubstr("pdf = \"toy/2\""));
  EXPECT_THAT(own.warnings, IsEmpty());
  EXPECT_THAT(shower({"beams.pdf=cteq6l1"}).warnings,
              ElementsAre(HasSubstr("(toy/2); the shower takes cteq6l1")));

  test::write_file(folder / "pdfsets.index", "10800 CT10 4\n");
  test::write_file(input,
                   FileText{.events = event, .header = "lhans1 10800\n", .pdf_id = -1}.text());
  EXPECT_THAT(shower().warnings, ElementsAre(HasSubstr("10800 (CT10), which is not on")));
  EXPECT_INPUT_ERROR(shower({"cuts.jet_pt=5"}), "cuts.jet_pt cannot be set");
}

TEST_F(ForeignEvents, ThatAreDamagedStayInTheOutputsAndInTheCrossSection) {
  std::string const bad = EventText{"4", 1, replaced(test::drell_yan, "27", "x")}.text();
  test::write_file(input, FileText{EventText{"2"}.text() + bad + EventText{"6"}.text()}.text());
  EXPECT_EQ(shower({"shower.enabled=false"}).sample->failed_events, 1);
  for (char const* name : {"out.h5", "out.lhe"}) {
    auto const summary = shower({}, {.events = folder / name, .yoda = folder / "out.yoda"});
    EXPECT_EQ(summary.sample->failed_events, 1);
    EXPECT_THAT(summary.warnings, Contains(HasSubstr("event 1 (line 16) is damaged")));
    EXPECT_EQ(analysis::read_yoda(folder / "out.yoda").cross_section_pb, 4);
    auto const reader = physics::open_event_file(folder / name);
    auto const events = reader->read(3);
    EXPECT_THAT(events.weights, ElementsAre(2, 4, 6));
    EXPECT_TRUE(events.headers.at(1).failed);
    EXPECT_THAT(reader->event_warnings(), IsEmpty());
  }
}

TEST_F(ForeignEvents, ShowerAlikeAfterAConversion) {
  std::string const event = EventText{.after = "<wgt id='a&lt;b'>3</wgt>"}.text();
  test::write_file(input, FileText{.events = event + event, .header = "1 = ickkw\n"}.text());
  shower({"shower.enabled=false"}, {.events = folder / "hard.h5"});
  shower({"shower.enabled=false"}, {.events = folder / "hard.lhe.gz"});
  force = true;
  shower();
  auto const direct = showered;
  for (char const* name : {"hard.h5", "hard.lhe.gz"}) {
    input = folder / name;
    auto const summary = shower();
    EXPECT_THAT(summary.warnings, ElementsAre(HasSubstr("MLM")));
    EXPECT_THAT(summary.sample->weight_names, ElementsAre("NOMINAL", "a<b"));
    EXPECT_EQ(test::difference(showered, direct), "");
  }
}

TEST_F(ForeignEvents, GetTheShowersWeightsAfterTheirOwnInEveryOutput) {
  std::string text;
  for (int i = 0; i < 20; ++i) text += EventText{.after = "<wgt id='up'>3</wgt>"}.text();
  test::write_file(input, FileText{text}.text());
  for (char const* name : {"out.h5", "out.lhe"}) {
    auto const summary = shower({"shower.scale_variations=2", "shower.alpha_s_mz_variations=0.12"},
                                {.events = folder / name, .yoda = folder / "out.yoda"});
    EXPECT_THAT(summary.sample->weight_names,
                ElementsAre("NOMINAL", "up", "PS:MUR=2", "PS:ASMZ=0.12"));
    auto const reader = physics::open_event_file(folder / name);
    EXPECT_THAT(reader->sample().variation_names, ElementsAre("up", "PS:MUR=2", "PS:ASMZ=0.12"));
    EXPECT_EQ(reader->read(20).weights, showered.weights);
  }
  double sum = 0;
  for (std::size_t i = 0; i < 20; ++i) {
    EXPECT_EQ(showered.view().weights(i)[1], 3);
    sum += showered.view().weights(i)[2];
  }
  EXPECT_NE(sum, 20);
  auto const histograms = analysis::read_yoda(folder / "out.yoda").histograms;
  double first_bin = 0;
  for (std::size_t i = 0; i < 20; ++i) {
    if (pt(showered.view().particles(i)[2].momentum) < 1) first_bin += showered.weights[4 * i + 2];
  }
  EXPECT_NEAR(analysis::find_histogram(histograms, "zpt[PS:MUR=2]").cell(1).sum_w, first_bin / sum,
              1e-12);
}

TEST_F(ForeignEvents, FromLeptonsHaveTheirTopsShoweredAndMayTakeThePdfsCoupling) {
  EventText const tops{.lines =
                           "11 -1 0 0 0 0 0 0 865 865 0 0 9\n-11 -1 0 0 0 0 0 0 -865 865 0 0 9\n"
                           "6 1 1 2 0 0 847.523451 0 0 865 173 0 9\n"
                           "-6 1 1 2 0 0 -847.523451 0 0 865 173 0 9\n",
                       .scale = "1730"};
  test::write_file(input, replaced(FileText{tops.text() + tops.text() + tops.text()}.text(),
                                   "2212 2212 6500 6500", "11 -11 865 865"));
  auto const summary = shower({"shower.alpha_s_from_pdf=true", "shower.cutoff=2"});
  EXPECT_EQ(summary.sample->failed_events, 0);
  EXPECT_GT(summary.sample->emissions, 0);
  EXPECT_NEAR(mass(showered.view().particles(0)[2].momentum), 173, 1e-6);
}

TEST_F(ForeignEvents, InHdf5AreWeightedByTrialsAndMayBeDamaged) {
  std::vector<double> const quark{1, -1, 0, 0, 0, 0, 0, 0, 45, 45, 0, 0, 9};
  std::vector<double> const antiquark{-1, -1, 0, 0, 0, 0, 0, 0, -45, 45, 0, 0, 9};
  std::vector<double> particles;
  for (double const energy : {90.0, static_cast<double>(NAN), 90.0}) {
    particles.insert(particles.end(), quark.begin(), quark.end());
    particles.insert(particles.end(), antiquark.begin(), antiquark.end());
    particles.insert(particles.end(), {23, 1, 1, 2, 0, 0, 0, 0, 0, energy, 90, 0, 9});
  }
  std::vector<double> events;
  for (double const i : {0, 1, 2}) {
    events.insert(events.end(), {1, 3, 3 * i, 1 + i, 90, 90, 90, -1, 0.1, 10 * (1 + i)});
  }
  auto file = Hdf5File::create(input, input);
  file.write<int>("/version", {2, 0, 0});
  file.write<double>("/init", {2212, 2212, 6500, 6500, 0, 0, 10042, 10042, 1, 1});
  file.write<double>("/procInfo", {1, 3, -1, 10.5, 0.1, 0}, {1, 6});
  file.write("/events", events, {3, 10});
  file.write_labels("/events", "properties", std::vector<std::string>(10, "column"));
  file.write("/particles", particles, {9, 13});
  file.close();

  auto const summary = shower();
  EXPECT_EQ(summary.cross_section->value, 10);
  EXPECT_EQ(summary.sample->failed_events, 1);
  EXPECT_THAT(summary.warnings, Contains(HasSubstr("event 1 (row 1 of /events) is damaged")));
  EXPECT_THAT(showered.weights, ElementsAre(10, 20, 30));
}

TEST_F(ForeignEvents, InHdf5MayHaveRowsWithoutAnEvent) {
  std::vector<double> const event{1,  -1, 0, 0, 0, 0, 0, 0, 45,  45, 0,  0, 9,
                                  -1, -1, 0, 0, 0, 0, 0, 0, -45, 45, 0,  0, 9,
                                  23, 1,  1, 2, 0, 0, 0, 0, 0,   90, 90, 0, 9};
  std::vector<double> particles = event;
  particles.resize(2 * event.size());
  particles.insert(particles.end(), event.begin(), event.end());
  particles.resize(5 * event.size());
  // Sherpa's rows of weight 0 count their trials, with a count of particles or none. The last row
  // was never filled.
  std::vector<double> const events{1, 3, 0, 1, 90, 90, 90, 0, 0, 30,  //
                                   1, 3, 3, 4, 90, 90, 90, 0, 0, 0,   //
                                   1, 3, 6, 2, 90, 90, 90, 0, 0, 70,  //
                                   1, 0, 9, 3, 0,  0,  0,  0, 0, 0,   //
                                   0, 0, 0, 0, 0,  0,  0,  0, 0, 0};
  auto file = Hdf5File::create(input, input);
  file.write<int>("/version", {2, 0, 0});
  file.write<double>("/init", {2212, 2212, 6500, 6500, 0, 0, 10042, 10042, 1, 1});
  file.write<double>("/procInfo", {1, 3, -1, 10, 0.1, 0}, {1, 6});
  file.write("/events", events, {5, 10});
  file.write_labels("/events", "properties", std::vector<std::string>(10, "column"));
  file.write("/particles", particles, {15, 13});
  file.close();

  auto const summary = shower();
  EXPECT_EQ(summary.cross_section->value, 10);
  EXPECT_EQ(summary.sample->trials, 10);
  EXPECT_EQ(summary.sample->failed_events, 0);
  EXPECT_THAT(showered.weights, ElementsAre(30, 70));
}

TEST_F(ForeignEvents, WithoutABosonFillTheJetHistograms) {
  EventText const dijet{
      .lines =
          "21 -1 0 0 501 502 0 0 45 45 0 0 9\n21 -1 0 0 502 503 0 0 -45 45 0 0 9\n"
          "21 1 1 2 501 504 27 0 36 45 0 0 9\n21 1 1 2 504 503 -27 0 -36 45 0 0 9\n"};
  test::write_file(input, FileText{dijet.text()}.text());
  shower({"shower.enabled=false"}, {.yoda = folder / "out.yoda"});
  auto const histograms = analysis::read_yoda(folder / "out.yoda").histograms;
  EXPECT_EQ(analysis::find_histogram(histograms, "j2pt").cell(1 + 27).sum_w, 1);
  for (char const* name : {"zmass", "zpt", "zphi", "zrap", "dRzj1"}) {
    EXPECT_EQ(analysis::find_histogram(histograms, name).cell(0).sum_w, 1) << name;
  }
}

}  // namespace
}  // namespace wellspring::run
