#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"
#include "wellspring/run/file_tools.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::run {
namespace {

/// One to three faults of the kinds that disks and copies cause. Half are near the file's ends,
/// where its structures are.
std::string damaged(std::string bytes, std::mt19937_64& random) {
  for (auto faults = 1 + random() % 3; faults > 0 && !bytes.empty(); --faults) {
    std::size_t const reach = random() % 2 == 0 ? bytes.size() : 3000;
    std::size_t at = random() % std::min(reach, bytes.size());
    if (random() % 2 == 0) at = bytes.size() - 1 - at;
    std::size_t const length = std::min<std::size_t>(1 << random() % 13, bytes.size() - at);
    switch (random() % 8) {
      case 0:
        bytes.resize(at);
        break;
      case 1:
        bytes.replace(at, length, length, '\0');
        break;
      case 2:
        bytes.erase(at, length);
        break;
      case 3:
        bytes.insert(at, bytes.substr(at, length));
        break;
      case 4:
        for (std::size_t i = 0; i < length; ++i) bytes[at + i] = static_cast<char>(random());
        break;
      default:
        bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
    }
  }
  return bytes;
}

class Damage : public testing::Test {
 protected:
  /// `contents(path)` gives all that is read from a file, as bytes.
  template <class Contents>
  void expect_errors_or_the_same(std::string const& path, int copies, Contents const& contents) {
    std::string const whole = test::read_file(path), right = contents(path);
    std::mt19937_64 random{8};
    int refused = 0;
    for (std::uint64_t i = 0; i < test::statistics(copies); ++i) {
      test::write_file(copy, damaged(whole, random));
      try {
        ASSERT_TRUE(contents(copy) == right) << path << ", copy " << i;
      } catch (InputError const&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, copies * 9 / 10) << path;
  }

  std::string make_events(std::string const& name) const {
    run_spring("grids/ud_w1g.h5", {"variations.scales=true"}, {30, 7}, {folder / name}, options);
    return folder / name;
  }

  std::string converted(std::string const& path) const {
    convert_events(path, {folder / "converted.lhe"}, options);
    return test::read_file(folder / "converted.lhe");
  }

  test::TemporaryFolder folder;
  std::string const copy = folder / "copy";
  Options const options{.device = Device::cpu(1), .batch = 7};
};

TEST_F(Damage, ToAGridIsRefusedOrChangesNothing) {
  bases::save_grid(bases::load_grid("grids/ud_w0g.h5"), folder / "grid.h5");
  expect_errors_or_the_same(folder / "grid.h5", 400, [](std::string const& path) {
    auto grid = bases::load_grid(path);
    State state;
    bases::transfer(state, grid);
    return state.bytes();
  });
}

TEST_F(Damage, ToEventsIsRefusedOrChangesNothing) {
  auto const contents = [&](std::string const& path) { return converted(path); };
  expect_errors_or_the_same(make_events("a.h5"), 400, contents);
  expect_errors_or_the_same(make_events("a.lhe"), 150, contents);
  expect_errors_or_the_same(make_events("a.lhe.gz"), 100, contents);
  expect_errors_or_the_same(make_events("a.hepmc"), 150, contents);
}

TEST_F(Damage, ThatLeavesNothingOfTheSealIsRefusedBeforeHdf5SeesIt) {
  constexpr std::size_t seal_bytes = 80;
  std::string const whole = test::read_file(make_events("a.h5"));
  std::string const unsealed = whole.substr(0, whole.size() - seal_bytes);
  for (std::size_t const count : {1, 8, 79, 80, 81, 185, 5000}) {
    for (char const byte : {'\0', 'x'}) {
      test::write_file(copy, unsealed + std::string(count, byte));
      EXPECT_INPUT_ERROR(physics::open_event_file(copy), "bytes after HDF5's end");
    }
  }
  for (std::string const& intact : {unsealed, whole + std::string(512, '\0')}) {
    test::write_file(copy, intact);
    EXPECT_EQ(physics::open_event_file(copy)->read(99).size(), 30);
  }
}

TEST_F(Damage, IsNotWhatAnEditorDoesToLineEnds) {
  std::string const text = test::read_file(make_events("a.lhe"));
  std::string saved = "\xEF\xBB\xBF";
  for (char const c : text) saved += c == '\n' ? " \r\n\r\n" : std::string{c};
  test::write_file(copy, saved);
  auto const read = [](std::string const& path) {
    return physics::open_event_file(path)->read(99);
  };
  EXPECT_EQ(test::difference(read(copy), read(folder / "a.lhe")), "");
}

TEST_F(Damage, ThatIsMeantPassesWithoutTheMarksAndIsNamedByTheCheck) {
  std::string text = test::read_file(make_events("a.lhe"));
  text.insert(text.find("</event>"), "# A remark.\n");
  test::write_file(copy, text);
  EXPECT_INPUT_ERROR(physics::open_event_file(copy), "changed on purpose");
  EXPECT_THAT(*check_events(copy, {}, options).summary.faults,
              testing::ElementsAre(testing::HasSubstr("checksum")));
  for (char const* mark : {"<!-- wellspring_format", "<!-- wellspring_checksum"}) {
    text.erase(text.find(mark), text.find('\n', text.find(mark)) - text.find(mark));
  }
  test::write_file(copy, text);
  EXPECT_EQ(physics::open_event_file(copy)->read(99).size(), 30);
}

TEST_F(Damage, IsToldFromANewerVersion) {
  for (std::string const name : {"a.lhe", "a.hepmc"}) {
    std::string text = test::read_file(make_events(name));
    std::string const mark = "wellspring_format ";
    text.replace(text.find(mark) + mark.size(), 1, "17");
    test::write_file(copy, text);
    EXPECT_INPUT_ERROR(physics::open_event_file(copy), "version 17, from a newer Wellspring");
  }
}

}  // namespace
}  // namespace wellspring::run
