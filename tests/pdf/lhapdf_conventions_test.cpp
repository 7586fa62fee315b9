#include <gmock/gmock.h>

#include <filesystem>

#include "support/environment.hpp"
#include "support/pdf_set.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::physics {
namespace {

namespace fs = std::filesystem;
using test::ScopedVariable;

class LhapdfConventions : public testing::Test {
 protected:
  LhapdfConventions() { set.write(data); }

  /// With these keys in place of any that the set has.
  Pdf load_with(std::string const& keys) const {
    test::write_file(set.info_path(data), set.info_text() + keys + "\n");
    return Pdf{"toy", {data}};
  }

  test::TemporaryFolder prefix;
  std::string data = prefix / "share/LHAPDF";
  test::ToyPdfSet set;
  ScopedVariable no_path{"LHAPDF_DATA_PATH", ""};
};

TEST_F(LhapdfConventions, SetsAreFoundInCondaAndInLhapdfsPrefix) {
  EXPECT_INPUT_ERROR(Pdf{"toy"}, "was not found");
  {
    ScopedVariable const conda{"CONDA_PREFIX", prefix.path()};
    EXPECT_EQ(Pdf{"toy"}.source(), data + "/toy");
  }
  fs::create_directory(prefix / "bin");
  test::write_file(prefix / "bin/lhapdf-config", "");
  ScopedVariable const programs{"PATH", "/absent:" + prefix / "bin"};
  EXPECT_TRUE(fs::equivalent(Pdf{"toy"}.source(), data + "/toy"));

  set.write(prefix / "own");
  ScopedVariable const own{"LHAPDF_DATA_PATH", prefix / "own"};
  EXPECT_EQ(Pdf{"toy"}.source(), prefix / "own/toy");
  ScopedVariable const closed{"LHAPDF_DATA_PATH", "/absent::"};
  EXPECT_INPUT_ERROR(Pdf{"toy"}, "was not found");
}

TEST_F(LhapdfConventions, OnlyANamedFolderReplacesTheBuiltInSet) {
  set.name = "cteq6l1";
  set.write(data);
  ScopedVariable const conda{"CONDA_PREFIX", prefix.path()};
  EXPECT_EQ(Pdf{"cteq6l1"}.source(), "built in");
  EXPECT_EQ(Pdf{"10042"}.source(), "built in");
  ScopedVariable const named{"LHAPDF_DATA_PATH", data};
  EXPECT_EQ(Pdf{"cteq6l1"}.source(), data + "/cteq6l1");
}

TEST_F(LhapdfConventions, TheFirstConfigurationFileGivesTheDefaults) {
  test::write_file(set.info_path(data), test::replaced(set.info_text(), "ForcePositive", "Other"));
  std::uint64_t const plain = Pdf{"toy", {data}}.content_hash();
  std::uint64_t const built_in = Pdf{"cteq6l1", {}}.content_hash();
  test::write_file(data + "/lhapdf.conf",
                   "Verbosity: 1\nInterpolator: logcubic\nExtrapolator: continuation\n"
                   "ForcePositive: 0\nAlphaS_Type: analytic\nMCharm: 1.29\nMTop: 172.9\n");
  EXPECT_EQ(Pdf("toy", {data}).content_hash(), plain);

  test::write_file(prefix / "lhapdf.conf",
                   "\xEF\xBB\xBF"
                   "ForcePositive: 2\r\n");
  Pdf const floored{"toy", {prefix.path(), data}};
  EXPECT_EQ(floored.view().xf(5, 0.1, 2.0 * 2.0), 1e-10);
  EXPECT_EQ(floored.with_member(1).view().xf(5, 0.1, 2.0 * 2.0), 1e-10);
  EXPECT_EQ(Pdf("cteq6l1", {prefix.path()}).content_hash(), built_in);
  load_with("ForcePositive: 0");
  EXPECT_EQ(Pdf("toy", {prefix.path(), data}).content_hash(), plain);

  test::write_file(prefix / "lhapdf.conf", "Interpolator: spline\n");
  EXPECT_INPUT_ERROR(Pdf("toy", {prefix.path(), data}), "lhapdf.conf: Interpolator is 'spline'");
}

TEST_F(LhapdfConventions, ANumberNamesAMember) {
  for (char const* number : {"990002", " 990002 ", "+990002", "990002.0"}) {
    Pdf const pdf{number, {data}};
    EXPECT_EQ(pdf.name(), "toy");
    EXPECT_EQ(pdf.member(), 2);
  }
  EXPECT_INPUT_ERROR(Pdf("990003", {data}), "no installed set has LHAPDF's number 990003");
  for (char const* number : {"0", "-5", "990000.5", "1e30"}) {
    EXPECT_INPUT_ERROR(Pdf(number, {data}), "whole and above 0");
  }
}

TEST_F(LhapdfConventions, AMissingSetsMessageGivesTheCommandThatInstallsIt) {
  EXPECT_INPUT_ERROR(Pdf("CT18NLO/3", {data}), "`lhapdf install CT18NLO`");
  EXPECT_INPUT_ERROR(Pdf("a; b", {data}), "`lhapdf install NAME`");
  test::write_file(data + "/pdfsets.index", "303600 NNPDF31_nnlo_as_0118 1\n990000 toy 1\n");
  for (char const* number : {"303600", "303612"}) {
    EXPECT_INPUT_ERROR(Pdf(number, {data}), "`lhapdf install NNPDF31_nnlo_as_0118`");
  }
  EXPECT_INPUT_ERROR(Pdf("990003", {data}), "toy ends before it");
}

TEST_F(LhapdfConventions, OnlyTheDensitiesOfAProtonAreTaken) {
  for (char const* keys : {"Particle: 2212", "Particle: '2212'", "Particle: 1000010010"}) {
    EXPECT_EQ(load_with(keys).name(), "toy");
  }
  for (std::string const particle : {"211", "-2212", "2112", "22", "1000822080", "pion"}) {
    EXPECT_INPUT_ERROR(load_with("Particle: " + particle), "Particle is '" + particle + "'");
  }
  EXPECT_INPUT_ERROR(load_with("Particle: 2212\nSetType: fragfn"), "fragmentation functions");

  load_with("Particle: 2212");
  test::write_file(set.member_path(data, 1), "Particle: 211\n" + set.member_text(1));
  EXPECT_INPUT_ERROR(Pdf("toy/1", {data}), "toy_0001.dat: Particle is '211'");
}

}  // namespace
}  // namespace wellspring::physics
