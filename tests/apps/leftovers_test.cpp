#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "apps/programs.hpp"

namespace wellspring::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string const spring = "spring \"$root\"/grids/ud_w1g.h5 -q ";

/// Starts a command as the job $job, and waits until it has a temporary file of `output`. `env`
/// undoes the shell's ignoring of SIGINT in the background.
std::string started(std::string const& command, std::string const& output) {
  return fmt::format(
      "(under='exec env --default-signal=INT'; {}) & job=$!; "
      "until [ -n \"$(find . -name '{}.partial-*' -size +0)\" ] || ! kill -0 $job; "
      "do sleep 0.01; done; ",
      command, output);
}

class ProgramsThatAreKilled : public Programs {};

TEST_F(ProgramsThatAreKilled, LeaveNothingAfterASignal) {
  must(spring + "-n 5e4 --seed 1 -o a.h5 && " + spring + "-n 1e3 --seed 2 -o b.h5");
  for (char const* command : {"convert a.h5", "merge a.h5 b.h5"}) {
    for (int const signal : {SIGINT, SIGTERM, SIGHUP}) {
      std::string const job = fmt::format("wellspring {} -o x.lhe.gz --json x.json", command);
      EXPECT_EQ(
          run(started(job, "x.lhe.gz") + fmt::format("kill -{} $job; wait $job", signal)).status,
          128 + signal);
      EXPECT_THAT(files(), ElementsAre("a.h5", "b.h5")) << command << signal;
    }
  }
}

TEST_F(ProgramsThatAreKilled, AreClearedUpAfterByTheNextRun) {
  must(spring + "-n 10 -o a.h5");
  std::string const endless = spring + "-n 1e9 --batch 100 -o x.lhe --json x.json ";
  for (char const* interval : {"0", "1h"}) {
    run(started(endless + "--checkpoint-interval " + interval, "x.lhe") +
        "sleep 0.2; kill -KILL $job; wait $job");
    ASSERT_THAT(files(), testing::Contains(StartsWith("x.lhe.partial-")));
    must(spring + "-n 10 -o x.lhe --json x.json");
    EXPECT_THAT(files(), ElementsAre("a.h5", "x.json", "x.lhe"));
  }
  run(started(endless, "x.lhe") + "kill -KILL $job; wait $job");
  must("wellspring convert a.h5 -o x.lhe --json x.json");
  EXPECT_THAT(files(), ElementsAre("a.h5", "x.json", "x.lhe"));
}

TEST_F(ProgramsThatAreKilled, AreToldFromLiveRunsOnAnyHost) {
  std::string const elsewhere = "x.lhe.partial-0123456789ab-0123456789ab-77";
  write_file(folder / elsewhere, "");
  std::string const listing =
      must(started(spring + "-n 1e9 --batch 100 -o x.lhe", "x.lhe") + "kill -STOP $job; " + spring +
           "-n 10 -o x.lhe; ls x.lhe.partial-*-$job; kill -KILL $job; wait $job; true")
          .out;
  EXPECT_THAT(listing, StartsWith("x.lhe.partial-"));
  must(spring + "-n 10 -o x.lhe");
  EXPECT_THAT(files(), ElementsAre("x.lhe", elsewhere));
  must("touch -d '2 days ago' " + elsewhere + "; " + spring + "-n 10 -o x.lhe");
  EXPECT_THAT(files(), ElementsAre("x.lhe"));
}

TEST_F(ProgramsThatAreKilled, KeepWhatACheckpointRefersTo) {
  must("mkdir saved; " + spring + "-n 10 -o a.h5");
  for (char const* place : {"", "--checkpoint saved/work"}) {
    std::string const command = spring + "-n 1000 --batch 100 --resume -o x.lhe " + place;
    ASSERT_EQ(run(command + " --max-time 0").status, 1);
    must("wellspring convert a.h5 -o x.lhe");
    EXPECT_THAT(must(command).err, Not(HasSubstr("made again")));
    EXPECT_THAT(files(), ElementsAre("a.h5", "saved", "x.lhe"));

    ASSERT_EQ(run(command + " --max-time 0").status, 1);
    must("rm -f x.lhe.checkpoint saved/work; wellspring convert a.h5 -o x.lhe");
    EXPECT_THAT(files(), ElementsAre("a.h5", "saved", "x.lhe"));
  }
}

}  // namespace
}  // namespace wellspring::test
