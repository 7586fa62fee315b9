#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "foreign_events/lhe_text.hpp"
#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

// Files of several MB, which are cut into pieces and read on several threads.
namespace wellspring::physics {
namespace {

using test::EventText;
using test::FileText;
using test::replaced;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int count = 20'000;

class LargeFiles : public testing::Test {
 protected:
  /// Event i has the weight i + 1. `after(i)` is put into it.
  static std::string numbered_events(auto const& after) {
    std::string text;
    for (int i = 0; i < count; ++i) {
      text += EventText{.weight = std::to_string(i + 1), .after = after(i)}.text();
    }
    return FileText{text, 4, "10000.5 1 1 1\n"}.text();
  }

  HostEvents read(ReaderOptions const& options, std::size_t batch = 7001) {
    reader = open_event_file(path, ReadFor::copy, options);
    HostEvents all{.weight_count = reader->sample().weight_count()};
    for (auto part = reader->read(batch); part.size() > 0; part = reader->read(batch)) {
      for (std::size_t i = 0; i < part.size(); ++i) all.append(part, i);
    }
    return all;
  }

  /// As one of our own runs.
  HostEvents write_own(std::string const& name) {
    test::write_file(path, numbered_events([](int i) {
                       return "<wgt id='a'>" + std::to_string(-i) + "</wgt>\n";
                     }));
    HostEvents events = read({});
    for (auto& header : events.headers) header.number += 5;
    SampleInfo sample = reader->sample();
    sample.foreign.reset();
    sample.provenance = {.version = "1", .card = "a card"};
    sample.numbers = {5, 5 + count};
    path = folder / name;
    auto const writer = make_event_writer(path);
    writer->begin(sample);
    writer->write(events);
    writer->finish({3, 0.25}, {"a late warning"});
    return events;
  }

  static long line_of(std::string const& text, std::size_t place) {
    return 1 + std::count(text.begin(), text.begin() + static_cast<long>(place), '\n');
  }

  test::TemporaryFolder folder;
  std::string path = folder / "events";
  std::unique_ptr<EventReader> reader;
};

TEST_F(LargeFiles, AreNotCutInsideAComment) {
  test::write_file(path, numbered_events([](int i) {
                     return i % 3 == 0 ? "<note a='" + std::to_string(i) + "'/>\n"
                                       : std::string{"<!-- </event>\n<event> </event> -->\n"};
                   }));
  for (int const threads : {1, 3}) {
    auto const events = read({.threads = threads});
    ASSERT_EQ(events.size(), count);
    int right = 0;
    for (int i = 0; i < count; ++i) {
      std::string const tag = i % 3 == 0 ? "\n<note a=\"" + std::to_string(i) + "\"></note>\n" : "";
      right += events.weights[i] == i + 1 && events.tags[i] == tag ? 1 : 0;
    }
    EXPECT_EQ(right, count);
    EXPECT_EQ(reader->sum_of_weights(), count * (count + 1.0) / 2);
  }
}

TEST_F(LargeFiles, NameTheLineAndTheEventOfAFault) {
  std::string const text = numbered_events([](int) { return ""; });
  std::size_t const place = text.find("<event>\n5 1 15001 ");
  std::string const line = std::to_string(line_of(text, place));
  test::write_file(path, replaced(text, "5 1 15001 90", "5 1 15001 x"));
  read({.threads = 3});
  EXPECT_THAT(reader->event_warnings(), ElementsAre(HasSubstr("event 15000 (line " + line + ")")));

  test::write_file(path, text.substr(0, place + 30));
  EXPECT_INPUT_ERROR(read({.threads = 3}), "inside event 15000, which starts at line " + line);
  test::write_file(path, std::string{text}.insert(place, "</LesHouchesEvents>"));
  EXPECT_INPUT_ERROR(read({.threads = 3}), "line " + line + " starts an event after");
}

TEST_F(LargeFiles, OfOursAreTheSameWhenReadOnce) {
  auto const expected = write_own("own.lhe");
  EXPECT_EQ(test::difference(read({.threads = 3}), expected), "");
  SampleInfo const surveyed = reader->sample();
  EXPECT_THAT(surveyed.warnings, ElementsAre("a late warning"));

  EXPECT_EQ(test::difference(read({.threads = 3, .reads_once = true}), expected), "");
  auto const facts = [](SampleInfo const& s) {
    return std::tie(s.events, s.numbers.first, s.numbers.end, s.cross_section, s.error,
                    s.acceptance, s.unit_weight, s.variation_names, s.processes.at(0).particles,
                    s.provenance->notes);
  };
  EXPECT_EQ(facts(reader->sample()), facts(surveyed));
  EXPECT_THAT(reader->event_warnings(), ElementsAre("a late warning"));
  EXPECT_EQ(reader->overweights().events, 3);
}

TEST_F(LargeFiles, OfOursAreRefusedForAnyDamageWhenReadOnce) {
  write_own("own.lhe");
  std::string const text = test::read_file(path);
  std::size_t const place = text.find("<event>\n5 1 15001 ");
  for (std::string const& damaged :
       {replaced(text, "5 1 15001 90", "5 1 15001 91"), text.substr(0, place),
        text.substr(0, place + 30), text.substr(0, place) + text.substr(text.find("<event>"))}) {
    test::write_file(path, damaged);
    EXPECT_INPUT_ERROR(read({.threads = 3, .reads_once = true}), "checksum");
  }
}

TEST_F(LargeFiles, InOtherFormatsAreTheSameOnAnyThreads) {
  for (char const* name : {"own.hepmc", "own.h5"}) {
    path = folder / "events";
    auto const expected = write_own(name);
    EXPECT_EQ(test::difference(read({.threads = 3}), expected), "") << name;
    EXPECT_THAT(reader->file_warnings(), ElementsAre("a late warning"));
  }
}

TEST_F(LargeFiles, MayBeSeveralGzipMembers) {
  std::string const text = numbered_events([](int) { return ""; });
  std::string packed;
  for (std::size_t at = 0; at < text.size(); at += 1'000'003) {
    test::write_gzipped(path, text.substr(at, 1'000'003));
    packed += test::read_file(path);
  }
  test::write_file(path, packed + std::string(512, '\0'));
  EXPECT_EQ(read({}).size(), count);
  test::write_file(path, packed.substr(0, packed.size() - 3));
  EXPECT_INPUT_ERROR(read({}), "gzip stream is cut off");
}

}  // namespace
}  // namespace wellspring::physics
