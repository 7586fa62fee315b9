#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::physics {
namespace {

/// e+ e- > Z > u u~ of another program, in MeV. The Z's end vertex has no line.
constexpr std::string_view listing = R"(HepMC::Version 3.02.06
HepMC::Asciiv3-START_EVENT_LISTING
W first\|second
T Other\|1.0\|A generator
E 7 2 5
U MEV MM
W 0.5 0.25
A 0 GenCrossSection 20 0.5 1 1
A 0 event_scale 100
A 4 flow1 501
A 5 flow2 501
P 1 0 -11 0 0 50000 50000 0 4
P 2 0 11 0 0 -50000 50000 0 4
V -1 0 [1,2]
P 3 -1 23 0 0 0 100000 100000 2
P 4 3 2 30000 0 40000 50000 0 1
P 5 3 -2 -30000 0 -40000 50000 0 1
HepMC::Asciiv3-END_EVENT_LISTING
)";

class HepmcReader : public testing::Test {
 protected:
  void SetUp() override {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
  }

  void TearDown() override {
    if (IsSkipped()) return;
    std::string const errors = testing::internal::GetCapturedStderr();
    EXPECT_EQ(testing::internal::GetCapturedStdout() + errors, "");
  }

  static std::string with(std::string const& piece, std::string const& other,
                          std::string_view original = listing) {
    return test::replaced(original, piece, other);
  }

  HostEvents read(std::string_view text) {
    test::write_file(folder / "events.hepmc", std::string{text});
    return open_event_file(folder / "events.hepmc")->read(9);
  }

  void expect_the_same(std::string const& text) {
    EXPECT_EQ(test::difference(read(text), read(listing)), "") << text;
  }

  test::TemporaryFolder folder;
};

TEST_F(HepmcReader, GivesTheFinalStateInGeV) {
  auto const events = read(listing);
  ASSERT_EQ(events.size(), 1);
  EXPECT_THAT(events.weights, testing::ElementsAre(20, 10));
  auto const lines = events.view().particles(0);
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(lines[2].id, 2);
  EXPECT_EQ(lines[2].colour, 501);
  EXPECT_DOUBLE_EQ(lines[2].momentum.x, 30);
}

TEST_F(HepmcReader, TakesAnySpaceBetweenWords) {
  for (std::size_t at = listing.find("\nW "); at < listing.size(); ++at) {
    if (listing[at] != ' ') continue;
    for (char const* space : {"  ", "\t"}) {
      expect_the_same(std::string{listing}.replace(at, 1, space));
    }
  }
}

TEST_F(HepmcReader, TakesOtherSpellings) {
  expect_the_same(with("MEV MM", "MeV mm"));
  expect_the_same(with("3 2 30000", "3 +0.2e1 3.0+004"));
  expect_the_same(with("W 0.5 0.25", "W 5D-1 2.5-001"));
  expect_the_same(with("[1,2]", "[ 1, 2 ] @ 0 0 1e-3 1e-3"));
  expect_the_same(with("E 7 2 5", "E 7 2 5 @ 1 2 3 4"));
  expect_the_same(with("V -1", "V -2000000000", with("P 3 -1", "P 3 -2000000000")));
}

TEST_F(HepmcReader, PassesOverWhatItHasNoUseFor) {
  expect_the_same(with("A 4", "A 0 note \nA 4"));
  expect_the_same(with("A 4", "A 0 " + std::string(600, 'n') + " 1\nA 4"));
  expect_the_same(with("T Other", "N 2\nT Other"));
  expect_the_same(with("P 5", "A 0 note late\nP 5"));
}

TEST_F(HepmcReader, TakesAParticleAfterItsDaughters) {
  std::string const head{listing.substr(0, listing.find("V -1"))};
  expect_the_same(with("A 4 flow1 501\nA 5", "A 3 flow1 501\nA 4", head) +
                  "P 3 5 2 30000 0 40000 50000 0 1\nP 4 5 -2 -30000 0 -40000 50000 0 1\n"
                  "V -1 0 [1,2]\nP 5 -1 23 0 0 0 100000 100000 2\n");
}

