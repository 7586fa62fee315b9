#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "run/failing_kernel.hpp"
#include "support/environment.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::run {
namespace {

/// Prints the error, and returns how many files the run has left.
int fail_in_the_third_batch() {
  test::TemporaryFolder const folder;
  Options const options{.device = Device::gpu(), .batch = 1000};
  int batches = 0;
  auto const on_batch = [&](physics::EventBatch const&) {
    if (++batches == 3) test::launch_failing_kernel(options.device);
  };
  try {
    run_spring("grids/ud_w1g.h5", {}, {5000},
               {.events = folder / "a.h5", .yoda = folder / "a.yoda", .on_batch = on_batch},
               options);
  } catch (Error const& error) {
    std::fputs(error.what(), stderr);
  }
  return static_cast<int>(std::distance(std::filesystem::directory_iterator{folder.path()}, {}));
}

TEST(CudaErrorDeathTest, EndsARunWithAMessageAndNoFile) {
  SKIP_WITHOUT_GPU();
  // In a new process, since CUDA does not recover.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::exit(fail_in_the_third_batch()), testing::ExitedWithCode(0), "CUDA.*launch");
}

}  // namespace
}  // namespace wellspring::run
