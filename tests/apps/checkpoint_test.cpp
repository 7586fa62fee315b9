#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <random>

#include "apps/programs.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

std::string const spring = "spring \"$root\"/grids/ud_w1g.h5 -q ";

class ProgramsThatStop : public Programs {
 protected:
  /// Kills a command at random moments, and resumes it, until it has been killed 25 times, or
  /// fewer if samples are reduced. It writes to the folder x/.
  void kill_and_resume(std::string const& command, std::vector<std::string> const& outputs) {
    int kills = reducible(25);
    std::string const resumed = command + " -q --resume --checkpoint-interval 0.01";
    must("mkdir x");
    Stopwatch const unbroken;
    must(resumed);
    std::uniform_real_distribution<double> moment{0.001, unbroken.seconds()};
    must("mv x whole && mkdir x");
    std::mt19937 random{8};
    int from_checkpoints = 0;
    for (int status = 1; kills > 0 || status != 0;) {
      from_checkpoints += fs::exists(folder / ("x/" + outputs.front() + ".checkpoint")) ? 1 : 0;
      std::string const killer =
          kills > 0 ? fmt::format("under='timeout -s KILL {:.4f}'; ", moment(random)) : "";
      Outcome const outcome = run(killer + resumed);
      status = outcome.status;
      ASSERT_THAT(status, testing::AnyOf(0, 128 + SIGKILL)) << outcome.err;
      for (auto const& name : outputs) {
        if (status != 0 && !fs::exists(folder / ("x/" + name))) continue;
        ASSERT_TRUE(are_equal("x/" + name, "whole/" + name)) << name;
      }
      if (status == 0) {
        ASSERT_EQ(must("ls x").out, must("ls whole").out);
        must("rm x/*");
      } else {
        --kills;
      }
    }
    // A GPU spends most of so short a run on starting.
    if (!device().is_gpu()) {
      EXPECT_GT(from_checkpoints, 0);
    }
  }
};

TEST_F(ProgramsThatStop, ResumeAnIntegrationAfterAnyKill) {
  kill_and_resume("bases" + quick("pp_wp1j") + "-o x/grid.h5", {"grid.h5"});
}

TEST_F(ProgramsThatStop, ResumeAGenerationAfterAnyKill) {
  kill_and_resume(spring + "-n 2e4 --batch 1000 -o x/a.lhe.gz", {"a.lhe.gz"});
}

TEST_F(ProgramsThatStop, ResumeAShowerAfterAnyKill) {
  must(fmt::format("{} -n {} -o hard.h5", spring, reducible(3000)));
  std::string const name = "a.hepmc";
  kill_and_resume("shower hard.h5 --batch 200 --yoda x/a.yoda -o x/" + name, {name, "a.yoda"});
}

