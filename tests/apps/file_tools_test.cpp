#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "apps/programs.hpp"
#include "foreign_events/lhe_text.hpp"
#include "support/events.hpp"
#include "wellspring/physics/detail/event_audit.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string const w_grid = "spring \"$root\"/grids/ud_w1g.h5 ";

physics::HostEvents stored_events(std::string const& path) {
  return physics::open_event_file(path, physics::ReadFor::copy)->read(SIZE_MAX);
}

std::size_t count_of(std::string const& text, std::string const& word) {
  return (text.size() - replaced(text, word, "").size()) / word.size();
}

TEST_F(Programs, WriteTheSameTextWithAnyThreadsAndBatches) {
  for (std::string const name : {"x.lhe.gz", "x.hepmc"}) {
    std::string const spring = w_grid + "-n 5000 --set variations.scales=true ";
    must(fmt::format("{0} --threads 1 -o {1} && {0} --threads 3 --batch 333 -o other_{1}", spring,
                     name));
    EXPECT_TRUE(read_file(folder / name) == read_file(folder / ("other_" + name))) << name;
  }
  must("gzip --test x.lhe.gz && " + w_grid + "-n 5000 --set variations.scales=true -o x.lhe");
  must("gunzip < x.lhe.gz | cmp - x.lhe");
}

TEST_F(Programs, StreamToStandardOutputAndToPipes) {
  must(w_grid + "-n 50 -o x.hepmc && " + w_grid + "-n 50 -o x.lhe");
  EXPECT_EQ(replaced(must(w_grid + "-n 50 -o -").out, "\n", ""),
            replaced(read_file(folder / "x.hepmc"), "\n", ""));
  EXPECT_EQ(must(w_grid + "-n 50 -o - --format lhe").out, read_file(folder / "x.lhe"));
  EXPECT_EQ(must("mkfifo pipe && { cat pipe & " + w_grid + "-n 50 -o pipe && wait; }").out,
            read_file(folder / "x.hepmc"));
  EXPECT_THAT(run("{ " + w_grid + "-n 5000 -o -; echo status $? >&2; } | head -c 1").err,
              AllOf(HasSubstr("closed the pipe"), HasSubstr("status 1")));
  expect_refusal(w_grid + "-n 1 -o - --format h5", "a pipe takes");
  expect_refusal(w_grid + "-n 1 -o - --format root", "the format is 'root'");
  expect_refusal(w_grid + "-n 1 -o - --json -", "two outputs");
}

// FAULTS: "HepMC3 output". tests/tool_chain reads it with pyhepmc and Rivet.
TEST_F(Programs, WriteHepmc3WithBeamsUnitsCrossSectionAndNames) {
  for (char const* grid : {"ee_2j", "pp_z"}) {
    must(fmt::format("spring \"$root\"/grids/{}.h5 -n 7 -o hard.h5", grid));
    must("shower hard.h5 -o x.hepmc --set 'shower.scale_variations=[2]'");
    std::string const text = read_file(folder / "x.hepmc");
    EXPECT_THAT(text, HasSubstr("\nW NOMINAL\\|PS:MUR=2\n"));
    EXPECT_EQ(count_of(text, "e+00 4\n"), 2 * 7);
    EXPECT_EQ(count_of(text, "\nU GEV MM\n"), 7);
    EXPECT_EQ(count_of(text, "\nA 0 GenCrossSection "), 7);

    // Without our marks it is read as anyone's: what collides, against all of status 1.
    write_file(folder / "plain.hepmc", replaced(text, " wellspring_", " other_"));
    auto const plain = stored_events(folder / "plain.hepmc");
    auto const own = stored_events(folder / "x.hepmc");
    ASSERT_EQ(plain.size(), 7);
    for (std::size_t i = 0; i < plain.size(); ++i) {
      auto const lines = plain.view().particles(i);
      EXPECT_EQ(lines[0].momentum.e, own.view().particles(i)[0].momentum.e);
      EXPECT_TRUE(physics::is_balanced(lines, 1e-9 * lines[0].momentum.e));
    }
  }
}

