#include "wellspring/run/run.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <numeric>

#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/physics/detail/lheh5_reader.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/processes/built_in.hpp"
#include "wellspring/run/listener.hpp"

namespace wellspring::run {
namespace {

Card quick(std::string const& name) {
  return read_card("grids/" + name + ".toml", {"integration.precision=0.01"});
}

physics::HostEvents events_in(std::string const& path) {
  return physics::Lheh5Reader{path}.read(SIZE_MAX);
}

TEST(Run, StreamsExactlyTheEventsAskedForInOrderAndInBatches) {
  Card card = quick("ee_2j");
  card.shower_enabled = false;
  std::uint64_t next = 5, out_of_order = 0;
  std::size_t largest = 0;
  auto const count = [&](physics::EventBatch const& batch) {
    largest = std::max(largest, batch.size());
    for (auto const& header : batch.headers.to_host())
      out_of_order += header.number != next++ ? 1 : 0;
  };
  auto const summary = run_chain(card, {.count = 1'000'003, .first = 5}, {.on_batch = count},
                                 {.device = test::device(), .batch = 50'000});
  EXPECT_EQ(summary.sample->events, 1'000'003);
  EXPECT_EQ(next, 1'000'008);
  EXPECT_EQ(out_of_order, 0);
  EXPECT_EQ(largest, 50'000);
}

TEST(Run, TakesAUsersOwnProcessThroughEveryStage) {
  test::TemporaryFolder const folder;
  Card const card = quick("ud_w1g");
  run_chain(card, {.count = 200}, {.events = folder / "built_in.h5"}, {.device = test::device()});

  auto const own = processes::make_process(card.process);
  Options const options{.device = test::device(), .process = own.get()};
  run_bases({.integration = card.integration}, folder / "grid.h5", options);
  run_spring(folder / "grid.h5", {}, {.count = 200}, {.events = folder / "hard.h5"}, options);
  run_shower(folder / "hard.h5", {}, {.events = folder / "own.h5"}, {.device = test::device()});
  EXPECT_EQ(test::difference(events_in(folder / "own.h5"), events_in(folder / "built_in.h5")), "");

  EXPECT_INPUT_ERROR(
      run_spring(folder / "grid.h5", {}, {.count = 1}, {}, {.device = test::device()}),
      "the user's own program");
  auto other_settings = card.process;
  other_settings.model.w_width = 2.2;
  auto const other = processes::make_process(other_settings);
  EXPECT_THROW(run_spring(folder / "grid.h5", {}, {.count = 1}, {},
                          {.device = test::device(), .process = other.get()}),
               InputError);
}

TEST(Run, ShowersLightSystemsAtExtremeRapidity) {
  Card const card = parse_card("process = 'p p > e+ e-'", "a card",
                               {"beams.sqrt_s=1e5", "cuts.mll_min=4",
                                "scales.factorisation=sqrt_shat", "integration.precision=0.01"});
  int faulty = 0;
  auto const check = [&](physics::EventBatch const& batch) {
    auto const events = batch.to_host();
    for (std::size_t i = 0; i < events.size(); ++i) {
      faulty +=
          physics::check_event(events.view().particles(i)) != physics::EventFault::none ? 1 : 0;
    }
  };
  auto const summary = run_chain(card, {.count = 20'000}, {.on_batch = check}, {test::device()});
  EXPECT_EQ(summary.sample->failed_events, 0);
  EXPECT_EQ(faulty, 0);
}

TEST(Run, NormalisesLesHouchesWeightsWhateverTheOverweightShare) {
  test::TemporaryFolder const folder;
  Card card =
      read_card("grids/pp_wp1j.toml", {"integration.precision=0.002", "shower.enabled=false"});
  card.integration.overweight_share = 0.3;
  auto const summary =
      run_chain(card, {.count = 200'000}, {.events = folder / "x.h5"}, {test::device()});
  physics::Lheh5Reader reader{folder / "x.h5"};
  auto const weights = reader.read(SIZE_MAX).weights;
  double const mean = std::reduce(weights.begin(), weights.end()) / 200'000;
  // The fitted share has the noise of about 1e4 events.
  EXPECT_NEAR(mean * reader.sample().acceptance / summary.cross_section->value, 1, 0.006);
}

TEST(Run, ThatAListenerStopsLeavesNoFile) {
  struct Stop : Listener {
    void on_events(std::uint64_t done, std::uint64_t /*total*/) override {
      if (done >= 200) throw std::logic_error("enough");
    }
  } stop;
  test::TemporaryFolder const folder;
  EXPECT_THROW(run_chain(quick("ee_2j"), {.count = 1000},
                         {.events = folder / "x.h5", .yoda = folder / "x.yoda"},
                         {.device = test::device(), .batch = 100, .listener = &stop}),
               std::logic_error);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Run, MakesEventsFromEachReadyMadeGrid) {
  int grids = 0;
  for (auto const& file : std::filesystem::directory_iterator{"grids"}) {
    if (file.path().extension() != ".h5") continue;
    SCOPED_TRACE(file.path().string() + ", which scripts/make-grids makes again");
    auto const summary =
        run_spring(file.path(), {}, {.count = 2000}, {}, {.device = test::device()});
    EXPECT_EQ(summary.sample->events, 2000);
    EXPECT_THAT(summary.warnings, testing::IsEmpty());
    ++grids;
  }
  EXPECT_GE(grids, 3);
}

}  // namespace
}  // namespace wellspring::run
