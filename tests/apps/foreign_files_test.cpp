#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "apps/programs.hpp"
#include "foreign_events/lhe_text.hpp"
#include "support/events.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/physics/event_reader.hpp"

// Other generators' files through info, check, convert, shower and merge.
namespace wellspring::test {
namespace {

using physics::ReadFor;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ProgramsOnToys : public Programs {
 protected:
  void SetUp() override { must("cp \"$root\"/tests/data/toys/* ."); }

  std::unique_ptr<physics::EventReader> open(std::string const& name) const {
    return physics::open_event_file(folder / name, ReadFor::copy);
  }
  physics::HostEvents stored(std::string const& name) const { return open(name)->read(SIZE_MAX); }
  std::string text(std::string const& name) const { return read_file(folder / name); }

  /// Of a file in the shared folder, which is linked to as `name`.
  bool link_real(std::string const& name) const {
    auto const path = shared_path("faults/real/" + name);
    if (path) std::filesystem::create_symlink(std::filesystem::absolute(*path), folder / name);
    return path.has_value();
  }
};

TEST_F(ProgramsOnToys, FindTheNominalWeightByItsName) {
  EXPECT_THAT(open("nominal_third.hepmc")->sample().variation_names,
              ElementsAre("MEWeight", "NTrials"));
  must("shower nominal_third.hepmc -o a.lhe");
  auto const events = stored("a.lhe");
  ASSERT_EQ(events.size(), 3);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_DOUBLE_EQ(events.view().weights(i)[0], 20);
}

TEST_F(ProgramsOnToys, WarnOfAPlaceholderInEveryOutput) {
  must("shower placeholder.lhe -o a.h5 --yoda a.yoda");
  for (char const* command : {"info placeholder.lhe", "check a.h5", "info a.yoda"}) {
    EXPECT_THAT(must(fmt::format("wellspring {}", command)).err, HasSubstr("placeholder"));
  }
}

TEST_F(ProgramsOnToys, ShowerOrdinaryFiles) {
  for (std::string const name : {"beam_photons.lhe", "both_weight_forms.lhe", "pylhe.hdf5.gz"}) {
    must("wellspring check " + name);
    must("shower -o a.h5 --json a.json " + name + " && wellspring check a.h5");
    EXPECT_EQ(json("a.json")["events"], 3) << name;
    EXPECT_NEAR(json("a.json")["cross_section_pb"].get<double>(), 12.5, 1e-9) << name;
  }
  EXPECT_THAT(open("both_weight_forms.lhe")->read(1).weights, ElementsAre(12.5, 12.5, 11, 14));
  must("gunzip < pylhe.hdf5.gz | head -c 3000 | gzip > short.gz");
  expect_refusal("wellspring info short.gz", "'short.gz'");
}

TEST_F(ProgramsOnToys, ShowerAndAnalyseDecayedTops) {
  must("shower top_pair.lhe -o tops.lhe");
  must("wellspring check tops.lhe");
  must("shower top_pair.lhe --set shower.enabled=false --yoda a.yoda");
  EXPECT_EQ(analysis::read_yoda(folder / "a.yoda").results->events, stored("top_pair.lhe").size());
}

TEST_F(ProgramsOnToys, HadroniseDecayedTops) {
  auto const hadronise = [&](std::string const& name) {
    must(fmt::format("shower {} --set level=hadrons -o tops.h5 && wellspring check tops.h5", name));
    auto const events = stored("tops.h5");
    EXPECT_EQ(events.size(), stored(name).size());
    for (physics::Particle const& particle : events.pool) {
      ASSERT_FALSE(particle.status == physics::Status::outgoing &&
                   physics::pdg::is_parton(particle.id))
          << name;
    }
  };
  hadronise("top_pair.lhe");
  if (!link_real("pythia6_ttbar_decayed.lhe")) GTEST_SKIP() << "the shared folder is absent";
  hadronise("pythia6_ttbar_decayed.lhe");
}

TEST_F(ProgramsOnToys, CheckAndConvertExoticEvents) {
  for (std::string const name :
       {"dark_photon.lhe", "energy_spread.lhe", "junction.lhe", "sextet.lhe", "lifetimes.lhe"}) {
    must("wellspring check " + name);
    auto const expected = stored(name);
    for (std::string const copy : {"a.h5", "a.lhe", "a.hepmc"}) {
      must(fmt::format("wellspring convert {0} -o {1} && wellspring check {1}", name, copy));
      auto const found = stored(copy);
      EXPECT_EQ(difference(found, expected), "") << name << ' ' << copy;
      EXPECT_EQ(found.pool.back().lifetime, expected.pool.back().lifetime);
    }
    // Read as anyone's file, its beams must balance all of status 1.
    write_file(folder / "plain.hepmc", replaced(text("a.hepmc"), " wellspring_", " other_"));
    EXPECT_THAT(run("wellspring check plain.hepmc").out, HasSubstr("Momentum       ok")) << name;
  }
  must("shower lifetimes.lhe -o s.lhe");
  EXPECT_THAT(text("s.lhe"), HasSubstr(" 10 35.5 9\n"));
}

TEST_F(ProgramsOnToys, RefuseToShowerJunctionsAndSextets) {
  expect_refusal("shower junction.lhe -o a.lhe", "colour junction or sextet");
  expect_refusal("shower sextet.lhe -o a.lhe", "colour junction or sextet");
  must("shower junction.lhe --set shower.enabled=false --yoda a.yoda");
}

TEST_F(ProgramsOnToys, KeepWhatEachWeightMeans) {
  must("shower weight_attributes.lhe -o a.h5 && wellspring convert a.h5 -o a.hepmc");
  must("wellspring merge a.hepmc --join -o a.lhe");
  EXPECT_THAT(open("a.lhe")->sample().variation_names,
              ElementsAre("MUR=0.5__MUF=0.5__LHAPDF=10042", "MUR=2__MUF=2__LHAPDF=10042",
                          "MUR=1__MUF=1__LHAPDF=247001"));
  EXPECT_THAT(text("a.lhe"),
              HasSubstr("<weightgroup name=\"members\" combine=\"replicas\">\n<weight "
                        "id=\"MUR=1__MUF=1__LHAPDF=247001\" MUR=\"1.0\" MUF=\"1.0\" PDF=\"247001\" "
                        "original_id=\"3\">"));
}

TEST_F(ProgramsOnToys, KeepTagsHeadersAndProcessNumbersOrSayThatTheyCannot) {
  for (int const file : {1, 2}) {
    FileText lhe{.processes = "1 0.01 1 77\n", .header = "<slha>\nBLOCK MASS\n 6 173\n</slha>\n"};
    for (int i = 0; i < 9; ++i) {
      lhe.events += EventText{.process = 77,
                              .lines = replaced(drell_yan, "27 0", file == 1 ? "27 0" : "0 27"),
                              .attributes = fmt::format(" npLO=' {} '", i),
                              .after = fmt::format("<scales pt_clust_4='{}{}'/>\n", file, i)}
                        .text();
    }
    write_file(folder / fmt::format("{}.lhe", file), lhe.text());
  }
  must("shower 1.lhe --batch 4 -o a.hepmc && wellspring convert a.hepmc -o showered.lhe");
  must("wellspring merge --join 1.lhe 2.lhe -o joined.lhe");
  for (char const* name : {"showered.lhe", "joined.lhe"}) {
    EXPECT_THAT(text(name), HasSubstr("<slha>\nBLOCK MASS\n 6 173\n</slha>"));
    EXPECT_EQ(open(name)->sample().processes.at(0).id, 77);
    EXPECT_EQ(stored(name).tags.at(6), " npLO=\"6\"\n<scales pt_clust_4=\"16\"></scales>\n");
  }
  EXPECT_THAT(stored("joined.lhe").tags.at(17), HasSubstr("\"28\""));
  for (std::string const command : {"shower", "wellspring convert", "wellspring merge --join"}) {
    auto const names_them = HasSubstr("<scales>, npLO are not kept");
    EXPECT_THAT(must(command + " 1.lhe --force -o a.h5").err, names_them);
    EXPECT_THAT(must("wellspring info a.h5").out, names_them);
  }
  EXPECT_THAT(must("shower 1.lhe --yoda a.yoda").err, Not(HasSubstr("not kept")));
}

TEST_F(ProgramsOnToys, RefuseToShowerSeveralMultiplicitiesHoweverTheyCome) {
  std::string const whole = text("z_0j_1j.lhe");
  std::string const head = whole.substr(0, whole.find("<event>"));
  std::string parts[2] = {head, head};
  for (std::size_t at = head.size(), i = 0; i < 4; ++i) {
    std::size_t const end = whole.find("</event>\n", at) + 9;
    parts[i % 2] += whole.substr(at, end - at);
    at = end;
  }
  write_file(folder / "0j.lhe", parts[0] + "</LesHouchesEvents>\n");
  write_file(folder / "1j.lhe", parts[1] + "</LesHouchesEvents>\n");
  must("shower 0j.lhe -o 0.h5 --yoda 0.yoda && shower 1j.lhe -o 1.h5 --yoda 1.yoda");
  expect_refusal("wellspring merge --stack 0.h5 1.h5 -o b.h5", "same events twice");
  expect_refusal("wellspring merge --stack 0.yoda 1.yoda -o b.yoda", "same events twice");
  must("wellspring convert z_0j_1j.lhe -o copy.h5 && wellspring merge --stack ?j.lhe -o stack.h5");
  for (std::string const input : {"z_0j_1j.lhe", "copy.h5", "stack.h5", "0j.lhe 1j.lhe"}) {
    expect_refusal("shower -o b.h5 " + input, "different numbers of jets");
    must("shower --force -o forced.h5 " + input);
    EXPECT_THAT(must("wellspring info forced.h5").out, HasSubstr("made with --force"));
  }
}

TEST_F(ProgramsOnToys, ShowerSeveralFilesAsTheirMerge) {
  must("wellspring merge --stack placeholder.lhe lifetimes.lhe -o stack.h5");
  must("shower stack.h5 -o a.h5 && shower placeholder.lhe lifetimes.lhe --batch 2 -o b.h5");
  EXPECT_EQ(difference(stored("b.h5"), stored("a.h5")), "");
  EXPECT_EQ(open("b.h5")->sample().cross_section, 1 + 12.5);
  write_file(folder / "same.lhe", FileText{EventText{}.text()}.text());
  write_file(folder / "other.lhe", FileText{EventText{.scale = "80"}.text()}.text());
  expect_refusal("shower same.lhe other.lhe -o c.h5", "final state in common");

  std::string const spring = "spring \"$root\"/grids/ee_2j.h5 -n 30 -o ";
  must(spring + "all.h5 && " + spring + "0.h5 --shard 0/2 && " + spring + "1.h5 --shard 1/2");
  must("shower all.h5 -o a.h5 && shower 1.h5 0.h5 -o b.h5");
  EXPECT_EQ(difference(stored("b.h5"), stored("a.h5")), "");
}

TEST_F(ProgramsOnToys, LeaveResonancesOutIfTheyAreAskedTo) {
  must("spring \"$root\"/grids/ud_w1g.h5 -n 5 -o with.h5");
  must("spring \"$root\"/grids/ud_w1g.h5 -n 5 --no-resonances -o a.h5 && wellspring check a.h5");
  must("wellspring convert with.h5 --no-resonances -o b.h5");
  EXPECT_EQ(difference(stored("b.h5"), stored("a.h5")), "");
  EXPECT_EQ(stored("with.h5").pool.size(), 5 * 6);
  EXPECT_EQ(stored("a.h5").pool.size(), 5 * 5);
  // Sherpa takes npLO for the number of legs.
  EXPECT_EQ(Hdf5File::open(folder / "a.h5").read<double>("/procInfo").at(1), 5);
}

TEST_F(ProgramsOnToys, KeepTheStatedLimitsOnWeights) {
  auto const with_weights = [&](int count) {
    std::string list;
    for (int i = 1; i < count; ++i) list += fmt::format("{} ", i);
    write_file(folder / "many.lhe",
               FileText{EventText{.after = "<weights>" + list + "</weights>\n"}.text()}.text());
  };
  with_weights(10000);
  must("shower many.lhe -o a.h5");
  EXPECT_EQ(stored("a.h5").weights.at(9999), 9999);
  expect_refusal("shower many.lhe --set 'shower.scale_variations=[2]' -o b.h5", "is 10000");
  expect_refusal("wellspring convert many.lhe -o b.hepmc", "is 5000");
  with_weights(4097);
  expect_refusal("shower many.lhe --yoda a.yoda", "is 4096");
}

TEST_F(ProgramsOnToys, CheckOurBiasedFiles) {
  must("bases" + quick("ud_w1g") + "--set bias.variable=boson_pt --set bias.power=8 -o grid.h5");
  for (int seed = 0; seed < 6; ++seed) {
    constexpr char const* names[] = {"a.h5", "a.lhe", "a.hepmc"};
    must(fmt::format("spring grid.h5 -n 2000 --seed {0} -o {1} && wellspring check {1}", seed,
                     names[seed % 3]));
  }
}

struct RealFile {
  char const* name;
  int events;
  double sum_of_weights, cross_section;
  /// Part of the reason for which it is not showered.
  char const* refusal = nullptr;
};

std::ostream& operator<<(std::ostream& stream, RealFile const& file) { return stream << file.name; }

class RealFiles : public ProgramsOnToys, public testing::WithParamInterface<RealFile> {};

// The figures are those of pylhe and pyhepmc.
TEST_P(RealFiles, GiveTheirFiguresAndPassTheCheck) {
  auto const [name, count, sum_of_weights, cross_section, refusal] = GetParam();
  if (!link_real(name)) GTEST_SKIP() << "the shared folder is absent";
  must(fmt::format("wellspring info {0} && wellspring check {0} --json a.json", name));
  auto const found = json("a.json");
  EXPECT_EQ(found["events"], count);
  EXPECT_NEAR(found["sum_of_weights"].get<double>() / sum_of_weights, 1, 1e-5);
  EXPECT_NEAR(found["cross_section_pb"].get<double>() / cross_section, 1, 1e-5);
  must(fmt::format("wellspring convert {} -o a.hepmc && wellspring convert a.hepmc -o a.h5", name));
  must(
      fmt::format("wellspring check a.h5 && shower {} --set shower.enabled=false -o a.yoda", name));
  EXPECT_EQ(stored("a.h5").pool.size(), stored(name).pool.size());
  std::string const shower = fmt::format("shower {} -o showered.lhe", name);
  if (refusal != nullptr) return expect_refusal(shower, refusal);
  must(shower + " && wellspring check showered.lhe");
}

INSTANTIATE_TEST_SUITE_P(
    Programs, RealFiles,
    testing::Values(
        RealFile{"jhugen_zh_bb.lhe", 30, 30, 1}, RealFile{"jhugen_ee_gamma_h.lhe", 30, 30, 1},
        RealFile{"jhugen_vbf_h_zz.lhe", 30, 30, 1.1454031e16},
        RealFile{"mg5_dark_photon_1023.lhe", 10, 2.8947316e-18, 2.8947316e-19},
        RealFile{"mg5_four_tops.lhe", 30, 3.5487e-4, 0.01177705},
        RealFile{"mg5_ee_mumu_beam_spread.lhe", 50, 87.457, 1.74914},
        RealFile{"pythia6_ttbar_decayed.lhe", 30, 30, 5.480362},
        RealFile{"mg5_z_012j_ckkwl.lhe", 50, 16.2215, 3244.209, "numbers of jets"},
        RealFile{"pythia8_exotic_colour.lhe", 33, 36.3105301, 3886.042, "numbers of jets"},
        RealFile{"powheg_zj_low_scale.lhe", 6, 22290600, 3715100},
        RealFile{"pythia8_ee_hadrons.hepmc", 20, 20, 1706.92482, "showered these"},
        RealFile{"sherpa2_nominal_not_first.hepmc", 2, 13915.134, 746.209802, "showered these"}));

}  // namespace
}  // namespace wellspring::test
