#include <gtest/gtest.h>

#ifndef WELLSPRING_HAS_FASTJET

TEST(FastJet, GivesTheHistogramsOfACard) { GTEST_SKIP() << "FastJet is not installed"; }

#else

#include <fastjet/ClusterSequence.hh>
#include <map>
#include <random>

#include "analysis/test_event.hpp"
#include "support/environment.hpp"
#include "wellspring/analysis/analysis.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {
namespace {

using fastjet::PseudoJet;
using physics::JetAlgorithm;

PseudoJet pseudo_jet(physics::FourVector const& p) { return {p.x, p.y, p.z, p.e}; }

double eta_phi_distance(PseudoJet const& a, PseudoJet const& b) {
  return std::hypot(a.eta() - b.eta(), a.delta_phi_to(b));
}

/// The entries that a plain loop finds, by histogram.
class PlainHistograms {
 public:
  void fill(std::string const& name, double x, double weight, double y = 0) {
    entries_[name].push_back({x, weight, y});
  }

  void expect_equal(analysis::WeightResults const& ours) const {
    ASSERT_EQ(ours.histograms.size() + ours.profiles.size(), entries_.size());
    for (auto const& histogram : ours.histograms) compare(histogram, &Entry::x);
    for (auto const& profile : ours.profiles) {
      compare(profile.x, &Entry::x);
      compare(profile.y, &Entry::y);
    }
  }

 private:
  struct Entry {
    double x, weight, y;
  };

  void compare(Histogram const& ours, double Entry::* moment) const {
    std::string const& path = ours.spec.name;
    auto const& entries = entries_.at(path.substr(path.rfind('/') + 1));
    EXPECT_GT(entries.size(), 10U) << path;
    std::vector<HistogramCell> cells(ours.cells.size());
    for (Entry const& entry : entries) {
      auto& cell = cells[std::ranges::count_if(ours.spec.x.edges,
                                               [&](double edge) { return edge <= entry.x; })];
      ++cell.entries;
      cell.sum_w += entry.weight;
      if (!std::isnan(entry.x)) cell.sum_wx += entry.weight * (entry.*moment);
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
      EXPECT_EQ(ours.cell(i).entries, cells[i].entries) << path << ", cell " << i;
      EXPECT_NEAR(ours.cell(i).sum_w, cells[i].sum_w, 1e-10 * std::abs(cells[i].sum_w)) << path;
      EXPECT_NEAR(ours.cell(i).sum_wx, cells[i].sum_wx, 1e-9 * std::abs(cells[i].sum_wx)) << path;
    }
  }