TEST_F(Programs, ConvertBetweenAllFormatsWithoutLoss) {
  for (char const* grid : {"ee_2j", "pp_z"}) {
    must(
        fmt::format("spring \"$root\"/grids/{}.h5 -n 200 --first-event 3e9 --set "
                    "variations.scales=true -o h.h5",
                    grid));
    must("shower h.h5 -o s.h5 && shower h.h5 -o s.lhe && wellspring convert s.h5 direct.lhe");
    must(
        "wellspring convert s.h5 -o a.hepmc.gz && wellspring convert a.hepmc.gz -o b.h5 && "
        "wellspring convert b.h5 -o c.lhe.gz && wellspring check a.hepmc.gz");
    auto const expected = stored_events(folder / "s.lhe");
    EXPECT_EQ(difference(stored_events(folder / "direct.lhe"), expected), "");
    EXPECT_EQ(difference(stored_events(folder / "c.lhe.gz"), expected), "");
    auto const card = [&](std::string const& name) {
      std::string const text = must("wellspring info " + name).out;
      return text.substr(text.find("# Overweights"));
    };
    EXPECT_EQ(card("c.lhe.gz"), card("s.lhe"));

    must("wellspring convert h.h5 -o h.hepmc && shower h.hepmc -o again.lhe");
    EXPECT_EQ(difference(stored_events(folder / "again.lhe"), expected), "");
    expect_refusal("shower a.hepmc.gz -o x.h5", "showered already");
  }
  expect_refusal("wellspring convert s.h5 -o x.lhe --set shower.cutoff=2", "--set has no use");
  expect_refusal("wellspring convert \"$root\"/grids/pp_z.h5 -o x.lhe", "holds a grid");
}

TEST_F(Programs, ReadHepmc3AsItIsSavedAndRefuseItDamaged) {
  must(w_grid + "-n 3 -o x.hepmc");
  std::string const text = read_file(folder / "x.hepmc");
  write_file(folder / "saved.hepmc", "\xEF\xBB\xBF" + replaced(text, "\n", " \r\n\r\n"));
  EXPECT_EQ(difference(stored_events(folder / "saved.hepmc"), stored_events(folder / "x.hepmc")),
            "");
  auto const refuse = [&](std::string const& damaged, char const* cause) {
    write_file(folder / "y.hepmc", damaged);
    expect_refusal("wellspring convert y.hepmc -o y.lhe", cause);
  };
  refuse(text.substr(0, text.rfind("\nP ")), "cut off");
  refuse(replaced(text, "e+00 4\n", "e+0x 4\n"), "is damaged");
  refuse(replaced(text, "[3,4]", "[3,400]"), "is damaged");
  refuse(text + text, "several files");
  refuse("HepMC::Version 2.06.09\nHepMC::IO_GenEvent-START_EVENT_LISTING\n", "no events");
}

TEST_F(Programs, PrintTheCardAndCommandsThatMakeAFileAgain) {
  must("bases" + quick("pp_wp0j") + "-o first_grid.h5 --seed 3 --set 'title=a # \"b\"'");
  must("spring first_grid.h5 -n 40 --first-event 9 -o first_hard.h5");
  must("spring first_grid.h5 -n 40 --seed 4 -o other.h5");
  must("shower other.h5 --seed 5 --set shower.cutoff=3 -o first.lhe --yoda first.yoda");
  auto const remake = [&](std::string const& name) {
    must("wellspring info " + name + " > card.toml && sed -n 's/^#   //p' card.toml > again.sh");
    must(". ./again.sh");
  };
  remake("first_grid.h5");
  must("cmp grid.h5 first_grid.h5");
  remake("first_hard.h5");
  EXPECT_EQ(difference(events("events.h5"), events("first_hard.h5")), "");
  remake("first.lhe");
  must("cmp events.lhe first.lhe");
  remake("first.yoda");
  must("cmp histograms.yoda first.yoda");
  must("shower other.h5 --card card.toml --yoda titled.yoda");
  EXPECT_THAT(must("wellspring info titled.yoda").out, HasSubstr("title = \"a # \\\"b\\\"\"\n"));
  expect_refusal("wellspring info absent.h5", "absent.h5");
  expect_refusal("wellspring info card.toml", "no event file");
}

