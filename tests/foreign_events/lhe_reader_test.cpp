#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "foreign_events/lhe_text.hpp"
#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {
namespace {

using test::drell_yan;
using test::EventText;
using test::FileText;
using test::replaced;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string const plain = EventText{}.text();

std::string weighted(char const* weight, int process = 1, char const* attributes = "") {
  return EventText{.weight = weight, .process = process, .attributes = attributes}.text();
}

class LheFiles : public testing::Test {
 protected:
  HostEvents read(std::string const& text) {
    test::write_file(path, text);
    reader = open_event_file(path);
    return reader->read(SIZE_MAX);
  }
  HostEvents read(FileText const& file) { return read(file.text()); }
  HostEvents read_lines(std::string const& lines) {
    return read(FileText{EventText{.lines = lines}.text()});
  }
  double cross_section() const { return reader->sample().cross_section; }

  test::TemporaryFolder folder;
  std::string path = folder / "events";
  std::unique_ptr<EventReader> reader;
};

TEST_F(LheFiles, GiveWhatTheyHold) {
  auto const events = read(FileText{
      EventText{.attributes = " mur2='400'", .after = "<scales muf=\"30\"/>\n"}.text() + plain});
  EXPECT_EQ(reader->sample().events, 2);
  EXPECT_EQ(reader->sample().beams.energy[1], 6500);
  EXPECT_EQ(reader->sample().pdf_id, 10042);
  EXPECT_EQ(events.headers.at(1).number, 1);
  EXPECT_EQ(events.headers[0].scale, 90);
  EXPECT_EQ(events.headers[0].factorisation_scale, 30);
  EXPECT_EQ(events.headers[0].renormalisation_scale, 20);
  EXPECT_EQ(events.headers[0].alpha_qcd, 0.118);
  EXPECT_EQ(events.pool.at(3).momentum.z, 36);
  EXPECT_EQ(check_event(events.view().particles(1)), EventFault::none);
  EXPECT_THAT(reader->file_warnings(), IsEmpty());
  EXPECT_THAT(reader->event_warnings(), IsEmpty());
}

TEST_F(LheFiles, StartTheShowerAtMups) {
  auto const events = read(FileText{EventText{.after = "<scales mups='25' mur='7'/>\n"}.text()});
  EXPECT_EQ(events.headers.at(0).scale, 25);
  EXPECT_EQ(events.headers[0].factorisation_scale, 90);
  EXPECT_EQ(events.headers[0].renormalisation_scale, 7);
}

TEST_F(LheFiles, MayHaveCommentsAndOtherTextAnywhere) {
  std::string const text = FileText{plain + plain}.text();
  auto const expected = read(text);
  for (std::string const& variant :
       {replaced(text, "\n23 2", "\n# 1 2 <event>\n<!-- </event>\n 5 -->\n23 2"),
        replaced(text, "</event>\n", "#pdf 1 2 3</event>"), replaced(text, "\n", "\r"),
        replaced(text, " ", "\t"), replaced(text, "<event>\n", "<event\n>"),
        replaced(text, "<header>", "<header>a < b & c <= 'd <!-- <init> --><![CDATA[<init>]]>"),
        "<?xml version='1.0'?>\n" + text + "#Random number generator exit values: 1 2\nbye"}) {
    EXPECT_EQ(test::difference(read(variant), expected), "") << variant;
    EXPECT_THAT(reader->file_warnings(), IsEmpty());
  }
}

TEST_F(LheFiles, AreStreamedAcrossTheirBuffer) {
  std::string events;
  for (int i = 0; i < 20000; ++i) events += weighted(std::to_string(i).c_str());
  test::write_gzipped(path, FileText{events}.text());
  reader = open_event_file(path);
  int right = 0;
  for (auto batch = reader->read(777); batch.size() > 0; batch = reader->read(777)) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      right += !batch.headers[i].failed && batch.weights[i] == right ? 1 : 0;
    }
  }
  EXPECT_EQ(right, 20000);
}

TEST_F(LheFiles, MaySpellNumbersAsFortranDoes) {
  std::string text;
  for (char const* weight : {"0.5E+02", "+5.0e+01", ".5D+02", "-.5E+02", "0.5-100", "*****"}) {
    text += weighted(weight);
  }
  EXPECT_THAT(read(FileText{text}).weights, ElementsAre(50, 50, 50, -50, 5e-101, 0));
  EXPECT_THAT(reader->event_warnings(),
              ElementsAre(testing::AllOf(HasSubstr("event 5"), HasSubstr("'*****'"))));
  EXPECT_EQ(cross_section(), 20);
}