TEST_F(HepmcReader, TakesHepmc2) {
  std::string const text = R"(
HepMC::Version 2.06.09
HepMC::IO_GenEvent-START_EVENT_LISTING
E 7 -1 100 0 0 0 0 2 10001 10002 0 2 0.5 0.25
N 2 "first" "a second"
U MEV MM
C 20 0.5
V -1 0 0 0 0 0 2 1 0
P 10001 -11 0 0 50000 50000 0 3 0 0 -1 0
P 10002 11 0 0 -50000 50000 0 3 0 0 -1 0
P 10003 23 0 0 0 100000 100000 2 0 0 -2 0
V -2 0 0 0 0 0 0 2 0
P 10004 2 30000 0 40000 50000 0 1 0 0 0 1 1 501
P 10005 -2 -30000 0 -40000 50000 0 1 0 0 0 1 2 501
HepMC::IO_GenEvent-END_EVENT_LISTING
)";
  expect_the_same(text);
  EXPECT_INPUT_ERROR(read(text.substr(0, text.find("P 10005"))), "cut off");
  EXPECT_INPUT_ERROR(read(with("V -2", "V -3", text)), "lacks its vertex -2");
  EXPECT_INPUT_ERROR(read(with("IO_GenEvent", "IO_Ascii", text)), "we read IO_GenEvent");
}

TEST_F(HepmcReader, NeedsNoBeamsOfStatus4) {
  expect_the_same(with(" 0 4\n", " 0 3\n"));
  std::string const head{listing.substr(0, listing.find("A 4"))};
  auto const events = read(with("E 7 2 5", "E 7 0 2", head) +
                           "P 1 0 13 30000 0 40000 50000 0 1\nP 2 0 -13 0 0 -30000 30000 0 1\n");
  ASSERT_EQ(events.pool.size(), 4);
  EXPECT_EQ(events.pool[0].id, 0);
  EXPECT_DOUBLE_EQ(events.pool[0].momentum.e + events.pool[1].momentum.e, 80);
}

TEST_F(HepmcReader, NamesTheDamage) {
  EXPECT_INPUT_ERROR(read(with("E 7 2", "E 7 3")), "it has 2 vertices, and states 3");
  EXPECT_INPUT_ERROR(read(with("P 3 -1", "P 3 -9")), "lacks its vertex -9");
  EXPECT_INPUT_ERROR(read(with("[1,2]", "[1,3]")), "particle 3 ends twice");
  EXPECT_INPUT_ERROR(read(with("E 7 2 5", "E 7 2 100001")), "limit of 100000");
  EXPECT_INPUT_ERROR(read(with("second", "second\\")), "line 3 is damaged");
  EXPECT_INPUT_ERROR(read(with("MEV MM", "MEV")), "line 6 is damaged");
  EXPECT_INPUT_ERROR(read(with("Section 20", "Section 2O")), "line 8 is damaged");
  EXPECT_INPUT_ERROR(read(with("flow1 501", "flow1 5O1")), "line 10 is damaged");
  EXPECT_INPUT_ERROR(read(with("flow1 501", "spin -l")), "line 10 is damaged");
  EXPECT_INPUT_ERROR(read(with("V -1", "V 1")), "line 14 is damaged");
  EXPECT_INPUT_ERROR(read(with("P 4", "P 5")), "line 16 is damaged");
  EXPECT_INPUT_ERROR(read(with("P 4 3 2 ", "P 4 3 2.5 ")), "line 16 is damaged");
}

TEST_F(HepmcReader, ReadsOrRefusesRandomDamageAndPrintsNothing) {
  constexpr std::string_view letters = "0123456789-+.e ,[]@\\\t\nEUWAPVT";
  std::mt19937 random{1};
  int const files = 2000;
  int refused = 0;
  for (int file = 0; file < files; ++file) {
    std::string text{listing};
    for (int change = 0; change <= file % 3; ++change) {
      std::size_t const at = random() % text.size(), erased = random() % 2, added = random() % 2;
      text.replace(at, erased, added, letters[random() % letters.size()]);
    }
    try {
      EXPECT_EQ(read(text).size(), 1) << text;
    } catch (InputError const&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, files);
}

}  // namespace
}  // namespace wellspring::physics
