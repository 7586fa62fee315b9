#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>

#include "merging/clustering.hpp"
#include "samples.hpp"
#include "support/environment.hpp"
#include "support/pull.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/processes/detail/merging.hpp"
#include "wellspring/shower/detail/hard_event.hpp"
#include "wellspring/shower/detail/showered_event.hpp"
#include "wellspring/shower/sandbox.hpp"

namespace wellspring::shower {
namespace {

using physics::HostEvents;
using physics::Particle;
using Lines = Span<Particle const>;

/// Born events, with all that is needed to shower them.
struct Born {
  Born(std::string const& line, std::uint64_t count)
      : card{test::quick_card(line, {"shower.enabled=false", "scales.factorisation=sqrt_shat"})},
        events{test::generate(card, count).events},
        hadronic{line.starts_with('p')},
        beams{{hadronic ? 2212 : -11, hadronic ? 2212 : 11},
              {card.process.beams.energies[0], card.process.beams.energies[1]}} {}

  HostEvents showered(int emissions, RecoilScheme recoil = RecoilScheme::local) const {
    physics::EventBatch in{test::device()}, out{test::device()};
    in.assign(events);
    Shower{test::device(), {.recoil = recoil, .max_emissions = emissions}, beams, &pdf, 1}.run(in,
                                                                                               out);
    return out.to_host();
  }

  PartonState state(Lines lines) const {
    PartonState loaded{};
    EXPECT_TRUE(loaded.load(lines, hadronic));
    return loaded;
  }

  run::Card card;
  HostEvents events;
  bool hadronic;
  physics::Beams beams;
  physics::Pdf pdf{"cteq6l1"};
};

/// Whether they have the same partons and colour lines, in any order, and the same leptons.
bool are_alike(PartonState const& a, PartonState const& b) {
  auto const near = [](physics::FourVector const& p, physics::FourVector const& q) {
    return physics::is_within(p - q, 1e-6 * p.e);
  };
  auto const twin = [&](int i) {
    for (int j = 0; j < b.size && i != no_parton; ++j) {
      if (a.flavours[i] == b.flavours[j] && near(a.momenta[i], b.momenta[j])) return j;
    }
    return no_parton;
  };
  for (int i = 0; i < a.size; ++i) {
    if (twin(i) == no_parton || twin(a.partners[i][0]) != b.partners[twin(i)][0]) return false;
  }
  return near(a.colourless[0], b.colourless[0]) && near(a.colourless[1], b.colourless[1]);
}

TEST(Clustering, UndoesEachEmissionOfTheShower) {
  for (char const* line : {"p p > e+ ve", "e+ e- > j j"}) {
    Born const born{line, 2000};
    for (auto const recoil : {RecoilScheme::local, RecoilScheme::global}) {
      Clusterer const cluster{born.beams, recoil};
      HostEvents earlier = born.events;
      int tried = 0, undone = 0;
      for (int emissions = 1; emissions <= 3; ++emissions) {
        HostEvents later = born.showered(emissions, recoil);
        for (std::size_t i = 0; i < later.size(); ++i) {
          PartonState const after = born.state(later.view().particles(i));
          if (after.further_jets() < emissions) continue;
          PartonState const truth = born.state(earlier.view().particles(i));
          bool found = false;
          for (int number = 0; number < Clustering::count(after); ++number) {
            PartonState before{};
            Clustering const clustering{after, number};
            found = found || (clustering.exists() && cluster(after, clustering, before).t > 1 &&
                              are_alike(before, truth));
          }
          ++tried;
          undone += found ? 1 : 0;
        }
        earlier = std::move(later);
      }
      EXPECT_GT(tried, 4000);
      // Global recoil falls back on the local map where it would need more than the beam's energy.
      EXPECT_NEAR(undone, tried, recoil == RecoilScheme::local ? 0 : tried / 500) << line;
    }
  }
}

/// Adds ordered emissions to Born events with the shower's kernels and maps, a fixed coupling,
/// fixed PDFs and no Sudakov factor. That is a matrix element of which merging must make the shower
/// again.
class ShowerAmplitude {
 public:
  static constexpr double alpha_s = 0.25;

  ShowerAmplitude(Born const& born, double scale) : born_{born}, scale2_{square(scale)} {}

