#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "foreign_events/lhe_text.hpp"
#include "own_stages.hpp"
#include "support/environment.hpp"
#include "support/events.hpp"
#include "support/thread_team.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"
#include "wellspring/run/event_generator.hpp"
#include "wellspring/run/file_tools.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::run {
namespace {

constexpr std::uint64_t count = 3000;

struct File {
  physics::SampleInfo sample;
  physics::HostEvents events;
  /// The sum of the nominal weights over the sum of the trials.
  double own_cross_section = 0;

  explicit File(std::string const& path) {
    auto const reader = physics::open_event_file(path, physics::ReadFor::copy);
    sample = reader->sample();
    events = reader->read(SIZE_MAX);
    double trials = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
      own_cross_section += events.view().weights(i)[0];
      trials += static_cast<double>(events.headers[i].trials);
    }
    own_cross_section /= trials;
  }
};

class Stages : public testing::Test {
 protected:
  static Options plain() { return {.device = test::device()}; }
  static Options thinned() {
    return {.device = test::device(), .stages = {test::make_thinning, test::make_census}};
  }
  static std::vector<std::string> formats() { return {"h5", "lhe", "hepmc"}; }

  /// Two thirds of the events, at half their weight. The errors are the stage's own part.
  void expect_a_third(bases::Estimate const& found, double events) const {
    double const noise = std::sqrt(square(found.error) - square(hard.error / 3));
    EXPECT_NEAR(found.value, hard.value / 3, 4 * noise);
    EXPECT_LT(noise / found.value, 1.3 * std::sqrt(0.5 / events));
  }

  void expect_right(std::string const& path, Summary const& summary) const {
    SCOPED_TRACE(path);
    File const file{path};
    EXPECT_EQ(file.events.size(), summary.sample->events);
    EXPECT_DOUBLE_EQ(file.sample.cross_section, summary.cross_section->value);
    EXPECT_DOUBLE_EQ(file.sample.error, summary.cross_section->error);
    EXPECT_NEAR(file.own_cross_section / (hard.value / 3), 1, 5 / std::sqrt(count));
    EXPECT_THAT(*check_events(path, {}, plain()).summary.faults, testing::IsEmpty());
  }

  test::TemporaryFolder folder;
  Card card = read_card("grids/ee_2j.toml", {"integration.precision=0.005"});
  std::string grid = folder / "grid.h5";
  bases::Estimate hard = *run_bases(card, grid, plain()).cross_section;
};

TEST_F(Stages, ARunGivesTheEventsAskedForAndTheCrossSectionAfterTheVeto) {
  for (auto const& format : formats()) {
    std::string const path = folder / ("run." + format);
    auto const summary =
        run_chain(card, {count}, {.events = path, .yoda = folder / "run.yoda"}, thinned());
    EXPECT_EQ(summary.sample->events, count);
    EXPECT_EQ(summary.sample->stage_counts.at("census").at("events"), count);
    expect_a_third(*summary.cross_section, 0.5 / square(0.005));
    expect_right(path, summary);
    auto const histograms = analysis::read_yoda(folder / "run.yoda");
    EXPECT_EQ(histograms.cross_section_pb, summary.cross_section->value);
    EXPECT_EQ(histograms.error_pb, summary.cross_section->error);
    EXPECT_EQ(histograms.results->trials, summary.sample->trials);
  }
}

TEST_F(Stages, LeaveEachSurvivorItsOwnTags) {
  test::FileText file;
  for (int i = 0; i < 60; ++i) {
    file.events += test::EventText{.after = "<a" + std::to_string(i) + "/>"}.text();
  }
  test::write_file(folder / "hard.lhe", file.text());
  run_shower(folder / "hard.lhe", {}, {.events = folder / "kept.lhe"}, thinned());
  auto const kept = File{folder / "kept.lhe"}.events;
  ASSERT_TRUE(kept.size() > 0 && kept.size() < 60);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    EXPECT_THAT(kept.tags.at(i),
                testing::HasSubstr("<a" + std::to_string(kept.headers[i].number) + ">"));
  }
}