  std::map<std::string, std::vector<Entry> > entries_;
};

/// A muon with a photon near it, a neutrino, and sprays of up to 600 hadrons in all.
TestEvent hadronic_event(std::mt19937_64& random, int hadrons) {
  std::uniform_real_distribution<> uniform{-1, 1};
  TestEvent event;
  double eta = 3 * uniform(random), phi = pi * uniform(random);
  event.add(13, momentum_at(40 + 30 * uniform(random), eta, phi));
  event.add(22, momentum_at(8, eta + 0.15 * uniform(random), phi));
  event.add(-14, momentum_at(40, uniform(random), pi * uniform(random)));
  for (int i = 0; i < hadrons; ++i) {
    bool const new_spray = uniform(random) > 0.8;
    eta = new_spray ? 4 * uniform(random) : eta + 0.15 * uniform(random);
    phi = new_spray ? pi * uniform(random) : phi + 0.15 * uniform(random);
    event.add(std::array{211, -321, 130}[i % 3],
              momentum_at(std::exp(3 * uniform(random)), eta, phi, 0.3));
  }
  return event;
}

TEST(FastJet, GivesTheHistogramsOfACardForHadronsWithEachAlgorithm) {
  analysis::Settings settings{
      .jet_pt = 25,
      .jet_rapidity = 3.5,
      .define = {"clean_jets = jets[dr(this, leptons) > 0.4]",
                 "tracks = charged[pt > 0.5 and abs(eta) < 2.5]"},
      .select = {"count(leptons) == 1", "pt(lepton1) > 25"},
      .histograms = {
          {.name = "jet2_pt", .value = "pt(clean_jet2)", .edges = {25, 30, 40, 60, 100, 500}},
          {.name = "density",
           .value = "mt(lepton1, missing)",
           .edges = {0, 50, 80, 200},
           .profile = "count(tracks[pi / 3 < dphi(this, lepton1) < 2 * pi / 3])"},
          {.name = "jet_mass", .value = "mass", .edges = {0, 2, 5, 10, 30}, .each = "jets"},
          {.name = "flow",
           .value = "abs(eta)",
           .edges = {0, 0.5, 1, 2},
           .each = "tracks",
           .select = {"charge > 0"},
           .weight = "pt"},
          {.name = "ht",
           .value = "ht(clean_jets)",
           .edges = {0, 100, 300, 1000},
           .select = {"count(jets) >= 2"}}}};
  std::mt19937_64 random{1};
  for (auto const& [ours, theirs, radius] :
       {std::tuple{JetAlgorithm::anti_kt, fastjet::antikt_algorithm, 0.4},
        {JetAlgorithm::kt, fastjet::kt_algorithm, 0.6},
        {JetAlgorithm::cambridge_aachen, fastjet::cambridge_algorithm, 1.2}}) {
    physics::HostEvents events;
    PlainHistograms plain;
    for (int i = 0; i < 150; ++i) {
      auto const entries = hadronic_event(random, i % 10 == 0 ? 4 * i : i).entries;
      double const weight = 1 + i % 7;
      events.headers.push_back({.first_particle = static_cast<std::uint32_t>(events.pool.size()),
                                .particle_count = static_cast<std::uint32_t>(entries.size())});
      events.pool.insert(events.pool.end(), entries.begin(), entries.end());
      events.weights.push_back(weight);

      PseudoJet const bare = pseudo_jet(entries[2].momentum),
                      photon = pseudo_jet(entries[3].momentum);
      PseudoJet const neutrino = pseudo_jet(entries[4].momentum);
      bool const is_dressed = eta_phi_distance(bare, photon) < 0.1;
      PseudoJet const muon = is_dressed ? bare + photon : bare;
      if (muon.pt() <= 25) continue;
      std::vector<PseudoJet> inputs(is_dressed ? 0 : 1, photon);
      int transverse = 0;
      for (std::size_t j = 5; j < entries.size(); ++j) {
        PseudoJet const& p = inputs.emplace_back(pseudo_jet(entries[j].momentum));
        if (entries[j].id == 130 || p.pt() <= 0.5 || std::abs(p.eta()) >= 2.5) continue;
        if (entries[j].id > 0) plain.fill("flow", std::abs(p.eta()), weight * p.pt());
        if (std::abs(std::abs(p.delta_phi_to(muon)) - pi / 2) < pi / 6) ++transverse;
      }
      double const mt2 =
          2 * muon.pt() * neutrino.pt() * (1 - std::cos(muon.delta_phi_to(neutrino)));
      plain.fill("density", std::sqrt(mt2), weight, transverse);

      fastjet::ClusterSequence const sequence{inputs, {theirs, radius}};
      std::vector<double> clean;
      int jets = 0;
      for (auto const& jet : fastjet::sorted_by_pt(sequence.inclusive_jets(25))) {
        if (std::abs(jet.rap()) >= 3.5) continue;
        ++jets;
        plain.fill("jet_mass", jet.m(), weight);
        if (eta_phi_distance(jet, muon) > 0.4) clean.push_back(jet.pt());
      }
      plain.fill("jet2_pt", clean.size() > 1 ? clean[1] : physics::undefined, weight);
      if (jets >= 2) plain.fill("ht", std::accumulate(clean.begin(), clean.end(), 0.0), weight);
    }
    settings.jet_algorithm = ours;
    settings.jet_radius = radius;
    physics::EventBatch batch{device()};
    batch.assign(events);
    analysis::Analysis analysis{
        batch.pool.device(), {{2212, 2212}, {6500, 6500}}, {"NOMINAL"}, settings};
    analysis.fill(batch);
    plain.expect_equal(analysis.results().weights[0]);
  }
}

TEST(FastJet, GivesTheHistogramsOfACardFromItsEventFile) {
  TemporaryFolder const folder;
  run::Card const card = run::parse_card(R"card(
    process = "p p > e+ ve j"
    cuts.require = ["pt(boson) > 60", "abs(eta(lepton1)) < 2 or pt(lepton1) > 80"]
    integration.precision = 0.03
    [analysis]
    jet_radius = 0.6
    jet_pt = 15
    select = ["pt(lepton1) > 25"]
    histogram = [
      {name = "jet1_pt", value = "pt(jet1)", edges = [30, 60, 100, 200, 500]},
      {name = "gap", each = "jets", value = "dr(this, lepton1)", bins = 8, range = [0, 6]},
      {name = "jets", value = "pt(boson)", profile = "count(jets)", edges = [0, 70, 100, 300]}])card");
  run::run_chain(card, {500}, {.events = folder / "a.h5", .yoda = folder / "a.yoda"},
                 {.device = device()});
  PlainHistograms plain;
  physics::HostEvents const events =
      physics::open_event_file(folder / "a.h5", physics::ReadFor::check)->read(500);
  for (std::size_t i = 0; i < events.size(); ++i) {
    std::vector<PseudoJet> partons;
    PseudoJet lepton, neutrino;
    for (auto const& particle : events.view().particles(i)) {
      if (particle.status != physics::Status::outgoing) continue;
      (particle.id == -11  ? lepton
       : particle.id == 12 ? neutrino
                           : partons.emplace_back()) = pseudo_jet(particle.momentum);
    }
    if (lepton.pt() <= 25) continue;
    fastjet::ClusterSequence const sequence{partons, {fastjet::antikt_algorithm, 0.6}};
    auto const jets = fastjet::sorted_by_pt(sequence.inclusive_jets(15));
    double const weight = events.weights[i];
    plain.fill("jet1_pt", jets.empty() ? physics::undefined : jets[0].pt(), weight);
    for (auto const& jet : jets) plain.fill("gap", eta_phi_distance(jet, lepton), weight);
    plain.fill("jets", (lepton + neutrino).pt(), weight, static_cast<double>(jets.size()));
  }
  plain.expect_equal(analysis::read_yoda(folder / "a.yoda").results.value().weights[0]);
}

}  // namespace
}  // namespace wellspring::test

#endif