  /// An attempt's weight is its part of the Born event's.
  void add(std::size_t event, int jets, int attempts, HostEvents& sample) {
    Lines const lines = born_.events.view().particles(event);
    physics::EventHeader header = born_.events.headers[event];
    for (int attempt = 0; attempt < attempts; ++attempt) {
      Record record{{.slow = slots_.data()}, {.slow = rates_.data()}, legs_.data(), capacity};
      HardEvent{header, lines}.load(born_.beams, {}, false, record);
      double t = square(header.scale), weight = 1.0 / attempts;
      for (int i = 0; i < jets && weight > 0; ++i) weight *= emit(record, t, header.scale);
      // Most attempts weigh next to nothing.
      if (weight < light) weight = rng_.uniform() * light < weight ? light : 0;
      if (weight == 0) continue;

      header.number = sample.size();
      header.alpha_qcd = alpha_s;
      header.first_particle = sample.pool.size();
      header.particle_count = record.size;
      sample.pool.resize(sample.pool.size() + record.size);
      ShoweredEvent{record, lines, 600, {}}.store(born_.beams, &sample.pool[header.first_particle]);
      sample.headers.push_back(header);
      sample.weights.push_back(weight);
    }
  }

 private:
  static constexpr int capacity = 12;
  static constexpr double light = 0.2;
  using Kernels = physics::CataniSeymourKernels;

  int below(int count) { return static_cast<int>(rng_.uniform() * count); }

  /// Draws from (0, 1) with more points near 0, and divides the weight by their density.
  double draw_small(double& weight) {
    double const u = rng_.uniform();
    weight *= 3 * u * u;
    return u * u * u;
  }

  double density(int beam, int flavour, double x, double scale) const {
    return born_.pdf.view().xf(born_.beams.flavour_in_proton(beam, flavour), x, square(scale));
  }

  /// Lowers `t` to that of the emission, and returns its weight.
  double emit(Record& record, double& t, double factorisation_scale) {
    using enum physics::Splitting;
    std::vector<std::pair<int, int>> ends;
    for (int i = 0; i < 2 * record.size; ++i) {
      if (record.slots[i / 2].partner[i % 2] != no_slot) ends.emplace_back(i / 2, i % 2);
    }
    Trial trial;
    std::tie(trial.emitter, trial.side) = ends[below(static_cast<int>(ends.size()))];
    Slot& emitter = record.slots[trial.emitter];
    int const spectator = emitter.partner[trial.side];
    trial.type = physics::dipole_type(trial.emitter < 2, spectator < 2);
    double weight = alpha_s / (2 * pi) * static_cast<double>(ends.size());

    bool const is_gluon = emitter.flavour == physics::pdg::gluon;
    bool const can_change = is_gluon || trial.emitter < 2;
    bool const changes = can_change && rng_.uniform() < 0.25;
    weight /= !can_change ? 1 : changes ? 0.25 : 0.75;
    trial.splitting = !changes            ? (is_gluon ? gluon_emits_gluon : quark_emits_gluon)
                      : trial.emitter > 1 ? gluon_to_quarks
                      : is_gluon          ? gluon_from_quark
                                          : quark_from_gluon;
    int const leg = trial.emitter < 2 ? trial.emitter : spectator;
    trial.pair_flavour = 1 + below(5);
    trial.incoming_flavour =
        trial.splitting == quark_from_gluon ? physics::pdg::gluon : int{record.slots[leg].flavour};
    if (trial.splitting == gluon_from_quark) {
      trial.incoming_flavour = (below(2) == 0 ? 1 : -1) * trial.pair_flavour;
      weight *= 10;
    }

    // Few emissions far below the merging scale make a jet above it.
    double const middle = std::min(t, scale2_ / 4);
    bool const is_low = t == middle || rng_.uniform() < 0.1;
    weight /= t == middle ? 1 : is_low ? 0.1 : 0.9;
    double const lowest = is_low ? Settings{}.cutoff : middle;
    double const range = std::log((is_low ? middle : t) / lowest);
    t = lowest * std::exp(range * rng_.uniform());
    weight *= range;

    double const q2 = dipole_q2(emitter.momentum, record.slots[spectator].momentum);
    (trial.side == 0 ? emitter : record.slots[spectator]).q2 = q2;
    double const eta = leg < 2 ? record.slots[leg].momentum.e / born_.beams.energy[0] : 0;
    double const half = draw_small(weight) / 2;
    double const zbar = below(2) == 0 ? half : 1 - half;
    trial.point = physics::TransverseMomentumOrdering::point(trial.type, t / q2, zbar, eta);
    if (!(trial.point.jacobian > 0)) return 0;
    weight *= trial.point.jacobian * Kernels::value(trial.type, trial.splitting, trial.point);
    if (leg < 2 && weight > 0) {
      int const beam = record.legs[leg].beam;
      weight *= density(beam, trial.incoming_flavour, eta / trial.point.x, factorisation_scale) /
                density(beam, record.slots[leg].flavour, eta, factorisation_scale);
    }
    apply_branching<Physics<CataniSeymour, false>>(record, {}, trial, 2 * pi * rng_.uniform());
    return weight;
  }

