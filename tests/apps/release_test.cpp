#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "apps/programs.hpp"
#include "support/events.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

// The files that a release has written must open, whole, for ever.
namespace wellspring::test {
namespace {

std::string const copy_release = "cp \"$root\"/tests/data/release-0.1/* .";

physics::HostEvents events_in(std::string const& path) {
  return physics::open_event_file(path, physics::ReadFor::copy)->read(SIZE_MAX);
}

std::vector<std::string> hard_files() { return {"hard.h5", "hard.lhe", "hard.hepmc"}; }

/// CPU and GPU agree to rounding.
void expect_same_events(physics::HostEvents const& found, physics::HostEvents const& stored) {
  ASSERT_EQ(found.size(), stored.size());
  ASSERT_EQ(found.weight_count, stored.weight_count);
  for (std::size_t i = 0; i < found.weights.size(); ++i) {
    EXPECT_NEAR(found.weights[i] / stored.weights[i], 1, 1e-9);
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    auto const ours = found.view().particles(i), theirs = stored.view().particles(i);
    ASSERT_EQ(ours.size(), theirs.size());
    for (std::size_t line = 0; line < ours.size(); ++line) {
      EXPECT_EQ(ours[line].id, theirs[line].id);
      EXPECT_NEAR(ours[line].momentum.e / theirs[line].momentum.e, 1, 1e-6);
    }
  }
}

TEST_F(Programs, ReadEveryFileOfTheFirstRelease) {
  must(copy_release);
  auto names = hard_files();
  names.emplace_back("showered.h5");
  for (auto const& name : names) {
    must(fmt::format("wellspring check {0} && wellspring convert {0} -o copy.h5", name));
    EXPECT_EQ(difference(events_in(folder / "copy.h5"), events_in(folder / name)), "") << name;
    EXPECT_EQ(events_in(folder / name).weights.size(), 20 * 8);
  }
  names.insert(names.end(), {"grid.h5", "showered.yoda.gz"});
  for (auto const& name : names) {
    must("wellspring info --json info.json " + name);
    auto const found = json("info.json");
    EXPECT_NEAR(found["cross_section_pb"].get<double>(), 798.68, 0.005) << name;
    EXPECT_NEAR(found["error_pb"].get<double>(), 5.75, 0.005) << name;
    EXPECT_THAT(found["card"].get<std::string>(), testing::HasSubstr("inputs = \"madgraph\""));
  }
  must("wellspring plot grid.h5 showered.yoda.gz -o page.html");
}

TEST_F(Programs, MakeTheFirstReleasesEventsFromItsFiles) {
  must(copy_release + " && spring grid.h5 -n 20 --set variations.scales=true -o again.h5");
  expect_same_events(events_in(folder / "again.h5"), events_in(folder / "hard.h5"));
  must("shower hard.h5 -o again.h5");
  expect_same_events(events_in(folder / "again.h5"), events_in(folder / "showered.h5"));
  for (auto const& name : hard_files()) must("shower " + name + " --yoda again.yoda");
}

TEST_F(Programs, FillTheFirstReleasesHistogramsBitForBit) {
  must(copy_release);
  must("shower showered.h5 --set shower.enabled=false --device cpu --yoda again.yoda");
  auto const old = analysis::read_yoda(folder / "showered.yoda.gz").results.value().weights;
  auto const ours = analysis::read_yoda(folder / "again.yoda").results.value().weights;
  ASSERT_EQ(ours.size(), old.size());
  for (std::size_t weight = 0; weight < old.size(); ++weight) {
    for (auto const& [spec, cells] : old[weight].histograms) {
      auto const& own = analysis::find_histogram(ours[weight].histograms, spec.name);
      ASSERT_EQ(own.cells.size(), cells.size()) << spec.name;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        ASSERT_EQ(own.cell(i).sum_w, cells[i].sum_w) << spec.name;
        ASSERT_EQ(own.cell(i).sum_w2, cells[i].sum_w2) << spec.name;
      }
    }
  }
}

TEST_F(Programs, MergeTheFirstReleasesFilesWithNewOnes) {
  must(copy_release + " && spring grid.h5 --set variations.scales=true -n 40 -o whole.h5");
  must("spring grid.h5 --set variations.scales=true -n 20 --first-event 20 -o more.h5");
  must("shower more.h5 --yoda more.yoda && shower whole.h5 --yoda whole.yoda");
  must("wellspring merge hard.h5 more.h5 -o all.h5");
  expect_same_events(events_in(folder / "all.h5"), events_in(folder / "whole.h5"));
  must("wellspring merge showered.yoda.gz more.yoda -o all.yoda");
  auto const all = *analysis::read_yoda(folder / "all.yoda").results;
  auto const whole = *analysis::read_yoda(folder / "whole.yoda").results;
  for (std::size_t w = 0; w < whole.weights.size(); ++w) {
    EXPECT_NEAR(all.weights[w].cross_section_pb / whole.weights[w].cross_section_pb, 1, 1e-9);
    EXPECT_NEAR(all.weights[w].error_pb / whole.weights[w].error_pb, 1, 1e-6);
  }
}

}  // namespace
}  // namespace wellspring::test
