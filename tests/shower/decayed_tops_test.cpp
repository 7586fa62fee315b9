#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "hard_events.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::test {
namespace {

namespace pdg = physics::pdg;
using physics::FourVector;
using physics::Particle;
using physics::Status;
using shower::Shower;

constexpr double top_mass = 173, w_mass = 80.4;
constexpr int top_line = 2, antitop_line = 3;

/// Adds a massless product and another of the given mass, with the first along `axis` in the
/// mother's rest frame.
void decay(Lines& lines, int mother, FourVector const& axis, Particle light, Particle other) {
  Particle& parent = lines[mother];
  parent.status = Status::resonance;
  double const energy = (square(parent.mass) - square(other.mass)) / (2 * parent.mass);
  light.momentum = boost_from_rest(energy * axis, parent.momentum, parent.mass);
  other.momentum = parent.momentum - light.momentum;
  for (Particle* product : {&light, &other}) {
    product->mother1 = product->mother2 = static_cast<std::int16_t>(mother + 1);
  }
  lines.insert(lines.end(), {light, other});
}

/// g g > t t~, with t > b e+ ve and t~ > b~ d u~.
Lines decayed_pair() {
  double const energy = std::hypot(200, top_mass);
  Lines lines{incoming(pdg::gluon, energy, 501, 502), incoming(pdg::gluon, -energy, 502, 503),
              outgoing(pdg::top, {energy, 120, 0, 160}, 501, 0, top_mass),
              outgoing(-pdg::top, {energy, -120, 0, -160}, 0, 503, top_mass)};
  decay(lines, top_line, {1, 0, 0.6, 0.8}, outgoing(pdg::bottom, {}, 501),
        outgoing(pdg::w_plus, {}, 0, 0, w_mass));
  decay(lines, antitop_line, {1, 0.8, -0.6, 0}, outgoing(-pdg::bottom, {}, 0, 503),
        outgoing(-pdg::w_plus, {}, 0, 0, w_mass));
  decay(lines, 5, {1, 1, 0, 0}, outgoing(-pdg::electron, {}), outgoing(pdg::electron_neutrino, {}));
  decay(lines, 7, {1, 0, 1, 0}, outgoing(pdg::down, {}, 504), outgoing(-pdg::up, {}, 0, 504));
  return lines;
}

TEST(DecayedTops, KeepTheirMassesAndColoursWhileEveryPartRadiates) {
  physics::Pdf const pdf{"cteq6l1"};
  Lines untagged = decayed_pair();
  untagged[top_line].colour = untagged[antitop_line].anticolour = 0;
  for (auto const& [lines, settings] :
       {std::pair{decayed_pair(), shower::Settings{}},
        {untagged, {.massive_bottom = true, .recoil = shower::RecoilScheme::global}}}) {
    Shower shower{device(), settings, lhc, &pdf, 1};
    auto const events = shower_all(shower, device(), copies(lines, 200, 500));
    ASSERT_EQ(shower.statistics().failed_events(), 0);
    std::map<int, int> emissions_by_mother;
    for (std::size_t i = 0; i < events.size(); ++i) {
      auto const event = events.view().particles(i);
      ASSERT_EQ(physics::check_event(event), physics::EventFault::none) << i;
      for (int const line : {top_line, antitop_line, 5, 7}) {
        ASSERT_NEAR(mass(event[line].momentum), lines[line].mass, 1e-6);
      }
      for (int const top : {top_line, antitop_line}) {
        ASSERT_TRUE(std::ranges::any_of(event, [&](Particle const& product) {
          return parent_resonance(product) == top &&
                 (top == top_line ? product.colour == event[top].colour
                                  : product.anticolour == event[top].anticolour);
        }));
      }
      for (std::size_t j = lines.size(); j < event.size(); ++j) {
        ++emissions_by_mother[parent_resonance(event[j])];
      }
    }
    EXPECT_EQ(emissions_by_mother.size(), 4);
    for (int const mother : {-1, top_line, antitop_line, 7}) {
      EXPECT_GT(emissions_by_mother[mother], 500) << mother;
    }
  }
}

/// In the top's rest frame, soft gluons have the density alpha_s CF / (2 pi) (1 + c) / (1 - c) in
/// ln(E) and c, the cosine of their angle to the b quark. The coupling is small enough to be nearly
/// fixed, and to leave few events a second emission.
TEST(DecayedTops, RadiateSoftGluonsInTheirExactPattern) {
  Lines lines = decayed_pair();
  lines.resize(8);
  lines[5].status = lines[7].status = Status::outgoing;
  constexpr double alpha_s = 0.01, low = 0.05, high = 2;
  physics::Pdf const pdf{"cteq6l1"};
  Shower shower{
      device(), {.cutoff = 1e-5, .alpha_s_mz = alpha_s, .alpha_s_loops = 1}, lhc, &pdf, 1};
  std::size_t const count = statistics(4e4);
  // Below the cutoff, so that the collision does not radiate.
  auto const events = shower_all(shower, device(), copies(lines, 1e-3, count));
  std::array<double, 2> found{};
  for (std::size_t i = 0; i < events.size(); ++i) {
    auto const event = events.view().particles(i);
    for (int const top : {top_line, antitop_line}) {
      auto const at_rest = [&](Particle const& particle) {
        return boost_to_rest(particle.momentum, event[top].momentum, top_mass);
      };
      auto const emitted =
          std::ranges::find(event.begin() + 8, event.end(), top + 1, &Particle::mother1);
      if (emitted == event.end() || emitted->id != pdg::gluon) continue;
      FourVector const gluon = at_rest(*emitted), bottom = at_rest(event[2 * top]);
      double const cosine = dot3(gluon, bottom) / (gluon.e * bottom.e);
      if (gluon.e > low && gluon.e < high && cosine < 0.5) ++found[cosine < 0 ? 0 : 1];
    }
  }
  // At the middle of the window, for five flavours.
  double const coupling =
      alpha_s / (1 + alpha_s * 23 / (12 * pi) * std::log(low * high / square(z_mass)));
  double const scale = 2.0 * count * coupling * 4 / 3 / (2 * pi) * std::log(high / low);
  std::array const integrals{2 * std::log(2.0) - 1, 2 * std::log(2.0) - 0.5};
  for (std::size_t bin = 0; bin < found.size(); ++bin) {
    double const expected = scale * integrals[bin];
    test::report(fmt::format("soft gluons in top decays: {} for {:.0f}", found[bin], expected));
    // A harder gluon comes first in up to a fifth of the decays.
    EXPECT_LT(found[bin], expected + 4 * std::sqrt(expected));
    EXPECT_GT(found[bin], 0.8 * expected - 4 * std::sqrt(expected));
  }
}

}  // namespace
}  // namespace wellspring::test
