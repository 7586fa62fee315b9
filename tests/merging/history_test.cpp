#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "merging/history.hpp"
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

constexpr char const* tops = "p p > t t~";
constexpr char const* decayed_tops =
    "p p > t t~, (t > w+ b, w+ > e+ ve), (t~ > w- b~, w- > mu- vm~)";

/// Born events, with all that is needed to shower them.
struct Born {
  Born(std::string const& line, std::uint64_t count)
      : card{test::quick_card(line, {"shower.enabled=false",
                                     line.starts_with(tops) ? "scales.factorisation=HT/2"
                                                            : "scales.factorisation=sqrt_shat"})},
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

  /// Up to the first emission outside a decay.
  HostEvents trial_showered(RecoilScheme recoil) const {
    physics::EventBatch in{test::device()}, out{test::device()};
    in.assign(events);
    Buffer<double> const lowest{test::device(), std::vector<double>(events.size())};
    Shower{test::device(), {.recoil = recoil}, beams, &pdf, 1}.run_trials(in, lowest.span(), out);
    return out.to_host();
  }

  HistoryFinder finder(RecoilScheme recoil = RecoilScheme::local) const {
    return {
        {beams, recoil}, processes::born_table(card.process.model, hadronic), Settings{}.cutoff, 0};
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

bool is_one_step_from(PartonState const& truth, PartonState const& after,
                      Clusterer const& cluster) {
  Clusterings all;
  for (auto each = all.next(after); each.exists(); each = all.next(after)) {
    PartonState before{};
    if (cluster(after, each, before).t > 1 && are_alike(before, truth)) return true;
  }
  return false;
}

TEST(Clustering, UndoesEachEmissionOfTheShower) {
  for (char const* line : {"p p > e+ ve", "e+ e- > j j", tops, decayed_tops}) {
    Born const born{line, 2000};
    // Emissions in decays would count as steps.
    int const steps = line == decayed_tops ? 1 : 3;
    for (auto const recoil : {RecoilScheme::local, RecoilScheme::global}) {
      HostEvents earlier = born.events;
      int tried = 0, undone = 0;
      for (int emissions = 1; emissions <= steps; ++emissions) {
        HostEvents later =
            steps == 1 ? born.trial_showered(recoil) : born.showered(emissions, recoil);
        for (std::size_t i = 0; i < later.size(); ++i) {
          PartonState const after = born.state(later.view().particles(i));
          ASSERT_LE(after.further_jets(), emissions);
          if (after.further_jets() < emissions) continue;
          ++tried;
          PartonState const truth = born.state(earlier.view().particles(i));
          undone += is_one_step_from(truth, after, {born.beams, recoil}) ? 1 : 0;
        }
        earlier = std::move(later);
      }
      EXPECT_GT(tried, 1333 * steps);
      // Global recoil falls back on the local map where it would need more than the beam's energy.
      EXPECT_NEAR(undone, tried, recoil == RecoilScheme::local ? 0 : tried / 500) << line;
    }
  }
}

TEST(TopPairBorn, IsTheSquaredAmplitudeOfEachColourFlow) {
  constexpr double mass = 173;
  for (double const velocity : {0.1, 0.6, 0.99}) {
    for (double const cosine : {-0.9, 0.0, 0.5}) {
      double const energy = mass / std::sqrt(1 - square(velocity)), p = velocity * energy;
      double const across = p * std::sqrt(1 - square(cosine));
      auto const born = [&](int id, int neighbour) {
        PartonState core{.momenta = {{energy, 0, 0, energy},
                                     {energy, 0, 0, -energy},
                                     {energy, across, 0, p * cosine},
                                     {energy, -across, 0, -p * cosine}},
                         .top_mass2 = {square(mass), square(mass)},
                         .flavours = {static_cast<std::int8_t>(id),
                                      static_cast<std::int8_t>(id == 21 ? id : -id), 6, -6},
                         .size = 4,
                         .incoming = 2};
        core.join(2, 0, neighbour);
        return top_pair_born(core);
      };
      // In Mandelstam's variables, as in the Review of Particle Physics, "Cross-section formulae".
      double const m2 = square(mass), s = 4 * square(energy);
      double const t1 = 2 * energy * (energy - p * cosine), u1 = s - t1;  // m^2 - t and m^2 - u
      double const quarks = 4 * (square(t1) + square(u1) + 2 * m2 * s) / (9 * square(s));
      double const gluons =
          (6 * t1 * u1 / square(s) - m2 * (s - 4 * m2) / (3 * t1 * u1) +
           4.0 / 3 * (t1 * u1 - 2 * m2 * (2 * m2 - t1)) / square(t1) +
           4.0 / 3 * (t1 * u1 - 2 * m2 * (2 * m2 - u1)) / square(u1) -
           3 * (t1 * u1 + m2 * (t1 - u1)) / (s * t1) - 3 * (t1 * u1 + m2 * (u1 - t1)) / (s * u1)) /
          8;
      EXPECT_NEAR(born(2, 0) / quarks, 1, 1e-10);
      EXPECT_NEAR((born(21, 0) + born(21, 1)) / gluons, 1, 1e-10);
      EXPECT_NEAR(born(21, 0) / born(21, 1), square(u1 / t1), 1e-8);
      EXPECT_EQ(born(2, 3), 0);
    }
  }
}

/// The weights of a state's complete histories, summed by their first step, by plain recursion.
std::vector<double> weights_by_first_step(HistoryFinder const& finder, PartonState const& state) {
  std::vector<double> weights;
  Clusterings all;
  for (auto each = all.next(state); each.exists(); each = all.next(state)) {
    PartonState before{};
    double& weight = weights.emplace_back(std::abs(finder.cluster(state, each, before).factor));
    if (weight == 0) continue;
    auto const rest = before.further_jets() > 0
                          ? weights_by_first_step(finder, before)
                          : std::vector{finder.born_weight(before, mass2(before.boson()))};
    weight *= std::accumulate(rest.begin(), rest.end(), 0.0);
  }
  return weights;
}

TEST(Histories, AreDrawnInProportionToTheirWeights) {
  for (char const* line : {"p p > e+ ve", tops}) {
    Born const born{line, 40};
    HistoryFinder const finder = born.finder(RecoilScheme::global);
    HostEvents const events = born.showered(3, RecoilScheme::global);
    constexpr int draws = 400;
    double chi2 = 0;
    int bins = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
      PartonState const state = born.state(events.view().particles(i));
      if (state.further_jets() < 3) continue;
      auto const weights = weights_by_first_step(finder, state);
      std::vector<double> counts(weights.size());
      std::array<PartonState, 3> room{};
      for (int draw = 0; draw < draws; ++draw) {
        std::uint64_t const key = to_bits(Rng{i, Stage::user, std::uint64_t(draw)}.uniform());
        ++counts.at(finder.walk(state, {room.data(), room.size()}, key, {}).place(0));
      }
      double const sum = std::accumulate(weights.begin(), weights.end(), 0.0);
      for (std::size_t step = 0; step < weights.size(); ++step) {
        double const share = weights[step] / sum, variance = draws * share * (1 - share);
        if (variance < 5) continue;
        chi2 += square(counts[step] - draws * share) / variance;
        ++bins;
      }
    }
    test::report(fmt::format("{}, first steps: chi2 {:.0f} for {} bins", line, chi2, bins));
    EXPECT_GT(bins, 50);
    // An event's bins are correlated, which at most doubles the variance.
    EXPECT_LT(chi2, bins + 4 * std::sqrt(4 * bins));
  }
}

TEST(Histories, OfFiveJetsAreTheSameHoweverThreadsShareThem) {
  for (char const* line : {"p p > e+ ve", "p p > e+ e-", tops}) {
    Born const born{line, 12};
    HistoryFinder const finder = born.finder();
    HostEvents const events = born.showered(max_merged_jets);
    int tried = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
      std::array<PartonState, max_merged_jets + 1> states{born.state(events.view().particles(i))};
      if (states[0].further_jets() < max_merged_jets) continue;
      ++tried;
      for (bool const is_ordered : {true, false}) {
        auto const walk = [&](HistorySearch search) {
          return finder.walk(states[0], {&states[1], max_merged_jets}, i, search);
        };
        Ticket shared;
        for (HistorySearch search{is_ordered, 3}; search.part < search.parts(); ++search.part) {
          shared.word = std::max(shared.word, walk(search).word);
        }
        EXPECT_EQ(shared.word, walk({is_ordered}).word);
        History const history = finder.replay({states.data(), states.size()}, shared);
        EXPECT_EQ(history.kind, is_ordered ? History::Kind::ordered : History::Kind::unordered);
        EXPECT_EQ(history.core().further_jets(), 0);
      }
    }
    EXPECT_GT(tried, 2) << line;
  }
}

