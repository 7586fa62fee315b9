#include <gmock/gmock.h>

#include "support/environment.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Changes = std::vector<std::string>;

run::Card z_pole(Changes changes) {
  changes.emplace_back("integration.precision=0.01");
  return run::parse_card(run::default_card("e+ e- > j j"), "the card", changes);
}

TEST(ShowerPreset, IsOverriddenBySingleKeysWhereverTheyStand) {
  EXPECT_TRUE(run::parse_card("").shower.cmw);
  auto const card = run::parse_card("[shower]\ncutoff = 3\npreset = 'gaps'");
  EXPECT_EQ(card.shower.cutoff, 3);
  EXPECT_FALSE(card.shower.cmw);
  auto const foreign = run::foreign_card("cteq6l1", {"shower.cmw=true", "shower.preset=gaps"});
  EXPECT_TRUE(foreign.shower.cmw);
  EXPECT_FALSE(foreign.shower.massive_bottom);
}

TEST(ShowerPreset, ReplacesTheValuesThatAStoredCardSpellsOut) {
  std::string const stored = run::to_toml(z_pole({"shower.scale_factor=2"}));
  auto const card =
      run::continue_card(stored, "file", {"shower.preset=gaps"}, run::RunStage::shower);
  EXPECT_EQ(run::to_toml(card),
            run::to_toml(z_pole({"shower.scale_factor=2", "shower.preset=gaps"})));
}

TEST(ShowerPreset, OfAnOlderReleaseIsThatOfGaps) {
  auto const card = run::stored_card("[shower]\ncutoff = 2", "file");
  EXPECT_EQ(card.shower_preset, shower::Preset::gaps);
  EXPECT_FALSE(card.shower.massive_charm);
}

TEST(ShowerPreset, TakesVariationsAndThePdfsCoupling) {
  EXPECT_NO_THROW(shower::validate(z_pole({"shower.scale_variations=[0.5, 2]"}).shower));
  EXPECT_NO_THROW(shower::validate(z_pole({"shower.alpha_s_from_pdf=true"}).shower));
}

TEST(HadronLevel, IsTheSameInOneRunAndInSteps) {
  TemporaryFolder const folder;
  run::Options const options{.device = device(), .seed = 5};
  run::run_chain(z_pole({"level=hadrons"}), {200}, {.events = folder / "whole.h5"}, options);
  run::run_chain(z_pole({}), {200}, {.events = folder / "partons.h5"}, options);
  run::run_shower(folder / "partons.h5", {"level=hadrons"}, {.events = folder / "steps.h5"},
                  {.device = device(), .batch = 33});
  EXPECT_TRUE(read_file(folder / "whole.h5") == read_file(folder / "steps.h5"));

  auto const again = [&](std::string const& file, Changes const& changes, std::uint64_t seed = 5) {
    run::run_shower(folder / file, changes, {}, {.device = device(), .seed = seed});
  };
  EXPECT_INPUT_ERROR(again("partons.h5", {"level=hadrons"}, 6), "leave out --seed");
  EXPECT_INPUT_ERROR(again("whole.h5", {"level=hadrons"}), "showered already");
  EXPECT_INPUT_ERROR(again("whole.h5", {"shower.enabled=false", "hadrons.gluon_mass=2"}),
                     "were hadronised with");
}

TEST(HadronLevel, NeedsTheTunedShower) {
  run::Options const options{.device = device()};
  EXPECT_INPUT_ERROR(
      run::run_chain(z_pole({"level=hadrons", "shower.enabled=false"}), {1}, {}, options),
      "needs showered partons");
  EXPECT_THAT(
      run::run_chain(z_pole({"level=hadrons", "shower.preset=gaps"}), {1}, {}, options).warnings,
      Contains(HasSubstr("are tuned with")));
}

}  // namespace
}  // namespace wellspring::test
