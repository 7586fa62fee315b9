#include "wellspring/analysis/analysis.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "analysis/brute_force.hpp"
#include "analysis/own_analysis.hpp"
#include "support/environment.hpp"
#include "support/histogram_comparison.hpp"
#include "wellspring/analysis/event_shapes.hpp"
#include "wellspring/analysis/yoda.hpp"

namespace wellspring::analysis {
namespace {

using physics::Cluster;
using physics::FourVector;
using physics::HostEvents;
using physics::Particle;
using physics::Status;
using test::Momenta;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr physics::Beams ee{{11, -11}, {45, 45}};
constexpr physics::Beams pp{{2212, 2212}, {6500, 6500}};

FourVector massless(double x, double y, double z) { return {std::hypot(x, y, z), x, y, z}; }

FourVector at(double pt, double eta, double phi) {
  return massless(pt * std::cos(phi), pt * std::sin(phi), pt * std::sinh(eta));
}

/// Sprays of hard and soft particles, so that many of them merge.
Momenta random_partons(std::mt19937_64& random, int count) {
  std::uniform_real_distribution<> uniform{-1, 1};
  Momenta partons;
  double eta = 0, phi = 0;
  for (int i = 0; i < count; ++i) {
    bool const new_spray = i == 0 || uniform(random) > 0.2;
    eta = new_spray ? 3 * uniform(random) : eta + 0.4 * uniform(random);
    phi = new_spray ? pi * uniform(random) : phi + 0.4 * uniform(random);
    partons.push_back(at(2 * std::exp(2.5 * uniform(random)), eta, phi));
  }
  return partons;
}

struct Workspace {
  std::vector<Cluster> clusters;

  explicit Workspace(Momenta const& momenta) {
    for (auto const& p : momenta) clusters.push_back({p});
  }
  Span<Cluster> span() { return {clusters.data(), clusters.size()}; }
};

void add_event(HostEvents& events, Momenta const& gluons, std::vector<Particle> const& others = {},
               std::vector<double> const& weights = {1}) {
  auto const first = static_cast<std::uint32_t>(events.pool.size());
  for (double const z : {45.0, -45.0}) {
    events.pool.push_back({.momentum = massless(0, 0, z), .id = 21, .status = Status::incoming});
  }
  events.pool.insert(events.pool.end(), others.begin(), others.end());
  for (auto const& p : gluons) events.pool.push_back({.momentum = p, .id = 21});
  auto const end = static_cast<std::uint32_t>(events.pool.size());
  events.headers.push_back({.first_particle = first, .particle_count = end - first});
  events.weights.insert(events.weights.end(), weights.begin(), weights.end());
  events.weight_count = weights.size();
}

void fill(Analysis& analysis, Device const& device, HostEvents const& events) {
  physics::EventBatch batch{device};
  batch.assign(events);
  analysis.fill(batch);
}

Results analyse(physics::Beams const& beams, HostEvents const& events,
                std::vector<std::string> const& names = {"NOMINAL"}) {
  Device const device = test::device();
  Analysis analysis{device, beams, names};
  fill(analysis, device, events);
  return analysis.results();
}

/// The values that one event gave, recovered from its histograms.
class OneEvent {
 public:
  OneEvent(physics::Beams const& beams, Momenta const& gluons,
           std::vector<Particle> const& others = {}) {
    HostEvents events;
    add_event(events, gluons, others);
    histograms_ = analyse(beams, events).weights[0].histograms;
    for (auto const& histogram : histograms_) {
      double total = 0;
      for (auto const& cell : histogram.cells) total += cell.sum_w;
      EXPECT_EQ(total, 1) << histogram.spec.name;
    }
  }

  /// The mean, where there are several.
  double operator[](std::string const& name) const {
    double sum = 0;
    for (auto const& cell : histogram(name).cells) sum += cell.sum_wx;
    return sum;
  }
  bool lacks(std::string const& name) const {
    return histogram(name).cell(0).sum_w == 1 && (*this)[name] == 0;
  }
  Histogram const& histogram(std::string const& name) const {
    return find_histogram(histograms_, name);
  }

