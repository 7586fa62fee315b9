#include <gmock/gmock.h>

#include "support/environment.hpp"
#include "wellspring/bases/grid.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {
namespace {

using bases::Sampling;

run::Card card_of(std::string const& line, std::vector<std::string> changes = {}) {
  changes.insert(changes.begin(),
                 {"integration.precision=0.03", "integration.overweight_share=0.03",
                  "shower.enabled=false", "cuts.jet_pt=40"});
  return run::parse_card(run::default_card(line), "the card", changes);
}

TEST(Training, LeavesFewJetsAloneWhateverTheCount) {
  auto const whole = run::EventRange{10'000'000}.shard(0, 1'000'000);
  run::Card const stored =
      run::stored_card(run::run_chain(card_of("u d~ > w+ g g"), whole, {}, {device()}).card, "");
  EXPECT_EQ(stored.integration.sampler, Sampling::automatic);
  EXPECT_EQ(stored.integration.events, 0);
}

TEST(Training, IsForTheCountOfAllShardsAndItsCardGivesTheSameEvents) {
  TemporaryFolder const folder;
  auto const shard = run::EventRange{20'000}.shard(3, 200);
  auto const summary =
      run::run_chain(card_of("u d~ > w+ g g g"), shard, {.events = folder / "run.lhe"}, {device()});
  run::Card const stored = run::stored_card(summary.card, "");
  EXPECT_EQ(stored.integration.sampler, Sampling::learned);
  EXPECT_EQ(stored.integration.events, 100'000);
  EXPECT_GT(summary.sample->events, summary.sample->trials / 10);

  auto const vegas = run::run_bases(card_of("u d~ > w+ g g g"), folder / "vegas.h5", {device()});
  EXPECT_NEAR(summary.cross_section->value, vegas.cross_section->value,
              3.5 * std::hypot(summary.cross_section->error, vegas.cross_section->error));
  auto const advised =
      run::run_spring(folder / "vegas.h5", {}, run::EventRange{1'000'000}.shard(0, 1'000'000),
                      {.events = folder / "one.lhe"}, {device()});
  EXPECT_THAT(advised.warnings, testing::Contains(testing::HasSubstr("integration.events=1e+06")));

  run::run_bases(stored, folder / "grid.h5", {device()});
  EXPECT_GT(bases::load_grid(folder / "grid.h5").learned_map.width, 0);
  run::run_spring(folder / "grid.h5", {}, shard, {.events = folder / "spring.lhe"}, {device()});
  auto const events = [&](char const* name) {
    std::string const text = read_file(folder / name);
    return text.substr(text.find("<event>"), text.rfind("</event>") - text.find("<event>"));
  };
  EXPECT_TRUE(events("run.lhe") == events("spring.lhe"));
}

}  // namespace
}  // namespace wellspring::test
