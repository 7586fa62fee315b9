#include "wellspring/run/tune.hpp"

#include <gmock/gmock.h>

#include "support/environment.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {
namespace {

constexpr char const* card_text = R"toml(process = "e+ e- > j j"
level = "hadrons"
beams = {type = "ee", sqrt_s = 30}
integration.precision = 0.02
hadrons.decays = false

[analysis]
name = "toy"

[[analysis.histogram]]
name = "kaons"
each = "particles(k+, k-)"
value = "xp"
edges = [0, 0.1, 0.3, 1]
reference = "/toy/kaons"

[[analysis.histogram]]
name = "protons"
value = "sqrt_s"
profile = "count(particles(proton, proton~))"
edges = [29, 31]
reference = "/toy/protons"
)toml";

class Tune : public testing::Test {
 protected:
  run::TuneResult tune(std::vector<std::string> ranges, std::string const& text = card_text) {
    return run::tune(run::parse_card(text),
                     {.ranges = std::move(ranges),
                      .data = {folder_ / "data.yoda"},
                      .events = 3000,
                      .rounds = 2,
                      .model_error = 0},
                     {.device = device()});
  }

  void make_data(std::uint64_t events, std::vector<std::string> const& changes = {}) {
    run::run_chain(run::parse_card(card_text, "the card", changes), {events},
                   {.yoda = folder_ / "data.yoda"}, {.device = device(), .seed = 2});
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Tune, FindsTheParametersOfItsOwnEvents) {
  double const truth[] = {0.9, 0.45};
  make_data(3000, {"hadrons.strange_decay=0.9", "hadrons.baryon_decay=0.45"});
  auto const result = tune({"hadrons.strange_decay=0.2:1.4", "hadrons.baryon_decay=0:0.8"});
  for (int i = 0; i < 2; ++i) {
    auto const& found = result.parameters[i];
    EXPECT_LT(found.error, 0.25 * truth[i]) << found.key;
    EXPECT_NEAR(found.value, truth[i], 4 * found.error) << found.key;
  }
  EXPECT_EQ(result.total.bins, 4U);
  EXPECT_LT(result.total.chi2, 20);
  EXPECT_EQ(run::parse_card(run::to_toml(result)).hadrons.clusters.strange_decay,
            result.parameters[0].value);
}

TEST_F(Tune, RefusesWhatItCannotFit) {
  make_data(100);
  EXPECT_INPUT_ERROR(tune({"shower.cutoff=2"}), "a rising range");
  EXPECT_INPUT_ERROR(tune({"shower.cutof=1:2"}), "did you mean 'shower.cutoff'");
  EXPECT_INPUT_ERROR(tune({"shower.alpha_s_loops=1:2"}), "a whole number");
  EXPECT_INPUT_ERROR(tune({"hadrons.gluon_mass=0.7:30"}), "hadrons.gluon_mass is 30");
  EXPECT_INPUT_ERROR(tune({"shower.cutoff=1:2", "shower.cutoff=1:3"}), "twice");
  EXPECT_INPUT_ERROR(tune({}, replaced(card_text, "0.1, 0.3", "0.2, 0.3")), "where its data");
  EXPECT_INPUT_ERROR(tune({}, replaced(card_text, "/toy/", "/other/")), "the data have none");
}

}  // namespace
}  // namespace wellspring::test
