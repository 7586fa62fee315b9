#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "apps/programs.hpp"
#include "support/events.hpp"

namespace wellspring::test {
namespace {

using testing::HasSubstr;

TEST_F(Programs, ShowerOurLesHouchesFilesAsTheirHdf5Twins) {
  std::string const spring = "spring \"$root\"/grids/ud_w1g.h5 -n 50 --first-event 9 --seed 4 -o ";
  must(spring + "hard.h5 && " + spring + "hard.lhe.gz");
  must("shower hard.h5 -o a.h5 --json a.json && shower hard.lhe.gz -o b.h5 --json b.json");
  auto const expected = events("a.h5");
  auto found = events("b.h5");
  // A Les Houches file has no trials, and its weights make up for that.
  found.weights = expected.weights;
  for (std::size_t i = 0; i < found.size(); ++i) {
    found.headers[i].trials = expected.headers.at(i).trials;
  }
  EXPECT_EQ(difference(found, expected), "");
  for (char const* key : {"cross_section_pb", "error_pb", "card", "seed", "warnings"}) {
    EXPECT_EQ(json("b.json").at(key), json("a.json").at(key)) << key;
  }
}

TEST_F(Programs, TakeTheShowersSettingsFromACard) {
  must("spring \"$root\"/grids/ee_2j.h5 -n 5 -o hard.h5");
  write_file(folder / "card.toml", "[shower]\ncutoff = 3\nalpha_s_mz = 0.11\n");
  must("shower hard.h5 --card card.toml --set shower.cutoff=4 --json x.json");
  auto const card = json("x.json").at("card").get<std::string>();
  EXPECT_THAT(card, HasSubstr("cutoff = 4\n"));
  EXPECT_THAT(card, HasSubstr("alpha_s_mz = 0.11\n"));
  expect_refusal("shower hard.h5 --card card.toml --json card.toml", "also an input");
  write_file(folder / "card.toml", "[shower]\ncutof = 3\n");
  expect_refusal("shower hard.h5 --card card.toml", "did you mean 'shower.cutoff'");
}

TEST_F(Programs, ScanAsSeparateRunsWould) {
  must("spring \"$root\"/grids/ud_w1g.h5 -n 200 -o hard.h5");
  must(
      "shower hard.h5 --yoda s.yoda --batch 64 --json s.json --scan shower.cutoff=2,4.5 "
      "--scan shower.alpha_s_mz=0.11");
  EXPECT_EQ(json("s.json").at("scan").size(), 3);
  for (auto const& [file, change] : {std::pair{"s.yoda", "cutoff=default"},
                                     {"s_cutoff_4.5.yoda", "cutoff=4.5"},
                                     {"s_alpha_s_mz_0.11.yoda", "alpha_s_mz=0.11"}}) {
    must(std::string{"shower hard.h5 --yoda alone.yoda --set shower."} + change);
    EXPECT_TRUE(read_file(folder / file) == read_file(folder / "alone.yoda")) << file;
  }

  must("wellspring run" + quick("ee_2j") + "-n 100 --yoda r.yoda --scan shower.cutoff=3");
  must("wellspring run" + quick("ee_2j") + "-n 100 --yoda alone.yoda --set shower.cutoff=3");
  EXPECT_TRUE(read_file(folder / "r_cutoff_3.yoda") == read_file(folder / "alone.yoda"));

  std::string const scan = "shower hard.h5 --yoda x.yoda --scan ";
  expect_refusal(scan + "shower.cutoff=2,", "--scan is given");
  expect_refusal(scan + "cuts.jet_pt=2", "--scan is given");
  expect_refusal(scan + "shower.cutoff=2,2.0", "two outputs");
  expect_refusal(scan + "shower.cutoff=2,0", "cutoff is 0");
  expect_refusal(scan + "shower.cutoff=2 --set shower.enabled=false", "needs the shower");
  expect_refusal("shower hard.h5 --scan shower.cutoff=2", "--yoda");
}

}  // namespace
}  // namespace wellspring::test