TEST_F(LheFiles, OfEveryStrategyGiveWeightsInPb) {
  std::string const two = "6 0.1 1 1\n3 0.1 1 7\n";
  std::string const mixed = weighted("4") + weighted("8") + weighted("3", 7);
  EXPECT_THAT(read(FileText{mixed, 1, two}).weights, ElementsAre(6, 12, 9));
  EXPECT_EQ(cross_section(), 9);
  EXPECT_THAT(read(FileText{mixed, 1, "4 0.1 1 1\n1 0.1 1 7\n"}).weights, ElementsAre(4, 8, 3));
  EXPECT_THAT(read(FileText{weighted("1") + weighted("2") + weighted("5", 7), 2, two}).weights,
              ElementsAre(6, 12, 9));
  EXPECT_EQ(cross_section(), 9);
  auto const signs = read(FileText{plain + weighted("-1") + weighted("1", 7), -3, two});
  EXPECT_THAT(signs.weights, ElementsAre(27, -27, 27));
  EXPECT_EQ(signs.headers.at(2).process, 2);
  EXPECT_EQ(reader->sum_of_weights(), 1);
  EXPECT_EQ(cross_section(), 9);
  EXPECT_THAT(read(FileText{mixed, 4, two}).weights, ElementsAre(4, 8, 3));
  EXPECT_EQ(cross_section(), 5);

  read(FileText{weighted("30", 1, " trials='2'") + weighted("30", 1, " ntries=\"4\""), 3,
                "1 1 1 1\n"});
  EXPECT_EQ(cross_section(), 10);
  EXPECT_THAT(reader->sample().acceptance, DoubleEq(1.0 / 3));
  read(FileText{plain, 3, "-1 -1 1 1\n"});
  EXPECT_THAT(reader->file_warnings(), ElementsAre(HasSubstr("gives no cross section")));
  EXPECT_INPUT_ERROR(read(FileText{plain + weighted("-1"), -3}), "cannot be scaled");
  EXPECT_INPUT_ERROR(read(FileText{plain, 0}), "strategy is 0");
}

TEST_F(LheFiles, WhoseHeaderDisagreesAreReportedAndTheWeightsDecide) {
  read(FileText{weighted("87.4") + weighted("87.4"), -4, "12.6 0.1 1 1\n"});
  EXPECT_EQ(cross_section(), 87.4);
  EXPECT_EQ(reader->sample().processes.at(0).cross_section, 87.4);
  EXPECT_THAT(reader->file_warnings(),
              ElementsAre(HasSubstr("says 12.6 pb, but its weights give 87.4 pb")));

  // One negative weight in 200 would explain this much.
  read(FileText{weighted("101") + weighted("101"), -4, "100 0.1 1 1\n"});
  EXPECT_EQ(cross_section(), 101);
  EXPECT_EQ(reader->sample().error, 1);
  EXPECT_THAT(reader->file_warnings(), IsEmpty());
}