/// Adds ordered emissions to Born events with the shower's kernels and maps, a fixed coupling,
/// fixed PDFs and no Sudakov factor. That is a matrix element of which merging must make the shower
/// again.
class ShowerAmplitude {
 public:
  ShowerAmplitude(Born const& born, double scale) : born_{born}, scale2_{square(scale)} {}

  /// An attempt's weight is its part of the Born event's.
  void add(std::size_t event, int jets, int attempts, HostEvents& sample) {
    Lines const lines = born_.events.view().particles(event);
    physics::EventHeader header = born_.events.headers[event];
    // An event has one coupling, and the Born process of tops has used it already.
    if (born_.state(lines).born_order() == 0) header.alpha_qcd = 0.25;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      Record record{{.slow = slots_.data()}, {.slow = rates_.data()}, legs_.data(), capacity};
      HardEvent{header, lines}.load(born_.beams, {}, false, record);
      double t = square(header.scale), weight = 1.0 / attempts;
      for (int i = 0; i < jets && weight > 0; ++i)
        weight *= header.alpha_qcd * emit(record, t, header.scale);
      // Most attempts weigh next to nothing.
      if (weight < light) weight = rng_.uniform() * light < weight ? light : 0;
      if (weight == 0) continue;

      header.number = sample.size();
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
  using Kernels = physics::MassiveKernels;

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

  /// Lowers `t` to that of the emission, and returns its weight over the coupling.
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
    double weight = static_cast<double>(ends.size()) / (2 * pi);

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

    double const own = square(record.mass(trial.emitter, {}));
    double const other = square(record.mass(spectator, {}));
    double const q2 = dipole_q2(emitter.momentum, record.slots[spectator].momentum, own, other);
    trial.masses = {own / q2, own / q2, 0, other / q2};
    (trial.side == 0 ? emitter : record.slots[spectator]).q2 = q2;
    double const eta = leg < 2 ? record.slots[leg].momentum.e / born_.beams.energy[0] : 0;
    double const half = draw_small(weight) / 2;
    double const zbar = below(2) == 0 ? half : 1 - half;
    auto const point = physics::MassiveOrdering::point(trial.type, t / q2, zbar, eta, trial.masses);
    trial.point = point.point;
    if (!(trial.point.jacobian > 0)) return 0;
    weight *= trial.point.jacobian * Kernels::value(trial.type, trial.splitting, point);
    if (leg < 2 && weight > 0) {
      int const beam = record.legs[leg].beam;
      weight *= density(beam, trial.incoming_flavour, eta / trial.point.x, factorisation_scale) /
                density(beam, record.slots[leg].flavour, eta, factorisation_scale);
    }
    apply_branching<Physics<CataniSeymour, true>>(record, {}, trial, 2 * pi * rng_.uniform());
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
  explicit Fractions(Born const& born)
      : born_events_{static_cast<double>(born.events.size())},
        stretch_{born.state(born.events.view().particles(0)).has_tops() ? 3.0 : 1.0} {}

  void add(Lines showered, int jets, double weight) {
    double ht = 0;
    physics::FourVector recoil{};
    for (int i = 2; i < static_cast<int>(showered.size()); ++i) {
      if (!is_jet(showered, i)) continue;
      ht += pt(showered[i].momentum);
      recoil += showered[i].momentum;
    }
    for (auto const& name :
         {std::string{"all"}, fmt::format("{} jets", jets),
          fmt::format("HT bin {}", std::min(static_cast<int>(ht / (25 * stretch_)), 6)),
          fmt::format("recoil bin {}", std::min(static_cast<int>(pt(recoil) / (8 * stretch_)), 5)),
          fmt::format("size bin {}", std::min<std::size_t>(showered.size() / 3, 6))}) {
      auto& [value, error] = found[name];
      value += weight / born_events_;
      error = std::hypot(error, weight / born_events_);
    }
  }

  std::map<std::string, bases::Estimate> found;

 private:
  double born_events_;
  /// On the widths of the bins.
  double stretch_;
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
  Fractions plain{born}, merged{born};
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
                                         std::pair{"p p > e+ e-", 10.0}, std::pair{tops, 20.0}));

}  // namespace
}  // namespace wellspring::shower
