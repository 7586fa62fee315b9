#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "support/environment.hpp"
#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::physics {
namespace {

class FalseSizes : public testing::Test {
 protected:
  void TearDown() override { EXPECT_LT(peak_kilobytes() - peak_before_, 100'000); }

  /// A copy of a file, with all occurrences of a piece replaced, and without a text's checksum.
  std::string with(std::string const& path, std::string const& piece, std::string const& other) {
    std::string text = test::replaced(test::read_file(path), piece, other);
    for (char const* mark : {"wellspring_format", "wellspring_checksum"}) {
      if (text.find(mark) != std::string::npos) text = test::replaced(text, mark, "removed");
    }
    test::write_file(folder / "false", text);
    return folder / "false";
  }

  static std::string bytes_of(std::uint64_t size) {
    return {reinterpret_cast<char const*>(&size), sizeof size};
  }

  test::TemporaryFolder folder;

 private:
  static long peak_kilobytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  }

  long peak_before_ = peak_kilobytes();
};

TEST_F(FalseSizes, InHdf5AllocateNothing) {
  std::string const path = folder / "true.h5";
  auto file = Hdf5File::create(path, path);
  file.write("/values", std::vector<double>(1237));
  file.close();
  for (std::uint64_t const size : {1ULL << 29, 1ULL << 60}) {
    EXPECT_INPUT_ERROR(
        Hdf5File::open(with(path, bytes_of(1237), bytes_of(size))).read<double>("/values"),
        "/values");
  }
}

TEST_F(FalseSizes, InLesHouchesAllocateNothing) {
  std::string const path = "tests/event_files/version_2.lhe";
  EXPECT_INPUT_ERROR(open_event_file(with(path, " -4 1\n", " -4 2000000000\n")), "NPRUP");
  auto const events = open_event_file(with(path, "\"1\">\n4 ", "\"1\">\n2000000000 "))->read(9);
  ASSERT_EQ(events.size(), 2);
  EXPECT_FALSE(events.headers[0].failed);
  EXPECT_TRUE(events.headers[1].failed);
}

TEST_F(FalseSizes, InHepmcAllocateNothing) {
  for (char const* line : {"E 1 2000000000 4\n", "E 1 1 2000000000\n"}) {
    EXPECT_THROW(
        open_event_file(with("tests/event_files/version_2.hepmc", "E 1 1 4\n", line))->read(9),
        InputError);
  }
}

}  // namespace
}  // namespace wellspring::physics
