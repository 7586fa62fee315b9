#include <gmock/gmock.h>

#include <cmath>

#include "hard_events.hpp"
#include "own_model.hpp"
#include "sudakov_integral.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {
namespace {

using physics::FourVector;
using physics::HostEvents;
using shower::Shower;

/// The chance that neither quark emits above a virtuality y s, with kT^2 above 1 GeV^2.
double sudakov(double lowest_y) {
  constexpr int steps = 20'000;
  double exponent = 0;
  for (int i = 0; i < steps; ++i) {
    double const y = std::pow(lowest_y, (i + 0.5) / steps);
    double const half_range = std::sqrt(std::max(0.0, 0.25 - 1 / (y * lep.s())));
    double const over_z =
        std::log((1 - (0.5 - half_range) * (1 - y)) / (1 - (0.5 + half_range) * (1 - y)));
    exponent -=
        tutorial_alpha_s(y * lep.s()) / (2 * pi) * 8 / 3 * over_z * std::log(lowest_y) / steps;
  }
  return std::exp(-2 * exponent);
}

TEST(Sandbox, TakesAUsersOrderingKernelsAndRecoil) {
  std::size_t const count = statistics(2e4);
  Shower shower{device(), {.max_emissions = 1}, lep, nullptr, 1, own_model()};
  HostEvents const events =
      shower_all(shower, device(), copies(lepton_annihilation(2, 1), lep.sqrt_s(), count));
  EXPECT_EQ(shower.statistics().failed_events() + shower.statistics().bound_violations, 0U);

  double silent = 0;
  for (std::size_t i = 0; i < count; ++i) {
    auto const lines = events.view().particles(i);
    silent += lines.size() == 4 ? 1 : 0;
    ASSERT_EQ(check_event(lines), physics::EventFault::none);
    ASSERT_NEAR(lines[lines.size() - 1].momentum.y, 0, 1e-9);
  }
  double const expected = sudakov(4 / lep.s());
  EXPECT_NEAR(silent / count, expected, 4 * std::sqrt(expected / count));
}

TEST(Sandbox, AModelWithoutMassesSaysSo) {
  EXPECT_INPUT_ERROR(Shower(device(), {.massive_bottom = true}, lep, nullptr, 1, own_model()),
                     "no massive dipoles");
  Shower shower{device(), {.scale_variations = {2}}, lep, nullptr, 1, own_model()};
  shower_all(shower, device(), copies(massive_pair(6, 30), 91.2, 3));
  EXPECT_EQ(shower.statistics().failed(shower::Failure::coloured_particle).events, 3U);
}

TEST(Sandbox, ServesAWholeRun) {
  int quarks = 0;
  auto const count = [&](physics::EventBatch const& batch) {
    HostEvents const events = batch.to_host();
    for (std::size_t i = 0; i < events.size(); ++i) {
      for (auto const& line : events.view().particles(i))
        quarks += physics::pdg::is_quark(line.id) ? 1 : 0;
    }
  };
  auto const summary =
      run::run_chain(run::read_card("grids/ee_2j.toml", {"shower.preset=gaps"}), {.count = 500},
                     {.on_batch = count}, {.device = device(), .shower_model = own_model()});
  EXPECT_GT(summary.sample->emissions, 500U);
  EXPECT_EQ(quarks, 1000);
}

TEST(GlobalRecoil, MovesTheBosonForAnEmissionFromAnIncomingGluon) {
  physics::Pdf const pdf{"cteq6l1"};
  // The incoming quark is joined to the gluon, and the gluon to the outgoing quark.
  FourVector const jet{50, 30, 0, 40};
  Lines lines{incoming(2, 150, 501, 0), incoming(21, -80, 502, 501)};
  FourVector const boson = lines[0].momentum + lines[1].momentum - jet;
  lines.push_back(outgoing(23, boson, 0, 0, mass(boson)));
  lines.push_back(outgoing(2, jet, 502, 0));

  auto const share_moved = [&](shower::RecoilScheme recoil) {
    Shower shower{device(), {.recoil = recoil, .max_emissions = 1}, lhc, &pdf, 1};
    HostEvents const events = shower_all(shower, device(), copies(lines, 10, statistics(4000)));
    auto const& counts = shower.statistics().emissions_by_kind;
    double initial[2] = {};
    for (int k = 0; k < physics::splitting_count; ++k) {
      initial[0] += counts[static_cast<int>(physics::DipoleType::if_)][k];
      initial[1] += counts[static_cast<int>(physics::DipoleType::ii)][k];
    }
    double moved = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
      auto const after = events.view().particles(i);
      EXPECT_EQ(check_event(after), physics::EventFault::none);
      moved += pt(after[2].momentum - boson) > 1e-6 ? 1 : 0;
    }
    return (moved - initial[1]) / initial[0];
  };
  EXPECT_EQ(share_moved(shower::RecoilScheme::local), 0);
  EXPECT_GT(share_moved(shower::RecoilScheme::global), 0.95);
}

}  // namespace
}  // namespace wellspring::test
