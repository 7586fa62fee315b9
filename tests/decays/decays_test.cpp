#include "wellspring/hadrons/detail/decays.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <map>

#include "decays/phase_space.hpp"
#include "support/events.hpp"
#include "support/stage_samples.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::hadrons {
namespace {

namespace pdg = physics::pdg;
using physics::HostEvents;
using physics::Particle;
using physics::Status;
using Lines = Span<Particle const>;

SpeciesTable const& built_in() {
  static SpeciesTable const table = SpeciesTable::load();
  return table;
}

Particle particle(int id, double pz = 0, double mass = -1) {
  if (mass < 0) mass = built_in().find(id)->mass;
  return {.momentum = {std::hypot(mass, pz), 0, 0, pz},
          .mass = mass,
          .id = id,
          .mother1 = 1,
          .mother2 = 2};
}

auto stage(double ctau, SpeciesTable const& table = built_in()) {
  return make_decay_stage(test::device(), table, ctau, {{11, -11}}, 1);
}

HostEvents decayed(Particle const& parent, double count, double ctau = 10) {
  return test::after(*stage(ctau), test::repeated({parent}, test::irreducible(count)));
}

std::vector<Particle> daughters(Lines lines, std::size_t parent = 2) {
  std::vector<Particle> found;
  for (Particle const& line : lines) {
    if (line.mother1 == static_cast<int>(parent + 1)) found.push_back(line);
  }
  return found;
}

/// The mean of `value` over the first decays whose products begin with `ids`.
test::Mean mean_of(HostEvents const& events, std::vector<int> const& ids,
                   std::function<double(std::vector<Particle> const&)> const& value) {
  test::Mean mean;
  for (std::size_t i = 0; i < events.size(); ++i) {
    auto const products = daughters(events.view().particles(i));
    if (std::ranges::equal(products, ids, {}, &Particle::id)) mean.add(value(products));
  }
  return mean;
}

/// Three times the charge and the baryon number; the lepton number; and the net s, c and b quarks.
std::array<int, 6> numbers_of(int id) {
  int const sign = id < 0 ? -1 : 1;
  auto const [first, second, third] = pdg::quark_digits(id);
  std::array<int, 6> numbers{pdg::any_three_charge(id), first > 0 ? 3 * sign : 0,
                             pdg::is_lepton(id) ? sign : 0};
  int const heavier = first > 0 || second % 2 == 0 ? sign : -sign;
  for (auto const& [quark, count] :
       {std::pair{first, sign}, {second, heavier}, {third, first > 0 ? sign : -heavier}}) {
    if (quark >= pdg::strange && id != 130 && id != 310) numbers[quark] += count;
  }
  return numbers;
}

TEST(Decays, ConserveEverythingAtEveryVertexOfEveryParticle) {
  std::vector<Particle> parents;
  for (Species const& species : built_in().species()) {
    parents.push_back(particle(species.id, 2000, species.min_mass));
    parents.push_back(
        particle(species.has_antiparticle ? -species.id : species.id, -3, species.max_mass));
  }
  auto const decay = stage(infinity);
  for (Particle const& parent : parents) {
    auto const events = test::after(*decay, test::repeated({parent}, test::statistics(100)));
    double const limit = 1e-9 * parent.momentum.e;
    for (std::size_t event = 0; event < events.size(); ++event) {
      Lines const lines = events.view().particles(event);
      ASSERT_FALSE(events.headers[event].failed) << parent.id;
      ASSERT_TRUE(has_valid_structure(lines) && is_balanced(lines, limit)) << parent.id;
      for (std::size_t i = 2; i < lines.size(); ++i) {
        Species const& species = *built_in().find(lines[i].id);
        ASSERT_TRUE(is_on_shell(lines[i], limit)) << parent.id << " " << lines[i].id;
        ASSERT_TRUE(lines[i].mass >= species.min_mass && lines[i].mass <= species.max_mass + 1e-12);
        ASSERT_TRUE(lines[i].id > 0 || species.has_antiparticle);
        ASSERT_EQ(lines[i].status == Status::outgoing, species.channel_count == 0);
        if (species.channel_count == 0) continue;
        auto balance = numbers_of(lines[i].id);
        for (Particle const& daughter : daughters(lines, i)) {
          std::ranges::transform(balance, numbers_of(daughter.id), balance.begin(), std::minus{});
        }
        bool const keeps_flavour = species.ctau_mm < 1e-3 && species.id != 311;
        for (int k = 0; k < (keeps_flavour ? 6 : 3); ++k) ASSERT_EQ(balance[k], 0) << lines[i].id;
      }
    }
  }
}

TEST(Decays, DoNotDependOnTheBatch) {
  std::vector const lines{particle(511, 30), particle(211), particle(-5122, -9), particle(15, 1)};
  auto const decay = stage(1000);
  HostEvents parts;
  for (auto const& [first, count] : {std::pair{0, 1}, {1, 0}, {1, 290}, {291, 9}}) {
    auto const part = test::after(*decay, test::repeated(lines, count, first));
    for (std::size_t i = 0; i < part.size(); ++i) parts.append(part, i);
  }
  EXPECT_EQ(test::difference(parts, test::after(*stage(1000), test::repeated(lines, 300))), "");
}

TEST(Decays, StopAtTheStableLifetime) {
  EXPECT_EQ(decayed(particle(310), 1, 10).headers[0].particle_count, 3);
  EXPECT_GT(decayed(particle(310), 1, 27).headers[0].particle_count, 3);
  EXPECT_EQ(decayed(particle(-311), 1, 0).headers[0].particle_count, 4);
  EXPECT_INPUT_ERROR(stage(-1), "stable_ctau_mm");
}

TEST(Decays, LeaveAnEventAsItWasIfAParticleCannotDecay) {
  auto events = test::repeated({particle(111), particle(15, 5, 0)}, 2);
  auto const decay = stage(10);
  auto const result = test::after(*decay, events);
  for (auto& header : events.headers) header.failed = true;
  EXPECT_EQ(test::difference(result, events), "");
  EXPECT_EQ(decay->report().failed_events, 2);
}

TEST(Decays, FollowAUsersTable) {
  SpeciesTable const table{
      test::replaced(SpeciesTable::built_in_text(), "0.988264  a a", "0.488264 a a\n 0.5 e- e+"),
      "mine"};
  auto const events = test::after(*stage(10, table), test::repeated({particle(111)}, 4000));
  test::Mean pairs;
  for (std::size_t i = 0; i < events.size(); ++i)
    pairs.add(events.view().particles(i).size() == 5 && events.view().particles(i)[3].id == 11);
  EXPECT_MEAN(pairs, 0.5);
}

// The PDG's c tau of the B0 is 0.453 mm, and its chi_d 0.185.
TEST(Decays, NeutralBMesonsLiveAndMix) {
  for (auto const& [id, chi] : {std::pair{511, 0.185}, {-531, 0.5}}) {
    auto const events = decayed(particle(id), 2e4);
    test::Mean lifetime, mixed;
    for (std::size_t i = 0; i < events.size(); ++i) {
      Lines const lines = events.view().particles(i);
      lifetime.add(lines[2].lifetime);
      if (pdg::is_charged_lepton(lines[3].id)) mixed.add(lines[3].id * id > 0);
    }
    EXPECT_MEAN(lifetime, 0.453);
    EXPECT_MEAN(mixed, chi);
  }
}

// Michel's spectra of x = 2 E / m: the mean is 0.7 for the electron and 0.6 for its antineutrino,
// and the mean cosine of the electron to the spin is -1/9.
TEST(Decays, TausFollowVMinusA) {
  for (int const sign : {1, -1}) {
    Particle tau = particle(15 * sign, 1e-6);
    tau.spin = -sign;
    auto const events = decayed(tau, 6e4);
    auto const cosine = [](Particle const& p) { return p.momentum.z / norm3(p.momentum); };
    std::vector const leptons{11 * sign, -12 * sign, 16 * sign};
    auto const x = [&](int i) {
      return mean_of(events, leptons,
                     [&](auto const& p) { return 2 * p[i].momentum.e / tau.mass; });
    };
    EXPECT_MEAN(x(0), 0.7);
    EXPECT_MEAN(x(1), 0.6);
    auto const electron = mean_of(events, leptons, [&](auto const& p) { return cosine(p[0]); });
    auto const pion =
        mean_of(events, {16 * sign, -211 * sign}, [&](auto const& p) { return cosine(p[1]); });
    EXPECT_MEAN(electron, 1.0 / 9);
    EXPECT_MEAN(pion, -1.0 / 3);
  }
}

TEST(Decays, DalitzPairsFollowKrollAndWada) {
  double const parent = built_in().find(111)->mass, lowest = 2 * built_in().find(11)->mass;
  double norm = 0, moment = 0;
  for (int i = 0; i < 1000; ++i) {
    double const m = lowest * std::pow(parent / lowest, (i + 0.5) / 1000), r = square(lowest / m);
    double const weight = std::pow(1 - square(m / parent), 3) * (1 + r / 2) * std::sqrt(1 - r);
    norm += weight, moment += weight * std::log(m);
  }
  auto const mean = mean_of(decayed(particle(111), 2e5), {11, -11, 22}, [](auto const& p) {
    return std::log(mass(p[0].momentum + p[1].momentum));
  });
  EXPECT_MEAN(mean, moment / norm);
}

TEST(Decays, OmegasFollowTheirDalitzPlot) {
  double const parent = built_in().find(223)->mass, charged = 0.1395704, neutral = 0.1349768;
  double norm = 0, moment = 0;
  for (double a = charged + 2.5e-4; a < parent; a += 5e-4) {
    for (double b = charged + 2.5e-4; a + b + neutral < parent; b += 5e-4) {
      double const p2 = a * a - square(charged), q2 = b * b - square(charged);
      double const product = (square(parent - a - b) - square(neutral) - p2 - q2) / 2;
      double const weight = std::max(p2 * q2 - square(product), 0.0);
      norm += weight, moment += weight * square(a - b);
    }
  }
  auto const mean = mean_of(decayed(particle(223), 2e4), {211, -211, 111}, [](auto const& p) {
    return square(p[0].momentum.e - p[1].momentum.e);
  });
  EXPECT_MEAN(mean, moment / norm);
}

// For n massless particles, x = 2 E / M has the density x (1 - x)^(n - 3).
TEST(PhaseSpace, IsFlatAndBoundedForAnyMasses) {
  Rng rng{1, Stage::user, 0};
  for (int size = 3; size <= Channel::max_products; ++size) {
    Product products[Channel::max_products] = {};
    test::Mean first, last;
    for (int i = 0; i < 5000; ++i) {
      PhaseSpace{2, products, size}.draw(rng);
      first.add(square(products[0].momentum.e));
      last.add(square(products[size - 1].momentum.e));
    }
    EXPECT_MEAN(first, 6.0 / (size * (size + 1)));
    EXPECT_MEAN(last, 6.0 / (size * (size + 1)));
    double largest = 0;
    for (int i = 0; i < 1000; ++i) {
      double parent = 1;
      for (int j = 0; j < size; ++j)
        parent += products[j].mass = std::pow(10, 6 * rng.uniform() - 4);
      PhaseSpace space{parent, products, size};
      for (int j = 0; j < 200; ++j) largest = std::max(largest, space.propose(rng));
    }
    EXPECT_LT(largest, 1) << size;
  }
}

// The PDG's inclusive yields, of which only the leptons' and the J/psi's go into the table. K0S and
// hyperons do not decay here. For B0 -> D+-, half of the limit on D+ is added to the yield of D-.
// Partonic channels are a model, so 20% are allowed.
TEST(Decays, GiveTheInclusiveYieldsOfHeavyMesons) {
  struct Yield {
    std::vector<int> parents, products;
    double measured;
  };
  std::vector const b_mesons{511, -521};
  std::map<int, HostEvents> samples;
  for (auto const& [parents, products, measured] :
       std::vector<Yield>{{b_mesons, {211, -211}, 3.58},  {b_mesons, {111}, 2.35},
                          {b_mesons, {321, -321}, 0.789}, {b_mesons, {130, 310}, 0.64},
                          {{521}, {421, -421}, 0.872},    {{511}, {411, -411}, 0.39},
                          {b_mesons, {413, -413}, 0.225}, {b_mesons, {431, -431}, 0.106},
                          {b_mesons, {221}, 0.176},       {b_mesons, {2212, -2212}, 0.055},
                          {{421}, {-321}, 0.547},         {{421}, {310}, 0.208},
                          {{421}, {-11}, 0.0649},         {{411}, {-321}, 0.257},
                          {{411}, {310}, 0.331},          {{411}, {-11}, 0.161},
                          {{431}, {211}, 1.19},           {{431}, {321}, 0.289},
                          {{431}, {111}, 1.23},           {{4122}, {3122}, 0.382}}) {
    test::Mean yield;
    for (int const parent : parents) {
      if (!samples.contains(parent)) samples[parent] = decayed(particle(parent), 1e4);
      HostEvents const& events = samples[parent];
      for (std::size_t i = 0; i < events.size(); ++i) {
        Lines const lines = events.view().particles(i);
        yield.add(std::ranges::count_if(lines, [&, &ids = products](Particle const& line) {
          bool const is_dalitz = line.mother1 > 2 && lines[line.mother1 - 1].id == 111;
          return std::ranges::count(ids, line.id) > 0 && !is_dalitz;
        }));
      }
    }
    test::report(fmt::format("{} -> {}: {:.3f}, measured {}", parents[0], products[0],
                             yield.value(), measured));
    EXPECT_NEAR(yield.value(), measured, 0.2 * measured + 3 * yield.error()) << products[0];
  }
}

}  // namespace
}  // namespace wellspring::hadrons