TEST_F(Programs, CheckNamesEachKindOfFault) {
  auto const check = [&](std::string const& from, std::string const& to) {
    std::string const good = EventText{}.text();
    write_file(folder / "x.lhe", FileText{good + replaced(good, from, to) + good}.text());
    return run("wellspring check x.lhe");
  };
  EXPECT_EQ(check("501", "501").status, 0);
  for (auto const& [from, to, fault] :
       {std::tuple{"27 0 36", "27 0.01 36", "momentum is not conserved in 1 event: number 1"},
        {"36 45 0 0", "36 45 1 0", "off its mass shell in 1 event"},
        {"\n11 1", "\n12 1", "charge is not conserved in 1 event"},
        {"0 501 0 0 -45", "0 502 0 0 -45", "colour flow is not valid in 1 event"},
        {"501", "0", "colour flow is not valid in 1 event"},
        {"27 0 36", "27 * 36", "damaged"}}) {
    Outcome const outcome = check(from, to);
    EXPECT_EQ(outcome.status, 1) << fault;
    EXPECT_THAT(outcome.out, HasSubstr(fault));
    EXPECT_EQ(count_of(outcome.out, "FAULT"), 1) << outcome.out;
  }
  check("27 0 36", "27 0.01 36");
  must("wellspring check x.lhe --tolerance 1e-3");
  expect_refusal("wellspring check x.lhe --tolerance 0", "between 0 and 1");
}

// FAULTS: a file "of strategy -4 whose header says 12.6 pb while its mean weight is 87.4 pb".
TEST_F(Programs, ReportAHeaderThatTheWeightsContradict) {
  FileText file{.processes = "12.6 0.1 87.4 1\n"};
  for (int i = 0; i < 100; ++i) file.events += EventText{.weight = "87.4"}.text();
  write_file(folder / "x.lhe", file.text());
  auto const says_both =
      HasSubstr("says 12.6 pb, but its weights give 87.4 pb; the weights decide");
  Outcome const checked = run("wellspring check x.lhe");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.out, says_both);
  EXPECT_THAT(must("shower x.lhe -o s.h5").err, says_both);
  EXPECT_THAT(must("wellspring convert x.lhe -o c.h5").err, says_both);
  for (char const* name : {"s.h5", "c.h5"}) {
    EXPECT_NEAR(physics::open_event_file(folder / name)->sample().cross_section, 87.4, 1e-9);
  }

  // The same in a file of our own, whose header has the integration's result.
  must(w_grid + "-n 2000 -o own.h5 && wellspring check own.h5");
  auto const reader = physics::open_event_file(folder / "own.h5");
  auto sample = reader->sample();
  sample.cross_section *= 1.2;
  auto const writer = physics::make_event_writer(folder / "wrong.h5");
  writer->begin(sample);
  writer->write(reader->read(2000));
  writer->finish({});
  EXPECT_THAT(run("wellspring check wrong.h5").out, HasSubstr("FAULT: the file's header says"));
}

TEST_F(Programs, CheckAndConvertOtherGeneratorsSamples) {
  auto const samples = shared_path("samples");
  if (!samples) GTEST_SKIP() << "the shared folder is absent";
  int files = 0;
  for (auto const& entry : std::filesystem::directory_iterator{*samples}) {
    std::string const path = std::filesystem::absolute(entry.path());
    if (!path.ends_with(".lhe") && !path.ends_with(".hdf5")) continue;
    ++files;
    bool const lacks_colour = path.ends_with("sherpa3_ee_2j3j.lhe") || path.ends_with(".hdf5");
    EXPECT_EQ(run("wellspring check '" + path + "'").status, lacks_colour ? 1 : 0) << path;
    must(fmt::format(
        "wellspring convert '{0}' -o direct.lhe && wellspring convert '{0}' -o x.hepmc && "
        "wellspring convert x.hepmc -o back.lhe",
        path));
    EXPECT_EQ(difference(stored_events(folder / "back.lhe"), stored_events(folder / "direct.lhe")),
              "")
        << path;
    EXPECT_NEAR(physics::open_event_file(folder / "back.lhe")->sample().cross_section /
                    physics::open_event_file(path)->sample().cross_section,
                1, 1e-12)
        << path;
  }
  EXPECT_EQ(files, 12);
}

TEST(Charges, FollowTheParticleDataGroupsNumbers) {
  for (auto const& [id, charge] :
       {std::pair{211, 3}, {-211, -3},   {111, 0},      {321, 3},   {311, 0},         {130, 0},
        {411, 3},          {421, 0},     {431, 3},      {511, 0},   {521, 3},         {541, 3},
        {9000211, 3},      {2112, 0},    {2224, 6},     {3334, -3}, {-3222, -3},      {2101, 1},
        {2203, 4},         {1000024, 3}, {2000011, -3}, {-37, -3},  {1000822080, 246}}) {
    EXPECT_EQ(physics::three_charge_of_any(id), charge) << id;
  }
  EXPECT_EQ(physics::three_charge_of_any(9000005), std::nullopt);
}