TEST_F(ProgramsThatStop, ResumeAllStagesAfterAnyKill) {
  kill_and_resume(fmt::format("wellspring run {} -n {} --batch 1000 -o x/a.h5 --yoda x/a.yoda",
                              quick("ud_w1g"), reducible(10'000)),
                  {"a.h5", "a.yoda"});
}

TEST_F(ProgramsThatStop, SaveOnASignal) {
  // The launcher passes the signal on, since a job in the background would ignore SIGINT.
  for (char const* signal : {"TERM", "INT"}) {
    Outcome const outcome = run(fmt::format(
        "under='exec timeout --foreground -k 60 100'; {} -n 1e9 --batch 100 -o x.h5 --resume & "
        "while kill -0 $! && [ -z \"$(find . -name 'x.h5.partial-*' -newer . -size +0)\" ]; "
        "do sleep 0.2; done; "
        "kill -{} $!; wait $!",
        spring, signal));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                testing::ContainsRegex("stopped on request after .* saved in 'x.h5.checkpoint'"));
    EXPECT_THAT(files(), ElementsAre("x.h5.checkpoint", testing::StartsWith("x.h5.partial-")));
  }
}

TEST_F(ProgramsThatStop, MakeProgressHoweverShortTheTimeAndKeepTheirSummary) {
  std::string const command =
      "wellspring run" + quick("ee_2j") + "-n 100 --threads 2 --resume --scan shower.cutoff=2 ";
  must(command + "--yoda whole.yoda --json whole.json");
  int runs = 1;
  for (; run(command + "--yoda x.yoda --json x.json --max-time 00:00:00").status == 1; ++runs) {
    ASSERT_LT(runs, 100);
  }
  EXPECT_GT(runs, 10);
  EXPECT_TRUE(are_equal("x_cutoff_2.yoda", "whole_cutoff_2.yoda"));
  auto whole = json("whole.json"), resumed = json("x.json");
  for (auto* summary : {&whole, &resumed}) {
    summary->erase("seconds");
    (*summary)["scan"][0].erase("yoda");
  }
  EXPECT_EQ(resumed, whole);
}

TEST_F(ProgramsThatStop, RefuseACheckpointThatIsDamagedOrOfAnotherRun) {
  std::string const command = spring + "--batch 100 -o x.h5 ";
  ASSERT_EQ(run(command + "-n 1000 --max-time 0").status, 1);
  expect_refusal(command + "--resume -n 999", "differs in its events");
  expect_refusal(command + "--resume -n 1000 --seed 2", "differs in its seed");
  expect_refusal(command + "--resume -n 1000 --set variations.scales=true", "differs in its card");
  expect_refusal(command + "--resume -n 1000 --format lhe", "differs in its outputs");
  expect_refusal("spring \"$root\"/grids/ud_w0g.h5 --resume -n 1000 -o x.h5",
                 "differs in its input");

  std::string bytes = read_file(folder / "x.h5.checkpoint");
  bytes[bytes.size() / 2] ^= 1;
  write_file(folder / "x.h5.checkpoint", bytes);
  expect_refusal(command + "--resume -n 1000", "is damaged");
  EXPECT_THAT(must(command + "-n 1000").err, HasSubstr("starts anew"));
  EXPECT_THAT(files(), ElementsAre("x.h5"));

  expect_refusal(spring + "-n 1 -o y.h5 --checkpoint x.h5", "is not a checkpoint");
  expect_refusal(spring + "-n 1 -o y.h5 --checkpoint y.h5", "two outputs");
  expect_refusal(spring + "-n 1 -o - --resume", "a pipe");
  for (char const* time : {"soon", "-1", "1:30", "2 weeks", "''"}) {
    expect_refusal(spring + "-n 1 -o y.h5 --max-time=" + "\"" + time + "\"", "a time such as");
  }
}

TEST_F(ProgramsThatStop, MakeTheEventsAgainIfTheUnfinishedFileIsGone) {
  std::string const command = spring + "-n 1000 --batch 100 --resume -o ";
  must(command + "whole.lhe");
  ASSERT_EQ(run(command + "x.lhe --max-time 0").status, 1);
  EXPECT_THAT(must("rm x.lhe.partial-*; " + command + "x.lhe").err, HasSubstr("made again"));
  EXPECT_TRUE(are_equal("x.lhe", "whole.lhe"));
}

TEST_F(ProgramsThatStop, MakeTheEventsAgainIfTheUnfinishedFileIsDamaged) {
  std::string const command = spring + "-n 10000 --batch 1000 --threads 1 --resume -o ";
  for (std::string const format : {".lhe", ".lhe.gz", ".hepmc", ".h5"}) {
    std::string const name = "x" + format, resumed = command + name;
    must(fmt::format("{}whole{}", command, format));
    // The first batches are small, and gzip writes nothing until it has some blocks.
    std::string partial, bytes;
    while (bytes.size() < 10'000) {
      ASSERT_EQ(run(resumed + " --max-time 0").status, 1);
      partial = folder / must(fmt::format("printf %s {}.partial-*", name)).out;
      bytes = read_file(partial);
    }
    write_file(partial, bytes.replace(bytes.size() - 100, 4, "ZZZZ"));
    EXPECT_THAT(must(resumed).err, HasSubstr("made again")) << format;
    EXPECT_TRUE(are_equal(name, "whole" + format)) << format;
    EXPECT_FALSE(fs::exists(partial));
  }
}

TEST_F(ProgramsThatStop, GoOnOnceTheDiskHasRoomAgain) {
  std::string const command = spring + "-n 5000 --batch 100 --resume --checkpoint-interval 0 -o ";
  must(command + "whole.h5");
  Outcome const full = run("ulimit -f 2500; " + command + "x.h5");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write 'x.h5': File too large"));
  EXPECT_THAT(files(), testing::Contains("x.h5.checkpoint"));
  must(command + "x.h5");
  EXPECT_TRUE(are_equal("x.h5", "whole.h5"));
}

TEST_F(Programs, FitIntoTheMemoryThatTheyAreGiven) {
  std::string const command =
      fmt::format("wellspring run {} -n {} ", quick("pp_wp1j"), reducible(20'000));
  must(command + "-o free.h5 --yoda free.yoda");
  must(command + "-o tight.h5 --yoda tight.yoda --max-memory '0.02 GiB'");
  EXPECT_TRUE(are_equal("tight.h5", "free.h5"));
  EXPECT_TRUE(are_equal("tight.yoda", "free.yoda"));

  Outcome const outcome = run(command + "-o x.h5 --yoda x.yoda --max-memory 1M");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("memory limit of 1048576 bytes is too low"));
  expect_refusal(command + "-o x.h5 --max-memory 500", "1MB or more");
}

}  // namespace
}  // namespace wellspring::test
