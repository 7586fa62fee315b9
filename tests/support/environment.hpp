#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "wellspring/core/device.hpp"
#include "wellspring/core/error.hpp"

// Tests run from the root of the repository, and read these variables:
//   WELLSPRING_TEST_DEVICE      cpu, gpu or auto (the default)
//   WELLSPRING_TEST_STATISTICS  a factor on the size of samples; 100 gives the full validation
//   WELLSPRING_TEST_LONG        1 runs on the CPU the tests that take minutes there
//   WELLSPRING_SHARED           the folder of outside files; ../shared by default
namespace wellspring::test {

/// The device under test.
Device device();

/// Another of its kind, for a thread of its own.
Device new_device();

/// MPI's launcher; nothing if the build has no MPI.
std::optional<std::string> mpiexec();

/// A sample size: `quick` in CI, and more in a validation run.
std::uint64_t statistics(double quick);

/// Whether that factor is below 1, as under compute-sanitizer, where kernels are far slower.
bool is_reduced();

/// Like statistics, for a size below which the test would make no sense.
std::uint64_t irreducible(double quick);

/// A count, such as of seeds, that is the same in a validation run, and a twentieth at the least.
int reducible(int usual);

/// Whether to run the tests that take minutes on a CPU.
bool runs_long_tests();

/// The path of an outside file or folder; nothing if it is absent, and the test must then skip.
std::optional<std::string> shared_path(std::string const& relative);

/// Prints a figure for docs/validation.md.
void report(std::string const& line);

/// A new folder that goes, with its contents, when this object does.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(TemporaryFolder const&) = delete;
  TemporaryFolder& operator=(TemporaryFolder const&) = delete;
  ~TemporaryFolder();

  std::string const& path() const { return path_; }
  std::string operator/(std::string const& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

/// Sets an environment variable while it lives.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, std::string const& value);
  ScopedVariable(ScopedVariable const&) = delete;
  ScopedVariable& operator=(ScopedVariable const&) = delete;
  ~ScopedVariable();

 private:
  std::string name_;
  std::optional<std::string> before_;
};

std::string read_file(std::string const& path);
void write_file(std::string const& path, std::string const& contents);

/// With every occurrence replaced. The test fails if there is none.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

}  // namespace wellspring::test

#define SKIP_WITHOUT_GPU() \
  if (!::wellspring::Device::gpu_available()) GTEST_SKIP() << "there is no GPU"

#define SKIP_UNLESS_LONG()                    \
  if (!::wellspring::test::runs_long_tests()) \
  GTEST_SKIP() << "it needs a GPU, or WELLSPRING_TEST_LONG=1"

/// Expects an InputError whose message holds `text`. Needs gmock.h.
#define EXPECT_INPUT_ERROR(statement, text) \
  EXPECT_THAT([&] { statement; },           \
              ::testing::ThrowsMessage<::wellspring::InputError>(::testing::HasSubstr(text)))