TEST_F(LheFiles, KeepNamedWeightsOfEveryStyle) {
  auto const with = [](char const* after) { return EventText{.after = after}.text(); };
  auto const events =
      read(FileText{with("<rwgt><wgt id='a &lt; b'>2</wgt><wgt id=\"7\"> 3 </wgt></rwgt>") +
                        with("<rwgt>\n<wgt id=7>5</wgt>\n<wgt id='a &lt; b'>\n4\n</wgt>"),
                    3, "10 1 1 1\n"});
  EXPECT_THAT(reader->sample().variation_names, ElementsAre("a < b", "7"));
  EXPECT_THAT(events.weights, ElementsAre(10, 20, 30, 10, 40, 50));

  EXPECT_THAT(
      read(FileText{.events = with("<weights>2\n3</weights><weight name='w'>4</weight>"
                                   "<weight name='sqme_prc'>9</weight>\n#rwgt 1 9 15.7 1 14 0\n"
                                   "#new weight,renfact,facfact,pdf1,pdf2 5 2.00 0.5 11 11 lha\n"),
                    .header = "<initrwgt><weight id='up'>text</weight></initrwgt>"})
          .weights,
      ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(reader->sample().variation_names,
              ElementsAre("up", "weight_2", "w", "MUR2_MUF0.5_PDF11"));
}

TEST_F(LheFiles, WithOneBadEventKeepTheOthersNumbersAndWeights) {
  auto const event = [](char const* weight) {
    return EventText{.weight = weight, .after = "<wgt id='a'>7</wgt>\n"}.text();
  };
  struct Damage {
    char const *from, *to, *reason;
  };
  for (auto const [from, to, reason] :
       {Damage{" 27 0 36", " 27 NaN 36", "particle 4, PUP is 'NaN'"},
        {" 27 0 36", " 27 36", "SPINUP is missing"},
        {"\n5 1", "\n6 1", "fewer particles"},
        {"\n5 1", "\n4 1", "more particles"},
        {"\n5 1", "\n5 3", "not in <init>"},
        {"11 1 3 3", "11 1 9 3", "MOTHUP is 9"},
        {"23 2 1 2", "23 2 3 3", "its own ancestor"},
        {"-2 -1", "-2 1", "two incoming"},
        {"id='a'>7", "id='a'>x", "weight 'a'"},
        {"</event>", "", "no </event>"}}) {
    auto const events = read(FileText{event("1") + replaced(event("2"), from, to) + event("3"), 4,
                                      "2 1 1 1\n0 0 1 2\n"});
    ASSERT_EQ(events.size(), 3) << reason;
    EXPECT_TRUE(events.headers[1].failed && !events.headers[0].failed && !events.headers[2].failed);
    EXPECT_EQ(events.headers[2].number, 2);
    EXPECT_THAT(events.weights, ElementsAre(1, 7, 2, testing::_, 3, 7));
    EXPECT_THAT(reader->event_warnings(),
                ElementsAre(testing::AllOf(HasSubstr("event 1 (line 18)"), HasSubstr(reason))));
  }
  auto const events = read(FileText{plain + replaced(plain, "<event>", "<evnt>") + plain});
  EXPECT_TRUE(events.headers.at(1).failed);
  EXPECT_EQ(events.headers.at(2).number, 2);
  EXPECT_EQ(cross_section(), 1);
}

TEST_F(LheFiles, CutOffAnywhereInAnEventNameIt) {
  std::string const text = FileText{plain + plain + plain}.text();
  std::size_t const end = text.rfind("</event>") + 8;
  for (std::size_t size = text.rfind("<event>") + 1; size < end; ++size) {
    EXPECT_INPUT_ERROR(read(text.substr(0, size)), "cut off inside event 2");
  }
  EXPECT_EQ(read(text.substr(0, end)).size(), 3);
  EXPECT_THAT(reader->file_warnings(), ElementsAre(HasSubstr("may be cut off")));

  test::write_gzipped(path, text);
  std::string packed = test::read_file(path);
  EXPECT_INPUT_ERROR(read(packed.substr(0, packed.size() - 4)), "cut off");
  packed[packed.size() - 6] ^= 1;
  EXPECT_THROW(read(packed), InputError);
}

TEST_F(LheFiles, AreRefusedByCause) {
  std::string const text = FileText{plain}.text();
  EXPECT_INPUT_ERROR(read(""), "no event file");
  EXPECT_INPUT_ERROR(read("\xFF\xFE<"), "UTF-16");
  EXPECT_INPUT_ERROR(open_event_file(folder.path()), "not a regular file");
  EXPECT_INPUT_ERROR(read(FileText{}), "no events");
  EXPECT_INPUT_ERROR(read(text + text), "several files");
  EXPECT_INPUT_ERROR(read(replaced(text, "6500 6500", "6500 x")), "EBMUP is 'x'");
  EXPECT_INPUT_ERROR(read(replaced(text, "-4 1", "-4 1e6")), "from 1 to 10000");
  EXPECT_INPUT_ERROR(read(FileText{"<eventgroup>" + plain + "</eventgroup>"}), "<eventgroup>");
  EXPECT_INPUT_ERROR(read(FileText{std::string(1 << 21, 'x')}), "longer than the limit");
  std::string const many = "<weights>" + replaced(std::string(10000, 'x'), "x", "1 ");
  EXPECT_INPUT_ERROR(read(FileText{EventText{.after = many}.text()}), "limit of 10000 weights");
}

TEST_F(LheFiles, HaveTheirLinesPutInOrder) {
  auto const expected = read_lines(drell_yan);
  auto const shuffled = read_lines(
      "2212 -9 0 0 0 0 0 0 6500 6500 0 0 9\n"
      "11 1 5 0 0 0 27 0 36 45 0 0 9\n"
      "2 -1 1 0 501 0 0 0 45 45 0 0 9\n"
      "-11 1 7 7 0 0 -27 0 -36 45 0 0 9\n"
      "23 2 0 0 0 0 0 0 0 90 90 0 9\n"
      "-2 -1 0 0 0 501 0 0 -45 45 0 0 9\n"
      "22 3 5 5 0 0 0 0 0 90 90 0 9\n");
  EXPECT_EQ(test::difference(shuffled, expected), "");
  EXPECT_EQ(shuffled.headers.at(0).salt, expected.headers.at(0).salt);
  EXPECT_NE(read_lines(replaced(drell_yan, "27 0", "0 27")).headers.at(0).salt,
            expected.headers[0].salt);

  EXPECT_EQ(read(FileText{EventText{.scale = "-1"}.text()}).headers.at(0).scale, 90);
  EXPECT_THAT(reader->event_warnings(), ElementsAre(HasSubstr("no positive scale")));
}

TEST_F(LheFiles, WithoutColourTagsGetTheOnlyFlowOrAreRefused) {
  auto const lines = [](std::vector<int> const& ids) {
    std::string text;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      text += fmt::format("{} {} 0 0 0 0 0 0 1 1 0 0 9\n", ids[i], i < 2 ? -1 : 1);
    }
    return text;
  };
  for (auto const& ids : std::vector<std::vector<int>>{
           {-2, 2, 23}, {21, 21, 25}, {21, -1, 23, -1}, {1, -1, 21, 23}, {11, -11, -6, 21, 6}}) {
    auto const events = read_lines(lines(ids));
    EXPECT_EQ(events.pool.size(), ids.size());
    EXPECT_TRUE(has_valid_colour_flow(events.view().particles(0))) << ids[0];
  }
  auto const decays = read_lines(replaced(replaced(drell_yan, "501", "0"), "11 1 3 3", "5 1 3 3"));
  EXPECT_TRUE(has_valid_colour_flow(decays.view().particles(0)));
  EXPECT_EQ(decays.pool.at(3).colour, decays.pool.at(4).anticolour);

  EXPECT_INPUT_ERROR(read_lines(lines({11, -11, 1, -1, 21, 21})), "several colour flows");
  EXPECT_INPUT_ERROR(read_lines(lines({1, -1, 2, -2})), "several colour flows");
  EXPECT_TRUE(read_lines(lines({11, -11, 21, 22})).headers.at(0).failed);
}

