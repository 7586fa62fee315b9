#include <gmock/gmock.h>

#include "apps/programs.hpp"
#include "support/pdf_set.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::test {
namespace {

using testing::HasSubstr;

TEST_F(Programs, RefuseABadCard) {
  expect_refusal("bases absent.toml -o grid.h5", "absent.toml");
  write_file(folder / "card.toml", "process = 'p p > e+ ve j'\n[cuts]\njet_ptt = 30\n");
  expect_refusal("bases card.toml -o grid.h5", "line 3: unknown key 'cuts.jet_ptt'; did you mean");
  write_file(folder / "card.toml", "process = 'p p > e+ ve j'\n[cuts]\njet_pt = '30'\n");
  expect_refusal("wellspring run card.toml -n 1 -o x.h5 --yoda x.yoda --json x.json",
                 "cuts.jet_pt");
  write_file(folder / "card.toml", "");
  expect_refusal("bases card.toml -o grid.h5", "process");
  expect_refusal("bases" + quick("pp_z") + "-o grid.h5 --set shower.cutoff=0", "cutoff");
  expect_refusal("bases" + quick("pp_z") + "-o grid.h5 --set integration.precision=-1",
                 "precision");
}

TEST_F(Programs, RefuseABadCommandLine) {
  std::string const command = "wellspring run" + quick("ee_2j");
  for (char const* count : {"0", "1.5", "-3", "1e30", "ten", "1,000", "''"}) {
    expect_refusal(command + "-n " + count, "--events");
  }
  expect_refusal(command + "-n 1 --seed 18446744073709551616", "--seed");
  expect_refusal(command + "-n 1 --seed=-1", "--seed");
  expect_refusal(command + "-n 1 --device tpu", "auto, cpu or gpu");
  expect_refusal(command + "-n 1 --cell-choice best", "\"maximum\", \"integral\"");
  expect_refusal(command + "-n 1 --sead 1", "--sead");
  expect_refusal(command, "--events is required");
  expect_refusal("wellspring walk", "run, amplitude, tune, info");
}

TEST_F(Programs, RefuseAGpuThatIsNotThere) {
  expect_refusal("export CUDA_VISIBLE_DEVICES=; bases" + quick("ee_2j") + "-o grid.h5 --device gpu",
                 "no GPU can be used");
}

TEST_F(Programs, RefuseCutsThatNothingPasses) {
  expect_refusal("bases" + quick("ud_w1g") + "-o grid.h5 --set cuts.jet_pt=8000", "cut");
  expect_refusal("wellspring run" + quick("ud_w1g") + "-n 1 -o x.h5 --set cuts.lepton_jet_dr=50",
                 "cut");
}

TEST_F(Programs, RefuseAMissingOrChangedPdfSet) {
  std::string const with_path = "export LHAPDF_DATA_PATH=missing:.; ";
  std::string const bases =
      with_path + "bases" + quick("ud_w0g") + "-o grid.h5 --set beams.pdf=toy";
  expect_refusal(bases, "missing");

  ToyPdfSet const set;
  set.write(folder.path());
  must(bases + " && spring grid.h5 -n 10 -o hard.h5 && shower hard.h5");
  expect_refusal("spring grid.h5 -n 10 -o x.h5", "toy");

  // One digit of the last line is far from any probe point.
  std::string member = set.member_text(0);
  char& digit = member[member.find_last_of("123456789")];
  digit = digit == '1' ? '2' : '1';
  write_file(set.member_path(folder.path(), 0), member);
  expect_refusal(with_path + "spring grid.h5 -n 10 -o x.h5", "has changed");
  expect_refusal(with_path + "shower hard.h5 -o x.h5", "has changed");
}

TEST_F(Programs, RefuseFilesThatAreCutShortOrOfTheWrongKind) {
  must("bases" + quick("ee_2j") + "-o grid.h5 && spring grid.h5 -n 100 -o hard.h5");
  must("shower hard.h5 -o showered.h5 && shower hard.h5 -o showered.lhe");
  for (std::string const name : {"grid.h5", "hard.h5"}) {
    std::string const whole = read_file(folder / name);
    write_file(folder / "short_" + name, whole.substr(0, whole.size() * 9 / 10));
  }
  expect_refusal("spring short_grid.h5 -n 1 -o x.h5", "truncated");
  expect_refusal("shower short_hard.h5 -o x.h5", "truncated");
  expect_refusal("spring hard.h5 -n 1 -o x.h5", "grid");
  expect_refusal("shower grid.h5 -o x.h5", "no event file");
  expect_refusal("shower showered.lhe -o x.h5", "showered already");
  expect_refusal("shower showered.h5 -o x.h5", "showered already");
}

TEST_F(Programs, RefuseToChangeWhatTheirInputHasFixed) {
  must("bases" + quick("ud_w0g") + "-o grid.h5 && spring grid.h5 -n 10 -o hard.h5");
  expect_refusal("spring grid.h5 -n 1 -o x.h5 --set cuts.lepton_pt=30", "cuts.lepton_pt");
  expect_refusal("shower hard.h5 -o x.h5 --set beams.sqrt_s=8000", "beams.energies");
  expect_refusal("shower hard.h5 -o x.h5 --set variations.scales=true", "variations.scales");
}

TEST_F(Programs, RefuseBadOutputsBeforeAnyWork) {
  std::string const command = "wellspring run" + quick("ee_2j") + "-n 1 ";
  for (std::string const output :
       {"-o absent/x.h5", "--yoda absent/x.yoda", "--json absent/x.json"}) {
    expect_refusal(command + output, "cannot write 'absent/x.");
    EXPECT_THAT(run(command + output).err, testing::StartsWith("wellspring: error:"));
  }
  EXPECT_THAT(run("bases" + quick("ee_2j") + "-o absent/grid.h5").err,
              testing::StartsWith("bases: error: cannot write"));
  expect_refusal(command + "-o x.root", "must end in .h5");
  expect_refusal(command + "--yoda x --json ./x", "two outputs");

  must("bases" + quick("ee_2j") + "-o grid.h5 && ln -s grid.h5 link.h5");
  expect_refusal("spring grid.h5 -n 1 -o link.h5", "also an input");
}

TEST_F(Programs, ThatFailLeaveOlderFilesWhole) {
  must("bases" + quick("ee_2j") + "-o grid.h5");
  for (std::string const name : {"x.h5", "x.lhe", "x.lhe.gz", "x.hepmc"}) {
    write_file(folder / name, "older");
    auto const before = files();
    // A limit on the size of files acts as a full disk.
    Outcome const outcome =
        run("trap '' XFSZ; ulimit -f 200; spring grid.h5 -n 2e4 --force -o " + name);
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("File too large"));
    EXPECT_EQ(read_file(folder / name), "older");
    EXPECT_EQ(files(), before);
  }
}

TEST_F(Programs, RefuseMomentaThatAreNoPointOfTheProcess) {
  write_file(folder / "card.toml",
             "process = 'e+ e- > mu+ mu-'\n[beams]\ntype = 'ee'\nsqrt_s = 10");
  auto const with = [&](std::string const& last) {
    write_file(folder / "points", "# E px py pz\r\n5 0 0 5  5 0 0 -5  5 3 0 4  " + last + "\r\n");
    return "wellspring amplitude card.toml --momenta points";
  };
  EXPECT_GT(std::stod(must(with("5 -3 0 -4")).out), 0);
  expect_refusal(with("5 -3 0"), "line 2: found 15 numbers");
  expect_refusal(with("5 -3 0 -4,0"), "-4,0");
  expect_refusal(with("5 3 0 -4"), "does not conserve momentum");
  write_file(folder / "points", "5 0 0 5  5 0 0 -5  5 1 0 4  5 -1 0 -4");
  expect_refusal("wellspring amplitude card.toml --momenta points", "mass");
  write_file(folder / "points", "\n");
  expect_refusal("wellspring amplitude card.toml --momenta points", "no points");
}

}  // namespace
}  // namespace wellspring::test
