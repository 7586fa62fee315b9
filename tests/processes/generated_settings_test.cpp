#include <gmock/gmock.h>

#include "support/environment.hpp"
#include "toy_process.hpp"
#include "wellspring/run/event_generator.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char const* toy_block = "Block toy\n 1 2\n 2 0\n";

class GeneratedSettings : public testing::Test {
 protected:
  GeneratedSettings() {
    write_file(folder / "run.toml",
               "[beams]\ntype = 'ee'\nsqrt_s = 500\n[model]\nparameter_card = 'param.dat'\n"
               "[integration]\nprecision = 0.01\n[shower]\nenabled = false\n");
    write_parameters("Block mass\n 25 125\nDECAY 25 0.5\n");
  }

  void write_parameters(std::string const& text) const {
    write_file(folder / "param.dat", text + toy_block);
  }
  run::Card card(std::vector<std::string> const& changes = {}) const {
    return run::read_card(folder / "run.toml", changes);
  }
  std::vector<std::string> pinned(std::vector<std::string> const& changes = {}) const {
    auto settings = card(changes).process;
    processes::pin_parameters(toy.generated(), settings);
    return *settings.generated.parameters;
  }

  TemporaryFolder folder;
  ToyProcess toy{{electron, positron, muon, antimuon, higgs}, {{{0b01100, z_boson}}}};
  run::Options options{.device = device(), .generated = &toy.generated()};
};

TEST_F(GeneratedSettings, ACardIsReadAsPeopleAndProgramsSaveIt) {
  for (char const* text : {
           "\xEF\xBB\xBF"
           "BLOCK MASS\r\n  25  1.25D+02 # MH\r\n\r\ndecay 25 .5\r\n",
           "block Mass Q= 9.1e1\r+025\t1.25d2#h\rDecay\xC2\xA0 25 5e-1\r",
           "Block SPINFO\n 1 SOFTSUSY\nDECAY 25 0.5\n 1.0 2 5 -5\n 25 7\nDECAY 6 Auto\n"
           "Block mass\n 25 125\n 25 125.0\n 6 scan:[1, 2]\nXSECTION 1.3e4 2212 2212 1 25\n 25 1\n",
       }) {
    write_parameters(text);
    EXPECT_THAT(pinned(), ElementsAre("mass 25 = 125", "decay 25 = 0.5", "toy 1 = 2", "toy 2 = 0"));
  }
  EXPECT_EQ(pinned({"model.parameters=MASS 25=1.3d2"}).front(), "mass 25 = 130");
}

TEST_F(GeneratedSettings, AFaultInACardIsNamed) {
  for (auto const& [text, message] : std::vector<std::pair<char const*, char const*>>{
           {"Block mass\n 25 125\n", "no entry 'decay 25'"},
           {"Block mass\n 25 125\nDECAY 25 Auto\n", "compute_widths"},
           {"Block mass\n 25 125,5\nDECAY 25 1\n", "param.dat:2: 'mass 25' is '125,5'"},
           {"Block mass\n 25 125\n 25 126\nDECAY 25 1\n", "another value in line 2"},
           {"Block mass\n 25 125\nDECAY 25 -1\n", "must not be negative"}}) {
    write_parameters(text);
    EXPECT_INPUT_ERROR(pinned(), message);
  }
}

TEST_F(GeneratedSettings, AMassThatTheModelFixesIsWarnedOf) {
  write_parameters("Block mass\n 25 125\n 23 91\n 13 0.106\nDECAY 25 1\n");
  auto settings = card().process;
  EXPECT_THAT(processes::pin_parameters(toy.generated(), settings),
              ElementsAre(HasSubstr("card: 'mass 13' is 0 and not 0.106")));
}

TEST_F(GeneratedSettings, SettingsThatWouldBeIgnoredAreRefused) {
  for (auto const& [change, message] : std::vector<std::pair<char const*, char const*>>{
           {"model.z_mass=90", "takes only alpha_s"},
           {"model.parameters=mass 6 = 1", "does not read"},
           {"model.parameter_card=default", "needs model.parameter_card"},
           {"process=e+ e- > j j", "was built for 'toy > line'"},
           {"order=nlo", "tree level"},
           {"beams.type=pp", "needs beams.type"},
           {"phase_space.mapping=cascade", "from its diagrams"}}) {
    EXPECT_INPUT_ERROR(run::run_bases(card({change}), folder / "grid.h5", options), message);
  }
}

TEST_F(GeneratedSettings, AGridStandsAloneAndServesNoOtherProcessOrCard) {
  std::string const grid = folder / "grid.h5";
  run::run_bases(card(), grid, options);
  write_parameters("Block mass\n 25 200\nDECAY 25 0.5\n");
  EXPECT_EQ(run::EventGenerator(grid, options).next().particles.back().mass, 125);
  EXPECT_INPUT_ERROR(run::EventGenerator(grid, options, run::changes_in_card(folder / "run.toml")),
                     "was not made with mass 25 = 200");
  EXPECT_INPUT_ERROR(run::EventGenerator(grid, {.device = device()}), "process from MadGraph");

  auto other = toy.generated();
  other.identity = "toy 4567";
  options.generated = &other;
  EXPECT_INPUT_ERROR(run::EventGenerator(grid, options), "belongs to another process");
}

TEST_F(GeneratedSettings, ACheckpointOfOtherParametersIsRefused) {
  options.checkpointing = {.path = folder / "saved", .must_stop = [] { return true; }};
  EXPECT_THROW(run::run_bases(card(), folder / "grid.h5", options), Stopped);
  write_parameters("Block mass\n 25 126\nDECAY 25 0.5\n");
  options.checkpointing = {.path = folder / "saved", .resume = true};
  EXPECT_INPUT_ERROR(run::run_bases(card(), folder / "grid.h5", options), "card");
}

}  // namespace
}  // namespace wellspring::test