TEST_F(Stages, ErrorsCoverTheSurvivalRateOverSeeds) {
  constexpr int seeds = 100;
  double sum = 0, squares = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    Options options = thinned();
    options.seed = seed;
    options.batch = 1 << 12;
    auto const sample = EventGenerator{grid, options, {"shower.enabled=false"}}.sample();
    double const pull = (sample.cross_section - hard.value / 3) /
                        std::sqrt(square(sample.error) - square(hard.error / 3));
    sum += pull;
    squares += square(pull);
  }
  EXPECT_NEAR(sum / seeds, 0, 4 / std::sqrt(seeds));
  EXPECT_NEAR(std::sqrt(squares / seeds), 1, 4 / std::sqrt(2 * seeds));
}

TEST_F(Stages, BatchesRanksCheckpointsShardsAndTheGeneratorGiveTheSameEvents) {
  auto const run = [&](std::string const& name, EventRange range, Options const& options) {
    return run_chain(card, range,
                     {.events = folder / (name + ".h5"), .yoda = folder / (name + ".yoda")},
                     options);
  };
  auto const expect_same = [&](std::string const& name) {
    EXPECT_EQ(test::read_file(folder / (name + ".h5")), test::read_file(folder / "whole.h5"))
        << name;
  };
  auto const whole = run("whole", {count}, thinned());

  test::run_on_ranks(3, [&](Team const& team) {
    Options options = thinned();
    options.device = test::new_device();
    options.batch = 411;
    options.team = team;
    EXPECT_EQ(run("ranks", {count}, options).sample->stage_counts, whole.sample->stage_counts);
  });
  expect_same("ranks");
  EXPECT_EQ(test::read_file(folder / "ranks.yoda"), test::read_file(folder / "whole.yoda"));

  Options stopping = thinned();
  stopping.batch = 700;
  int asked = 0, stops_among_events = 0;
  stopping.checkpointing = {
      .path = folder / "checkpoint", .resume = true, .must_stop = [&] { return ++asked % 4 == 0; }};
  while (true) {
    try {
      EXPECT_EQ(run("resumed", {count}, stopping).sample->stage_counts, whole.sample->stage_counts);
      break;
    } catch (Stopped const& stop) {
      stops_among_events += std::string{stop.what()}.find("3000 events") != std::string::npos;
    }
  }
  EXPECT_GT(stops_among_events, 0);
  expect_same("resumed");
  EXPECT_EQ(test::read_file(folder / "resumed.yoda"), test::read_file(folder / "whole.yoda"));

  for (int shard : {0, 1}) run(std::to_string(shard), EventRange{count}.shard(shard, 2), thinned());
  merge_files({folder / "1.h5", folder / "0.h5"}, {folder / "shards.h5"}, {}, plain());
  File const merged{folder / "shards.h5"}, single{folder / "whole.h5"};
  EXPECT_EQ(test::difference(merged.events, single.events), "");
  EXPECT_EQ(merged.sample.cross_section, single.sample.cross_section);
  EXPECT_EQ(merged.sample.error, single.sample.error);

  Options generating = thinned();
  generating.batch = count;
  EventGenerator generator{grid, generating};
  EXPECT_EQ(generator.sample().cross_section, whole.cross_section->value);
  EXPECT_EQ(test::difference(generator.next_batch().to_host(), single.events), "");
}

TEST_F(Stages, AFileLosesItsVetoedEventsAndKeepsItsNormalisation) {
  for (auto const& from : formats()) {
    run_spring(grid, {}, {count}, {.events = folder / ("hard." + from)}, plain());
  }
  for (auto const& from : formats()) {
    for (auto const& to : formats()) {
      SCOPED_TRACE(testing::Message() << from << " to " << to);
      Options options = thinned();
      options.batch = 257;
      std::string const path = folder / ("out." + to);
      auto const summary = run_shower(folder / ("hard." + from), {}, {.events = path}, options);
      EXPECT_NEAR(summary.sample->events, 2.0 / 3 * count, 4 * std::sqrt(2.0 / 9 * count));
      expect_a_third(*summary.cross_section, count);
      expect_right(path, summary);
      // The events of a file are counted, so nothing but the overweights is left to chance.
      // Text files have no trials, and so none of their noise.
      EXPECT_NEAR(File{path}.own_cross_section /
                      File{folder / ("hard." + (to == "h5" ? from : to))}.own_cross_section,
                  0.5 * static_cast<double>(summary.sample->events) / count, 1e-3);
    }
  }
}

