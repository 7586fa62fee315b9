#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "apps/programs.hpp"
#include "foreign_events/lhe_text.hpp"

namespace wellspring::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class ProgramsUnderMpi : public Programs {
 protected:
  void SetUp() override {
    if (!mpiexec()) GTEST_SKIP() << "the build has no MPI";
  }

  /// The start of a command. A hang ends with the status 124. Open MPI leaks from modules that it
  /// has unloaded, which LeakSanitizer cannot suppress by name, and ThreadSanitizer faults its
  /// transports other than shared memory.
  static std::string on(int ranks, std::string const& wrapper = "") {
    return fmt::format(
        "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
        "OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "
        "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader LSAN_OPTIONS=detect_leaks=0; "
        "under='timeout 120 {} -n {} {}'; ",
        *mpiexec(), ranks, wrapper);
  }

  /// Starts each rank through a script, which may treat it by its $rank.
  std::string through(std::string const& script) const {
    write_file(scripts_ / "wrapper.sh",
               "rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}\n" + script + "\n");
    return "sh " + scripts_ / "wrapper.sh";
  }

  static std::size_t count_errors(std::string const& text) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find(": error: ", at)) != text.npos; ++at) ++count;
    return count;
  }

  std::string const spring = "spring \"$root\"/grids/ud_w1g.h5 -q ";

 private:
  TemporaryFolder scripts_;
};

TEST_F(ProgramsUnderMpi, WriteTheFilesOfOneRank) {
  for (int const ranks : {1, 2, 4}) {
    must(on(ranks) +
         fmt::format("bases {1} -o grid_{0}.h5 && "
                     "spring grid_{0}.h5 -n 3001 -o hard_{0}.h5 --set variations.scales=true && "
                     "shower hard_{0}.h5 -o {0}.lhe.gz --yoda {0}.yoda --json {0}.json",
                     ranks, quick("pp_wp2j")));
    for (char const* name : {"grid_{}.h5", "hard_{}.h5", "{}.lhe.gz", "{}.yoda"}) {
      EXPECT_TRUE(
          are_equal(fmt::format(fmt::runtime(name), ranks), fmt::format(fmt::runtime(name), 1)))
          << name << ranks;
    }
  }
  for (char const* key : {"trials", "emissions", "sum_of_weights", "warnings"}) {
    EXPECT_EQ(json("4.json")[key], json("1.json")[key]) << key;
  }
  EXPECT_GT(json("4.json")["seconds"]["communication"], 0);
}

TEST_F(ProgramsUnderMpi, KeepTheTagsOfEachEvent) {
  FileText file;
  for (int i = 0; i < 9; ++i) file.events += EventText{.after = fmt::format("<a{}/>", i)}.text();
  write_file(folder / "hard.lhe", file.text());
  must("shower hard.lhe -o one.lhe; " + on(2) + "shower hard.lhe --batch 2 -o two.lhe");
  EXPECT_TRUE(are_equal("one.lhe", "two.lhe"));
  EXPECT_THAT(read_file(folder / "two.lhe"), testing::HasSubstr("<a3></a3>"));
}

TEST_F(ProgramsUnderMpi, RunAllStagesEvenForFewerEventsThanRanks) {
  for (int const events : {2, 1000}) {
    std::string const command = fmt::format("wellspring run {} -n {}", quick("pp_z_nlo"), events);
    must(command + " -o one.h5 --yoda one.yoda --scan shower.cutoff=2");
    must(on(4) + command + " -o four.h5 --yoda four.yoda --scan shower.cutoff=2");
    for (std::string const ending : {".h5", ".yoda", "_cutoff_2.yoda"}) {
      EXPECT_TRUE(are_equal("four" + ending, "one" + ending)) << ending;
    }
  }
}

TEST_F(ProgramsUnderMpi, ResumeWithAnotherNumberOfRanks) {
  std::string const command = spring + "-n 2000 --batch 100 --resume -o ";
  must(command + "whole.h5");
  for (int const ranks : {3, 1}) {
    Outcome const stopped = run(on(ranks) + command + "x.h5 --max-time 0");
    EXPECT_EQ(stopped.status, 1);
    EXPECT_THAT(stopped.err, HasSubstr("stopped at the time limit"));
  }
  must(on(2) + command + "x.h5");
  EXPECT_TRUE(are_equal("x.h5", "whole.h5"));
  EXPECT_THAT(files(), testing::ElementsAre("whole.h5", "x.h5"));
}

TEST_F(ProgramsUnderMpi, EndWithOneMessageIfAnyRankFails) {
  auto const expect = [&](std::string const& command, int status, char const* cause) {
    Outcome const outcome = run(command);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(count_errors(outcome.err), 1) << outcome.err;
    EXPECT_THAT(files(), IsEmpty());
  };
  expect(on(3) + "spring absent.h5 -n 1 -o x.h5", 2, "absent.h5");
  expect(on(3) + spring + "-n 1e4 -o absent/x.h5", 2, "cannot write");
  expect(on(3, through(R"(exec "$@" --seed $rank)")) + spring + "-n 10 -o x.h5", 2,
         "differ in their seed");
  expect(on(3, through(R"([ $rank = 2 ] && set -- "$@" --max-memory 1M --batch 1e6; exec "$@")")) +
             spring + "-n 1e7 -o x.h5",
         1, "on rank 2: the memory limit");
}

TEST_F(ProgramsUnderMpi, EndWithoutAFileIfARankDies) {
  std::string const kill = R"([ $rank = 1 ] && (
    until ls x.h5.checkpoint > /dev/null 2>&1; do sleep 0.05; done; kill -KILL $$) &
    exec "$@")";
  Outcome const outcome =
      run(on(2, through(kill)) + spring + "-n 1e8 --batch 100 -o x.h5 --checkpoint-interval 0");
  EXPECT_NE(outcome.status, 0);
  EXPECT_NE(outcome.status, 124);
  EXPECT_THAT(outcome.err, HasSubstr("rank 1"));
  EXPECT_THAT(files(), Not(testing::Contains("x.h5")));
}

TEST_F(ProgramsUnderMpi, MayEachMakeARunOfTheirOwn) {
  must(on(2, through(R"(exec "$@" --shard $rank/2 -o $rank.h5)")) + spring + "-n 9 --no-mpi");
  EXPECT_EQ(events("1.h5").headers.front().number, 5);
  std::string const once = must("wellspring info 0.h5").out;
  EXPECT_EQ(must(on(2) + "wellspring info 0.h5").out, once);
}

TEST_F(ProgramsUnderMpi, RefuseTheLauncherOfAnotherMpi) {
  std::string const launch = "export PMI_SIZE=4 PMI_RANK=0; " + on(1) + "under=; ";
  expect_refusal(launch + spring + "-n 9 -o x.h5", "does not suit the MPI library");
  must(launch + spring + "-n 9 -o x.h5 --no-mpi");
}

TEST_F(Programs, RefuseToBeSeveralTasksOfSrunWithoutPmi) {
  std::string const spring = "spring \"$root\"/grids/ud_w1g.h5 -n 9 -o x.h5";
  std::string const job = "export SLURM_NTASKS=4 SLURM_PROCID=0; ";
  std::string const step = job + "export SLURM_STEP_NUM_TASKS=4; ";
  expect_refusal(step + spring, "srun --mpi=pmix");
  must(step + spring + " --no-mpi");
  expect_refusal(step + "wellspring convert x.h5 -o x.lhe", "--no-mpi");
  must(job + spring);
  must(job + "export SLURM_STEP_NUM_TASKS=1; " + spring);
}

}  // namespace
}  // namespace wellspring::test