TEST_F(LheFiles, ForAnotherShowersMatchingGiveAReasonNotToShower) {
  for (auto const& [header, reason] :
       {std::pair{"1 = ickkw ! 0 no matching\n", "MLM"},
        {"<![CDATA[ 3 = ICKKW\nHERWIG6 = parton_shower ]]>", "FxFx merging and MC@NLO"},
        {"0 = ickkw\nPYTHIA8 = parton_shower\n", "for MC@NLO matching to PYTHIA8"},
        {"  CKKW: 20\n", "CKKW"},
        {"  NLO_Mode: MC@NLO\n", "MC@NLO"}}) {
    read(FileText{.events = plain, .header = header});
    EXPECT_THAT(reason_not_to_shower(reader->sample()), HasSubstr(reason));
    EXPECT_THAT(reader->file_warnings(), IsEmpty());
  }
  read(FileText{.events = plain, .header = "0 = ickkw ! 1 MLM\n# 1 = ickkw\n30 = ktdurham\n"});
  EXPECT_EQ(reason_not_to_shower(reader->sample()), "");
  read(FileText{weighted("1", 1, " npLO=' -1 ' npNLO=' 0 '")});
  EXPECT_THAT(reason_not_to_shower(reader->sample()), HasSubstr("NLO matching"));
}

TEST_F(LheFiles, ShowOverlappingJetMultiplicitiesInTheirEvents) {
  auto const reason_with = [&](std::string const& lines, char const* header = "") {
    read(FileText{.events = plain + EventText{.lines = lines}.text(), .header = header});
    return reason_not_to_shower(reader->sample());
  };
  std::string const gluon = "21 1 1 2 501 502 0 0 0 0 0 0 9\n";
  EXPECT_THAT(reason_with(drell_yan + gluon), HasSubstr("different numbers of jets"));
  std::string const off_shell =
      replaced(replaced(drell_yan, "23 2 1 2 0 0 0 0 0 90 90 0 9\n", ""), " 3 3 ", " 1 2 ");
  EXPECT_EQ(reason_with(off_shell), "");
  EXPECT_NE(reason_with(off_shell + gluon), "");
  EXPECT_EQ(reason_with(replaced(drell_yan, "11 1 3 3", "13 1 3 3") + gluon), "");
  // The quarks of a decay are no extra jets.
  EXPECT_EQ(reason_with(drell_yan + "23 2 1 2 0 0 0 0 0 0 0 0 9\n1 1 6 6 502 0 0 0 0 0 0 0 9\n"
                                    "-1 1 6 6 0 502 0 0 0 0 0 0 9\n"),
            "");
  // POWHEG's events have an emission or none.
  EXPECT_EQ(reason_with(drell_yan + gluon, "<!--\nfile generated with POWHEG-BOX-V2\n-->"), "");
  EXPECT_THAT(reader->file_warnings(), ElementsAre(HasSubstr("POWHEG")));
}

}  // namespace
}  // namespace wellspring::physics