  Born const& born_;
  double scale2_;
  Rng rng_{1, Stage::user, 0};
  std::array<Slot, capacity> slots_;
  std::array<EndRates, capacity> rates_;
  std::array<Leg, 2> legs_;
};

/// Fractions of the Born cross section, by name.
class Fractions {
 public:
  explicit Fractions(std::size_t born_events) : born_events_{static_cast<double>(born_events)} {}

  void add(Lines showered, int jets, double weight) {
    double ht = 0;
    for (Particle const& particle : showered) {
      if (physics::pdg::is_parton(particle.id)) ht += pt(particle.momentum);
    }
    for (auto const& name :
         {std::string{"all"}, fmt::format("{} jets", jets),
          fmt::format("HT bin {}", std::min(static_cast<int>(ht / 25), 6)),
          fmt::format("boson's pT bin {}",
                      std::min(static_cast<int>(test::boson_pt(showered) / 8), 5)),
          fmt::format("size bin {}", std::min<std::size_t>(showered.size() / 3, 6))}) {
      auto& [value, error] = found[name];
      value += weight / born_events_;
      error = std::hypot(error, weight / born_events_);
    }
  }

  std::map<std::string, bases::Estimate> found;

 private:
  double born_events_;
};

class Closure : public testing::TestWithParam<std::pair<char const*, double>> {};

TEST_P(Closure, MergingTheShowersOwnAmplitudesGivesTheShower) {
  constexpr int most_jets = 3;
  auto const [line, scale] = GetParam();
  Born const born{line, test::irreducible(30'000)};

  // An event of the plain shower belongs to the number of its first states that are above the
  // scale.
  std::vector<int> jets(born.events.size());
  for (int emissions = 1; emissions <= most_jets; ++emissions) {
    HostEvents const stopped = born.showered(emissions);
    for (std::size_t i = 0; i < jets.size(); ++i) {
      PartonState const state = born.state(stopped.view().particles(i));
      bool const goes_on = jets[i] == emissions - 1 && state.further_jets() == emissions;
      if (goes_on && state.separation2() > square(scale)) ++jets[i];
    }
  }
  Fractions plain{jets.size()}, merged{jets.size()};
  HostEvents const showered = born.showered(INT_MAX);
  for (std::size_t i = 0; i < jets.size(); ++i) plain.add(showered.view().particles(i), jets[i], 1);

  Merging merging{
      test::device(),
      {},
      born.beams,
      &born.pdf,
      2,
      {most_jets, scale, processes::born_table(born.card.process.model, born.hadronic)}};
  ShowerAmplitude amplitude{born, scale};
  for (int count = 0; count <= most_jets; ++count) {
    HostEvents hard;
    for (std::size_t i = 0; i < jets.size(); ++i)
      amplitude.add(i, count, 1 + 3 * count * count, hard);
    physics::EventBatch in{test::device()}, selected{test::device()}, out{test::device()};
    in.assign(hard);
    merging.select(in, selected);
    HostEvents const all = selected.to_host();
    HostEvents survivors;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!all.headers[i].vetoed) survivors.append(all, i);
    }
    selected.assign(survivors);
    merging.shower(selected, out);
    HostEvents const events = out.to_host();
    for (std::size_t i = 0; i < events.size(); ++i) {
      merged.add(events.view().particles(i), count, events.weights[i]);
    }
  }

  for (auto const& [name, expected] : plain.found) {
    bases::Estimate const found = merged.found[name];
    test::report(fmt::format("{}, {}: merged {:.4f}({:.0f}), plain {:.4f}({:.0f})", line, name,
                             found.value, 1e4 * found.error, expected.value, 1e4 * expected.error));
    EXPECT_NEAR(test::pull(found, expected), 0, 4) << name;
  }
  EXPECT_LT(merged.found["3 jets"].error, 0.15 * plain.found["3 jets"].value);
}

INSTANTIATE_TEST_SUITE_P(Processes, Closure,
                         testing::Values(std::pair{"e+ e- > j j", 3.0},
                                         std::pair{"p p > e+ e-", 10.0}));

}  // namespace
}  // namespace wellspring::shower
