#include <fmt/core.h>
#include <gmock/gmock.h>

#include "apps/programs.hpp"
#include "support/events.hpp"

namespace wellspring::test {
namespace {

std::string const spring = "spring \"$root\"/grids/ud_w1g.h5 ";

TEST_F(Programs, ShardsMergeIntoTheSingleRun) {
  must(spring + "-n 1000 --first-event 5 -o whole.h5 && shower whole.h5 -o showered.h5");
  for (int const part : {2, 0, 1}) {
    must(fmt::format("{0} -n 1e3 --first-event 5 --shard {1}/3 -o hard_{1}.h5", spring, part));
    must(fmt::format("shower hard_{0}.h5 -o part_{0}.h5", part));
  }
  EXPECT_EQ(events("hard_0.h5").size(), 334);
  must("wellspring merge hard_*.h5 -o merged.h5 && wellspring merge part_*.h5 -o merged_parts.h5");
  EXPECT_EQ(difference(events("merged.h5"), events("whole.h5")), "");
  EXPECT_EQ(difference(events("merged_parts.h5"), events("showered.h5")), "");

  must("wellspring run " + quick("ee_2j") + " -n 10 --shard 3/4 -o last.h5");
  EXPECT_EQ(events("last.h5").headers.front().number, 8);
}

TEST_F(Programs, BadShardsAreRefused) {
  expect_refusal(spring + "-n 10 -o a.h5 --shard 4/4", "counted from 0");
  expect_refusal(spring + "-n 10 -o a.h5 --shard 0/0", "no shard 0 of 0");
  expect_refusal(spring + "-n 10 -o a.h5 --shard 0/11", "the whole sample");
  for (char const* text : {"3", "/4", "1/", "-1/4", "1/2/3", "0.5/2"}) {
    expect_refusal(spring + "-n 10 -o a.h5 --shard=" + text, "such as 0/100");
  }
}

}  // namespace
}  // namespace wellspring::test