TEST_F(Programs, PlotEachPanelAndKeepATitleAsText) {
  must("bases" + quick("pp_wp0j") + "-o grid.h5 --set 'title=<b>W & Z]]>'");
  must("spring grid.h5 -n 500 --set variations.scales=true -o a.yoda");
  must("spring grid.h5 -n 500 --seed 2 -o '<i>.yoda.gz'");
  must("wellspring plot grid.h5 a.yoda -o one.html && wellspring plot a.yoda '<i>'* -o two.html");
  std::string const page = read_file(folder / "one.html");
  for (char const* words :
       {"<h1>&lt;b&gt;W &amp; Z]]&gt;</h1>", "Convergence", "The grid's map", "Weight distribution",
        "Subprocess shares", "/wellspring_pp/zrap", "scales (envelope)", ">ratio<"}) {
    EXPECT_THAT(page, HasSubstr(words));
  }
  EXPECT_THAT(page, AllOf(Not(HasSubstr("<b>")), Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  std::string const both = read_file(folder / "two.html");
  EXPECT_EQ(count_of(both, "<figure>"), 19);
  EXPECT_EQ(count_of(both, ">&lt;i&gt;.yoda.gz</text>"), 19);
  must("wellspring plot \"$root\"/tests/bases_spring/version_2.h5 -o own.html --title 'x < 1'");
  EXPECT_THAT(read_file(folder / "own.html"), HasSubstr("<h1>x &lt; 1</h1>"));
  expect_refusal("wellspring plot grid.h5 -o x.png", "must end in .html");
  expect_refusal("wellspring plot one.html -o x.html", "neither a grid nor a YODA file");
  expect_refusal("spring grid.h5 -n 1 -o x.h5 --set title=\"$(printf 'caf\\351')\"", "UTF-8");
}

TEST_F(Programs, RunAProcessLineOnDefaultsThatTheyPrint) {
  std::string const options =
      "--set integration.precision=0.01 --set integration.overweight_share=0.01 -n 50 ";
  Outcome const outcome = must("wellspring run 'p p > e+ ve j' " + options + "-o line.h5");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("sqrt_s = 13600"), HasSubstr("jet_pt = 15"),
                                 HasSubstr("50 of 50 events"), Not(HasSubstr("\r"))));
  write_file(folder / "card.toml", "process = 'p p > e+ ve j'\n[cuts]\njet_pt = 15\n");
  must("wellspring run card.toml " + options + "-o card.h5");
  EXPECT_EQ(difference(events("line.h5"), events("card.h5")), "");
  for (char const* line : {"e+ e- > j j j", "p p > mu+ mu-", "p p > vl vl~ j", "u d~ > w+"}) {
    EXPECT_THAT(must(fmt::format("wellspring run '{}' {}", line, options)).err,
                Not(HasSubstr("does nothing")));
  }
  expect_refusal("wellspring run 'p p > w+ w-' -n 1", "The built-in processes");
  for (char const* command : {"run", "amplitude", "info", "check", "convert", "merge", "plot"}) {
    EXPECT_THAT(must(fmt::format("wellspring {} --help", command)).out,
                HasSubstr(fmt::format("  wellspring {} ", command)));
  }
}

TEST_F(Programs, GiveTheCleanCardsEventsHoweverItIsSaved) {
  std::string const rest = "[integration]\nprecision = 0.01\n";
  write_file(folder / "clean.toml",
             "process = 'p p > e+ ve'\n[beams]\nsqrt_s = 13600\npdf = 'cteq6l1'\n" + rest);
  write_file(folder / "saved.toml",
             replaced("\xEF\xBB\xBFprocess = 'P P > E+ Ve'\n[beams]\nsqrt_s = 13.6e3\n"
                      "pdf = 'CTEQ6L1'\n" +
                          rest,
                      "\n", "\r\n"));
  must("for x in clean saved; do wellspring run $x.toml -n 50 -o $x.h5 || exit; done");
  EXPECT_EQ(difference(events("saved.h5"), events("clean.h5")), "");
  must("wellspring run saved.toml -n 5 --first-event 50 -o more.h5");
  must("wellspring merge clean.h5 more.h5 -o all.h5");
}

}  // namespace
}  // namespace wellspring::test