 private:
  std::vector<Histogram> histograms_;
};

TEST(Clustering, DurhamFollowsItsDefinition) {
  std::mt19937_64 random{1};
  for (int event = 0; event < 1000; ++event) {
    Momenta const partons = random_partons(random, event == 0 ? 200 : event % 30);
    std::vector<double> merges;
    physics::cluster_durham(Workspace{partons}.span(), 2, [&](int jets, double kt2) {
      merges.push_back(kt2);
      EXPECT_EQ(jets + merges.size(), partons.size());
    });
    auto const expected = test::durham_by_definition(partons);
    ASSERT_EQ(merges.size(), expected.size());
    // 1 - cos, in the definition, loses digits at small angles.
    for (std::size_t i = 0; i < merges.size(); ++i) ASSERT_NEAR(merges[i] / expected[i], 1, 1e-7);
  }
}

TEST(Clustering, AntiKtFollowsItsDefinition) {
  std::mt19937_64 random{2};
  for (int event = 0; event < 1000; ++event) {
    Momenta const partons = random_partons(random, event == 0 ? 200 : event % 30);
    double const radius = 0.4 + 0.3 * (event % 4);
    Workspace workspace{partons};
    auto const jets = physics::cluster_anti_kt(workspace.span(), radius);
    Momenta const expected = test::anti_kt_by_definition(partons, radius);
    ASSERT_EQ(jets.size(), expected.size());
    for (std::size_t i = 0; i < jets.size(); ++i) {
      ASSERT_LT(norm3(jets[i].momentum - expected[i]), 1e-12 * expected[i].e);
    }
  }
}

TEST(Clustering, AntiKtTakesParticlesAlongTheBeamOrWithNoMomentum) {
  Workspace workspace{{massless(0, 0, 9), {}, at(5, 0, 3.1), at(5, 0, -3.1), at(1, 25, 0)}};
  auto const jets = physics::cluster_anti_kt(workspace.span(), 0.4);
  ASSERT_EQ(jets.size(), 4U);
  EXPECT_NEAR(jets[0].momentum.e, 10, 1e-12);
  EXPECT_NEAR(pt(jets[1].momentum), 1, 1e-12);
}

TEST(EventShapes, ThrustIsExactEvenForPlanarAndParallelMomenta) {
  std::mt19937_64 random{3};
  std::uniform_int_distribution<> lattice{-2, 2};
  for (int event = 0; event < 6000; ++event) {
    Momenta partons = random_partons(random, 2 + event / 5 % 10);
    for (auto& p : partons) {
      if (event % 5 == 1) p = massless(p.x, p.y, 0);
      if (event % 5 == 2) p = massless(p.x, p.y, 0.3 * p.x - 0.7 * p.y);
      if (event % 5 == 3) p = massless(lattice(random), lattice(random), lattice(random));
      if (event % 5 == 4) p = massless(0.3 * p.x, 0.7 * p.x, p.x);
    }
    ASSERT_NEAR(event_shapes(Workspace{partons}.span()).thrust, test::thrust_by_definition(partons),
                1e-13)
        << event;
  }
}

TEST(EeAnalysis, TwoPartonsHaveNoShapesOrRates) {
  OneEvent const event{ee, {massless(0, 45, 0), massless(0, -45, 0)}};
  for (char const* name :
       {"log10y23", "log10y56", "tvalue", "tzoomd", "hjm", "ljm", "wjb", "njb"}) {
    EXPECT_TRUE(event.lacks(name)) << name;
  }
}

TEST(EeAnalysis, ThreePartonsInAnyFrame) {
  // Energies 37.5, 30 and 22.5: a right triangle, with the thrust axis along its long side.
  Momenta const partons{massless(0, 30, 0), massless(0, 0, 22.5), massless(0, -30, -22.5)};
  Momenta boosted;
  for (auto const& p : partons) boosted.push_back(boost_from_rest(p, {150, 0, 0, 120}, 90));
  for (auto const& event : {OneEvent{ee, partons}, OneEvent{{{11, -11}, {135, 15}}, boosted}}) {
    EXPECT_NEAR(event["tvalue"], 1.0 / 6, 1e-13);
    EXPECT_NEAR(event["tzoomd"], 1.0 / 6, 1e-13);
    EXPECT_NEAR(event["hjm"], std::sqrt(1.0 / 6), 1e-13);
    EXPECT_NEAR(event["wjb"], 2 * 18 / 180.0, 1e-13);
    EXPECT_NEAR(event["log10y23"], std::log10(2 * square(22.5 / 90)), 1e-13);
    for (char const* name : {"ljm", "njb", "log10y34"}) EXPECT_TRUE(event.lacks(name)) << name;
  }
}

TEST(EeAnalysis, FourPartons) {
  OneEvent const event{
      ee, {massless(5, 0, 12), massless(-5, 0, 12), massless(0, 9, -12), massless(0, -9, -12)}};
  double const total = 2 * 13 + 2 * 15;
  EXPECT_NEAR(event["tvalue"], 1 - 48 / total, 1e-14);
  EXPECT_NEAR(event["hjm"], 18 / total, 1e-14);
  EXPECT_NEAR(event["ljm"], 10 / total, 1e-14);
  EXPECT_NEAR(event["wjb"], 9 / total, 1e-14);
  EXPECT_NEAR(event["njb"], 5 / total, 1e-14);
  EXPECT_NEAR(event["log10y34"], std::log10(100 / ee.s()), 1e-14);
  EXPECT_NEAR(event["log10y23"], std::log10(324 / ee.s()), 1e-14);
  EXPECT_TRUE(event.lacks("log10y45"));
}

TEST(PpAnalysis, AStableBosonWithNoJets) {
  OneEvent const event{pp, {}, {{.momentum = {150, -0.0, -0.0, 120}, .id = 23}}};
  EXPECT_EQ(event["zmass"], 90);
  EXPECT_NEAR(event["zrap"], std::log(3), 1e-14);
  EXPECT_EQ(event.histogram("zpt").cell(1).sum_w, 1);
  EXPECT_EQ(event.histogram("zphi").cell(51).sum_w, 1);
  EXPECT_EQ(event.histogram("njets").cell(1).sum_w, 1);
  for (char const* name : {"leptpt", "lepteta", "j1pt", "j1eta", "detazj1", "dRzj1", "dRj2j3"}) {
    EXPECT_TRUE(event.lacks(name)) << name;
  }
}

TEST(PpAnalysis, TheBosonIsTheResonanceOrTheLeptonPair) {
  FourVector const a = at(40, 1, 0.5), b = at(30, -0.4, 2.5);
  OneEvent const pair{pp, {}, {{.momentum = a, .id = -11}, {.momentum = b, .id = 11}}};
  EXPECT_NEAR(pair["zmass"], mass(a + b), 1e-12);
  EXPECT_NEAR(pair["zptfull"], pt(a + b), 1e-12);
  EXPECT_NEAR(pair["leptpt"], 35, 1e-12);
  EXPECT_NEAR(pair["lepteta"], 0.3, 1e-12);

  FourVector const photon = at(9, 0, 0);
  OneEvent const w{pp,
                   {},
                   {{.momentum = a, .id = 13},
                    {.momentum = b, .id = -14},
                    {.momentum = photon, .id = 22},
                    {.momentum = a + b + photon, .id = -24, .status = Status::resonance}}};
  EXPECT_NEAR(w["zmass"], mass(a + b + photon), 1e-12);
  EXPECT_NEAR(w["leptpt"], 40, 1e-12);
  EXPECT_EQ(w["njets"], 0);

  OneEvent const dijet{pp, {a, b}};
  for (char const* name : {"zmass", "zpt", "zphi", "zrap", "dRzj1"}) EXPECT_TRUE(dijet.lacks(name));
}

TEST(PpAnalysis, JetsAreRankedBeforeTheyAreCut) {
  FourVector boson = at(20, 2, -3);
  boson.e = std::hypot(boson.e, 91);
  std::vector<Particle> const z{{.momentum = boson, .id = 23}};

  OneEvent const good{pp, {at(10, -1, 0), at(30, 1, 3), at(20, 1, 3), at(20, 1, 1)}, z};
  EXPECT_EQ(good["njets"], 3);
  EXPECT_NEAR(good["j1pt"], 50, 1e-12);
  EXPECT_NEAR(good["j2pt"], 20, 1e-12);
  EXPECT_NEAR(good["j3eta"], -1, 1e-12);
  EXPECT_NEAR(good["detazj1"], 1, 1e-12);
  EXPECT_NEAR(good["dRzj1"], std::hypot(1, 2 * pi - 6), 1e-12);
  EXPECT_NEAR(good["dRj1j2"], 2, 1e-12);
  EXPECT_NEAR(good["dRj1j3"], std::hypot(2, 3), 1e-12);
  EXPECT_NEAR(good["dRj2j3"], std::hypot(2, 1), 1e-12);

  OneEvent const cut{pp, {at(50, 5.5, 0), at(20, 1, 1), at(4, 0, 3)}, z};
  EXPECT_EQ(cut["njets"], 1);
  EXPECT_NEAR(cut["j1eta"], 5.5, 1e-12);
  EXPECT_NEAR(cut["j2pt"], 20, 1e-12);
  EXPECT_NEAR(cut["j3pt"], 4, 1e-12);
  for (char const* name : {"j1pt", "j3eta", "detazj1", "dRzj1", "dRj1j2", "dRj1j3", "dRj2j3"}) {
    EXPECT_TRUE(cut.lacks(name)) << name;
  }
}

TEST(Analysis, EventsOfAnySizeShareABatch) {
  std::mt19937_64 random{4};
  HostEvents events;
  double wide_jets = 0, leading_pt = 0, log_y56 = 0;
  for (int event = 0; event < 300; ++event) {
    Momenta const partons = random_partons(random, event == 7 ? 300 : event % 40);
    events.pool.resize(events.pool.size() + event % 3);
    add_event(events, partons);
    wide_jets += static_cast<double>(test::anti_kt_by_definition(partons, 1).size());
    if (partons.size() >= 6) {
      log_y56 += std::log10(test::durham_by_definition(partons).rbegin()[3] / ee.s());
    }
    Momenta const jets = test::anti_kt_by_definition(partons, 0.4);
    if (!jets.empty() && std::abs(pseudorapidity(jets[0])) < 5) leading_pt += pt(jets[0]);
  }
  auto const sum_of = [](Results const& results, std::string const& name) {
    double sum = 0;
    for (auto const& cell : find_histogram(results.weights[0].histograms, name).cells) {
      sum += cell.sum_wx;
    }
    return sum;
  };
  EXPECT_NEAR(sum_of(analyse(pp, events), "j1pt"), leading_pt, 1e-8);
  EXPECT_NEAR(sum_of(analyse(ee, events), "log10y56"), log_y56, 1e-6);

  Device const device = test::device();
  physics::EventBatch batch{device};
  batch.assign(events);
  EXPECT_EQ(sum_of(test::count_wide_jets(device, batch), "njets"), wide_jets);
}

TEST(Analysis, BatchSizeAndThreadsDoNotChangeABit) {
  auto const run = [](Device const& device, physics::Beams const& beams, std::size_t batch_size) {
    std::mt19937_64 random{5};
    std::lognormal_distribution<> weight{0, 5};
    Analysis analysis{device, beams, {"NOMINAL", "other"}};
    HostEvents events;
    for (int event = 0; event < 3000; ++event) {
      add_event(events, random_partons(random, event % 20), {}, {weight(random), -weight(random)});
      if (events.size() == batch_size) fill(analysis, device, std::exchange(events, {}));
    }
    fill(analysis, device, events);
    return to_yoda(analysis.results());
  };
  for (auto const& beams : {ee, pp}) {
    EXPECT_TRUE(run(test::device(), beams, 32) == run(test::device(), beams, 1000));
    EXPECT_TRUE(run(Device::cpu(1), beams, 16384) == run(Device::cpu(2), beams, 1000));
  }
}

/// Events with 0 and 1 jets and a failed one, from 20 trials.
HostEvents weighted_events() {
  HostEvents events;
  add_event(events, {}, {}, {6, 1, 2});
  add_event(events, {at(10, 0, 0)}, {}, {-2, 3, 2});
  add_event(events, {at(10, 0, 0)}, {}, {4, 6, 2});
  events.headers[0].trials = 18;
  events.headers[2].failed = true;
  return events;
}

TEST(Analysis, EachWeightHasItsSharesAndCrossSection) {
  Results results = analyse(pp, weighted_events(), {"NOMINAL", "up", "flat"});
  EXPECT_EQ(results.events, 2U);
  EXPECT_EQ(results.failed_events, 1U);
  EXPECT_EQ(results.trials, 20U);
  EXPECT_DOUBLE_EQ(results.weights[0].cross_section_pb, 0.4);
  EXPECT_DOUBLE_EQ(results.weights[0].error_pb, std::sqrt((56.0 / 20 - 0.16) / 19));
  EXPECT_DOUBLE_EQ(results.weights[1].cross_section_pb, 0.5);
  auto const nominal = results.weights[0].shares();
  auto const up = results.weights[1].shares();
  EXPECT_EQ(find_histogram(nominal, "njets").cell(1).sum_w, 1.5);
  EXPECT_EQ(find_histogram(nominal, "njets").cell(2).sum_w, -0.5);
  EXPECT_EQ(find_histogram(nominal, "njets").cell(2).sum_w2, 0.25);
  EXPECT_EQ(find_histogram(up, "njets").cell(2).sum_w, 0.75);

  results.set_cross_section(0.8, 0.04);
  EXPECT_EQ(results.weights[0].cross_section_pb, 0.8);
  EXPECT_DOUBLE_EQ(results.weights[1].cross_section_pb, 1.0);
  // The analysed events' ratio is 4 / 4, with residuals of -5 and 5, from under 1.1 effective ones.
  EXPECT_NEAR(results.weights[1].error_pb, std::hypot(0.05, 0.8 * std::sqrt(50 * 11.0) / 4), 1e-12);
}

TEST(Analysis, BadWeightsAreRefused) {
  HostEvents events = weighted_events();
  EXPECT_INPUT_ERROR(analyse(pp, events), "the events have 3 weights");
  EXPECT_INPUT_ERROR(analyse(pp, events, {}), "nominal weight's name");
  events.weights[1] = std::nan("");
  EXPECT_INPUT_ERROR(analyse(pp, events, {"a", "b", "c"}), "weight 'b' is not finite");
}

TEST(Yoda, WhatIsWrittenIsReadBackExactly) {
  test::TemporaryFolder const folder;
  Results const results = analyse(pp, weighted_events(), {"NOMINAL", "MUR=2 MUF=1", "flat"});
  write_yoda(folder / "a.yoda", results, "seed = 1\n[beams]");
  std::string const text = test::read_file(folder / "a.yoda");
  EXPECT_TRUE(text.starts_with("# seed = 1\n# [beams]\nBEGIN"));

  std::string windows = "\xEF\xBB\xBF";
  for (char const c : text) windows += c == '\n' ? std::string{"\r\n"} : std::string{c};
  test::write_file(folder / "b.yoda", windows);
  for (char const* name : {"a.yoda", "b.yoda"}) {
    YodaFile const file = read_yoda(folder / name);
    EXPECT_EQ(file.cross_section_pb, results.weights[0].cross_section_pb);
    EXPECT_EQ(file.error_pb, results.weights[0].error_pb);
    EXPECT_EQ(file.histograms.size(), 3 * 19U);
    for (auto const& written : results.weights[1].shares()) {
      auto const& read = find_histogram(file.histograms, written.spec.name + "[MUR=2_MUF=1]");
      ASSERT_EQ(read.spec.x.edges, written.spec.x.edges);
      for (std::size_t i = 0; i < read.cells.size(); ++i) {
        auto const& [w, w2, wx, wx2, entries] = written.cell(i);
        EXPECT_THAT(read.cell(i), ::testing::FieldsAre(w, w2, wx, wx2, entries));
      }
    }
  }
}

TEST(Yoda, NoEventsGiveZeros) {
  EXPECT_THAT(to_yoda(analyse(ee, {})),
              ::testing::AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
}

TEST(Yoda, NamesAndSettingsStayText) {
  Results results = analyse(pp, weighted_events(), {"", "a]: #\nEND x", "a]: #\nEND_x"});
  std::string const text = to_yoda(results, "BEGIN YODA_COUNTER /x\r\n100%");
  EXPECT_TRUE(text.starts_with("# %42EGIN YODA_COUNTER /x%0D\n# 100%25\n"));
  EXPECT_THAT(text, HasSubstr("Path: /_XSEC[a%5D:_%23%0A%45ND_x]\n"));
  EXPECT_THAT(text, HasSubstr("Path: /_XSEC[a%5D:_%23%0A%45ND_x_2]\n"));
  results.weights[1].name = "";
  EXPECT_THAT(to_yoda(results), HasSubstr("Path: /_XSEC[1]\n"));
}

TEST(Yoda, DamagedFilesAreRefused) {
  test::TemporaryFolder const folder;
  auto const read = [&](std::string const& text) {
    test::write_file(folder / "x.yoda", text);
    return read_yoda(folder / "x.yoda");
  };
  std::string const start = "BEGIN YODA_HISTO1D_V2 /a\n---\n0 1 1 1 1 1 1\n";
  EXPECT_INPUT_ERROR(read(start), "line 3: /a has no END line");
  EXPECT_INPUT_ERROR(read(start + "0.5 3 1 1 1 1 1\n"), "a bin that rises from 1");
  EXPECT_INPUT_ERROR(read(start + "1 2 1,5 1 1 1 1\n"), "found '1,5'");
  EXPECT_INPUT_ERROR(read(start + "1 2 1 1\n"), "line 4");
  EXPECT_INPUT_ERROR(read("BEGIN YODA_HISTO1D_V4 /a\n"), "YODA_HISTO1D_V4 is not supported");
  EXPECT_INPUT_ERROR(read("<html>"), "BEGIN is wanted");
  EXPECT_INPUT_ERROR(read_yoda(folder / "absent"), "cannot read");
  EXPECT_INPUT_ERROR(write_yoda(folder / "no/x.yoda", analyse(ee, {})), "no/x.yoda");
}

TEST(Yoda, ReferenceFilesHaveOurBinsAndAgreeWithEachOther) {
  auto const folder = test::shared_path("reference/shower");
  if (!folder) GTEST_SKIP() << "the reference histograms are absent";
  auto const tutorial = read_yoda(*folder + "/SH-Tutorial.yoda").histograms;
  auto const lep = read_yoda(*folder + "/gaps-lep.yoda").histograms;
  auto const herwig = read_yoda(*folder + "/herwig-lhc.yoda").histograms;
  YodaFile const lhc = read_yoda(*folder + "/gaps-lhc.yoda");
  EXPECT_EQ(lhc.cross_section_pb, 4.314316e4);

  for (auto const& [beams, theirs] : {std::pair{ee, lep}, std::pair{pp, lhc.histograms}}) {
    auto const ours = Analysis{test::device(), beams}.histograms();
    ASSERT_EQ(ours.size(), theirs.size());
    for (auto const& [spec, cells] : ours) {
      auto const& other =
          find_histogram(theirs, std::filesystem::path{spec.name}.filename().string());
      ASSERT_EQ(spec.x.edges.size(), other.spec.x.edges.size());
      for (std::size_t i = 0; i < spec.x.edges.size(); ++i) {
        EXPECT_NEAR(spec.x.edges[i], other.spec.x.edges[i],
                    1e-6 * std::abs(spec.x.edges[i]) + 1e-14);
      }
    }
  }
  for (auto const& histogram : tutorial) {
    EXPECT_LT(test::chi_square(find_histogram(lep, histogram.spec.name), histogram).per_bin(), 1.5);
  }
  auto const deviation = [&](char const* name) {
    return test::relative_deviation(find_histogram(lhc.histograms, name),
                                    find_histogram(herwig, name));
  };
  EXPECT_LT(deviation("zpt").excess, 0.05);
  EXPECT_GT(deviation("zpt").bins, 20);
}

/// Shares of `events` drawn from a falling exponential, most of whose bins are nearly empty.
Histogram exponential_sample(std::mt19937_64& random, double events, double slope) {
  Histogram sample{{"/sample", Axis::linear(100, 0, 20)}, std::vector<HistogramCell>(102)};
  for (std::size_t i = 1; i <= 100; ++i) {
    auto const& edges = sample.spec.x.edges;
    double const share = std::exp(-slope * edges[i - 1]) - std::exp(-slope * edges[i]);
    double const count = std::poisson_distribution<>{events * share}(random);
    sample.cells[i] = {count / events, count / square(events)};
  }
  return sample;
}

TEST(HistogramComparison, TellsEqualSamplesFromDifferentOnes) {
  std::mt19937_64 random{6};
  constexpr int repeats = 200;
  for (double const events : {1e4, 1e6}) {
    double mean = 0;
    for (int i = 0; i < repeats; ++i) {
      Histogram const ours = exponential_sample(random, events, 1);
      Histogram const reference = exponential_sample(random, 1e6, 1);
      mean += test::chi_square(ours, reference).per_bin() / repeats;
      EXPECT_LT(test::relative_deviation(ours, reference).excess, events < 1e6 ? 0.15 : 0.03);
    }
    EXPECT_NEAR(mean, 1, 0.08) << events;
  }
  Histogram const reference = exponential_sample(random, 1e6, 1);
  Histogram const steeper = exponential_sample(random, 1e6, 1.05);
  EXPECT_GT(test::chi_square(steeper, reference).per_bin(), 10);
  EXPECT_GT(test::relative_deviation(steeper, reference).excess, 0.1);
  EXPECT_LT(test::relative_deviation(steeper, reference).difference, 0);
}

}  // namespace
}  // namespace wellspring::analysis
