#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>

#include "support/stage_samples.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/run/run.hpp"

// In tau > pi nu, the pion's share x of a fast tau's energy has the spectrum 1 + P (2 x - 1), where
// P is the mean helicity of a tau-, or its negative for a tau+ (Y.-S. Tsai, Phys. Rev. D 4 (1971)
// 2821). These tests run the whole chain, from the amplitudes to the hadrons.
namespace wellspring::test {
namespace {

using physics::Particle;

/// The built-in table, with taus that decay only to a pion.
std::string table_of_pions() {
  std::string table = read_file("grids/decays/decays.txt");
  std::size_t const start = table.find('\n', table.find("\nparticle 15 ") + 1);
  return table.replace(start, table.find("\n\n", start) - start, "\n  1 vt pi- : weak_down");
}

/// The x of each pion from a tau, in the rest frame of the tau's mother or of the collision.
std::vector<double> energy_fractions(std::string const& process, double events,
                                     std::vector<std::string> changes = {}) {
  TemporaryFolder const folder;
  write_file(folder / "decays.txt", table_of_pions());
  changes.insert(changes.end(),
                 {"level=hadrons", "hadrons.multiple_interactions=false",
                  "hadrons.decay_table=" + folder / "decays.txt", "integration.precision=0.02"});
  std::vector<double> fractions;
  auto const measure = [&](physics::EventBatch const& batch) {
    auto const sample = batch.to_host();
    for (std::size_t i = 0; i < sample.size(); ++i) {
      auto const event = sample.view().particles(i);
      for (Particle const& pion : event) {
        if (std::abs(pion.id) != 211 || std::abs(event[pion.mother1 - 1].id) != 15) continue;
        Particle const& tau = event[pion.mother1 - 1];
        int const boson = parent_resonance(tau);
        if (boson >= 0 && !physics::pdg::is_weak_boson(event[boson].id)) continue;
        auto const frame =
            boson < 0 ? event[0].momentum + event[1].momentum : event[boson].momentum;
        fractions.push_back(dot(pion.momentum, frame) / dot(tau.momentum, frame));
      }
    }
  };
  run::run_chain(run::parse_card(run::default_card(process), "card", changes),
                 {irreducible(events)}, {.on_batch = measure}, {.device = device()});
  return fractions;
}

/// The pion's mass moves the lower end from 0 to (m_pi / m_tau)^2.
void expect_spectrum(std::string const& name, std::vector<double> const& fractions,
                     double polarisation) {
  constexpr double lowest = 0.00617;
  constexpr int bins = 5;
  std::array<double, bins> counts{};
  Mean measured;
  for (double const fraction : fractions) {
    double const x = (fraction - lowest) / (1 - lowest);
    counts[std::clamp(static_cast<int>(bins * x), 0, bins - 1)] += 1;
    measured.add(3 * (2 * x - 1));
  }
  double chi2 = 0;
  for (int bin = 0; bin < bins; ++bin) {
    double const expected = static_cast<double>(fractions.size()) / bins *
                            (1 + polarisation * ((2 * bin + 1.0) / bins - 1));
    chi2 += square(counts[bin] - expected) / expected;
  }
  report(fmt::format("{}: P = {:.3f} +- {:.3f} for {:.3f}, chi2 {:.1f} / {}", name,
                     measured.value(), measured.error(), polarisation, chi2, bins - 1));
  EXPECT_MEAN(measured, polarisation) << name;
  EXPECT_LT(chi2, 23.5) << name << ": the chance of more is 1e-4";
  EXPECT_LT(6 * measured.error(), std::abs(polarisation)) << name << ": the sample is too small";
}

TEST(TauPolarisation, OfAWGivesSoftPions) {
  for (char const* process : {"p p > ta+ vt", "p p > ta- vt~"}) {
    expect_spectrum(process, energy_fractions(process, 1500), -1);
  }
}

TEST(TauPolarisation, OfAWThatWasLeftUndecayedGivesSoftPions) {
  expect_spectrum("p p > w-", energy_fractions("p p > w-", 3000), -1);
}

// P = -2 v a / (v^2 + a^2) on the pole, where the photon dilutes it by under 1%.
TEST(TauPolarisation, OfAZIsThatOfItsCouplings) {
  double const ratio = 1 - 4 * 0.23153;
  expect_spectrum("e+ e- > ta+ ta-", energy_fractions("e+ e- > ta+ ta-", 2e4),
                  -2 * ratio / (1 + square(ratio)));
}

}  // namespace
}  // namespace wellspring::test