TEST_F(Stages, MergedFilesAverageTheirSurvivalRates) {
  constexpr int parts = 30;
  std::vector<std::string> events, histograms;
  for (int part = 0; part < parts; ++part) {
    std::string const name = folder / std::to_string(part);
    run_spring(grid, {}, EventRange{count}.shard(part, parts), {.events = folder / "hard.h5"},
               plain());
    run_shower(folder / "hard.h5", {},
               {.events = events.emplace_back(name + ".h5"),
                .yoda = histograms.emplace_back(name + ".yoda")},
               thinned());
  }
  run_spring(grid, {}, {count}, {.events = folder / "hard.h5"}, plain());
  auto const whole = run_shower(folder / "hard.h5", {}, {}, thinned());
  auto const merged = merge_files(events, {folder / "all.h5"}, {}, plain());
  expect_right(folder / "all.h5", merged);
  for (auto const& summary :
       {merged, merge_files(histograms, {folder / "all.yoda"}, {}, plain())}) {
    EXPECT_EQ(summary.sample->events, whole.sample->events);
    EXPECT_NEAR(summary.cross_section->value / whole.cross_section->value, 1, 1e-3);
    EXPECT_NEAR(summary.cross_section->error / whole.cross_section->error, 1, 0.05);
  }

  run_spring(grid, {}, {10, count}, {.events = folder / "hard.h5"}, plain());
  run_shower(folder / "hard.h5", {}, {.events = folder / "unvetoed.h5"}, plain());
  EXPECT_INPUT_ERROR(
      merge_files({events[0], folder / "unvetoed.h5"}, {folder / "x.h5"}, {}, plain()),
      "the same stages");
}

TEST_F(Stages, AreNotRunTwiceOnOneEvent) {
  auto const first = run_chain(card, {300}, {.events = folder / "a.h5"}, thinned());
  auto const again = run_shower(folder / "a.h5", {"shower.enabled=false"}, {}, thinned());
  EXPECT_EQ(again.cross_section->value, first.cross_section->value);
  EXPECT_EQ(again.sample->stage_counts.at("census").at("events"), 300);
}

TEST_F(Stages, EachPointOfAScanIsAWholeRun) {
  auto const scanned = run_chain(
      card, {500}, {.yoda = folder / "a.yoda", .scan = {{.cutoff = 4, .yoda = folder / "b.yoda"}}},
      thinned());
  EXPECT_EQ(scanned.sample->trials, run_chain(card, {500}, {}, thinned()).sample->trials);
  card.shower.cutoff = 4;
  run_chain(card, {500}, {.yoda = folder / "c.yoda"}, thinned());
  EXPECT_EQ(test::read_file(folder / "b.yoda"), test::read_file(folder / "c.yoda"));
}

// Flavours are drawn after the point is accepted, so a refill must draw them afresh.
TEST(Vetoes, OfAFlavourLeaveTheOtherSubprocesses) {
  Card const card =
      read_card("grids/pp_wp1j.toml", {"integration.precision=0.01", "shower.enabled=false"});
  constexpr double events = 20'000;
  auto const all =
      run_chain(card, {20'000}, {}, {.device = test::device(), .stages = {test::make_census}});
  double const quarks =
      1 - static_cast<double>(all.sample->stage_counts.at("census").at("gluons")) / events;
  auto const kept =
      run_chain(card, {20'000}, {},
                {.device = test::device(), .stages = {test::make_gluon_veto, test::make_census}});
  EXPECT_EQ(kept.sample->stage_counts.at("census").at("gluons"), 0);
  EXPECT_LT(quarks, 0.8);
  EXPECT_NEAR(kept.cross_section->value / all.cross_section->value, quarks, 4 * 0.01);
  EXPECT_NEAR(static_cast<double>(all.sample->trials) / static_cast<double>(kept.sample->trials),
              quarks, 4 * std::sqrt(2 / events));
}

}  // namespace
}  // namespace wellspring::run
