#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "support/environment.hpp"
#include "wellspring/core/detail/atomic_file.hpp"
#include "wellspring/core/detail/hdf5_stream.hpp"
#include "wellspring/core/detail/partial_files.hpp"

namespace wellspring {
namespace {

namespace fs = std::filesystem;
using Writer = PartialFile::Writer;

void write_hdf5(std::string const& path) {
  auto file = Hdf5File::create(path, path);
  file.write_text("/group/text", "some text");
  file.close();
}

/// The library would fail to get its lock here, as it does on a file system that has none.
TEST(Hdf5File, TakesNoLock) {
  test::TemporaryFolder const folder;
  int const holder = open((folder / "x.h5").c_str(), O_RDWR | O_CREAT, 0600);
  ASSERT_EQ(flock(holder, LOCK_EX), 0);
  write_hdf5(folder / "x.h5");
  EXPECT_EQ(Hdf5File::open(folder / "x.h5").read_text("/group/text"), "some text");
  close(holder);
}

TEST(Hdf5File, HasTheFirstSuperblockAndRefusesACutSeal) {
  test::TemporaryFolder const folder;
  write_hdf5(folder / "x.h5");
  std::size_t const unsealed = fs::file_size(folder / "x.h5");
  Hdf5File::seal(folder / "x.h5", "x.h5");
  std::string const bytes = test::read_file(folder / "x.h5");
  EXPECT_EQ(bytes.at(8), 0);
  for (std::size_t size = unsealed + 1; size < bytes.size(); ++size) {
    test::write_file(folder / "x.h5", bytes.substr(0, size));
    EXPECT_INPUT_ERROR(Hdf5File::open(folder / "x.h5"), "truncated or damaged");
  }
}

TEST(Hdf5Stream, LabelsTenThousandColumns) {
  test::TemporaryFolder const folder;
  std::vector<std::string> labels(10'009);
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = "weight " + std::to_string(i);
  std::vector<double> const rows(2 * labels.size(), 0.5);
  Hdf5Stream stream{folder / "x.h5"};
  stream.begin({{"/wide", Hdf5File::Type::f64, labels.size(), 2}, {"/last", Hdf5File::Type::f64}});
  stream.append(0, bytes_of(rows));
  stream.append(1, bytes_of(rows));
  stream.finish([&](Hdf5File& file) { file.write_labels("/wide", "names", labels); });
  auto const file = Hdf5File::open(folder / "x.h5");
  EXPECT_EQ(file.read_labels("/wide"), labels);
  EXPECT_EQ(file.read<double>("/wide"), rows);
  EXPECT_EQ(file.read<double>("/last"), rows);
}

TEST(PartialFiles, TellWhetherTheirWriterLives) {
  test::TemporaryFolder const folder;
  auto const writers = [&] {
    std::vector<Writer> found;
    for (auto const& file : partial_files_of(folder / "x")) found.push_back(file.writer);
    return found;
  };
  auto const is_whole = [](std::string const& /*path*/) { return true; };
  std::string tag;
  {
    AtomicFile file{folder / "x"};
    tag = file.keep();
    EXPECT_EQ(writers(), std::vector{Writer::running});
    EXPECT_FALSE(AtomicFile{folder / "x"}.adopt(tag, is_whole));
  }
  EXPECT_EQ(writers(), std::vector{Writer::gone});

  std::string const elsewhere = folder / ("x.partial-" + tag + "-0123456789ab-1");
  fs::rename(folder / ("x.partial-" + tag), elsewhere);
  EXPECT_EQ(writers(), std::vector{Writer::unknown});
  fs::last_write_time(elsewhere, fs::file_time_type::clock::now() - std::chrono::hours{25});
  EXPECT_EQ(writers(), std::vector{Writer::gone});

  AtomicFile resumed{folder / "x"};
  EXPECT_TRUE(resumed.adopt(tag, is_whole));
  for (char const* name : {"x.partial-notes", "x.partial-0123456789ab.txt", "xy.partial-"}) {
    test::write_file(folder / name, "a user's file");
  }
  EXPECT_EQ(writers(), std::vector{Writer::running});
}

}  // namespace
}  // namespace wellspring
