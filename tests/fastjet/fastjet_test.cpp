#include <gtest/gtest.h>

#ifndef WELLSPRING_HAS_FASTJET

TEST(FastJet, FindsOurJets) { GTEST_SKIP() << "FastJet is not installed"; }

#else

#include <algorithm>
#include <fastjet/ClusterSequence.hh>

#include "device_jets.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {
namespace {

std::vector<fastjet::PseudoJet> their_jets(Span<physics::Particle const> event,
                                           JetAlgorithm algorithm, double size) {
  std::vector<fastjet::PseudoJet> partons;
  for (auto const& line : event) {
    if (line.status != physics::Status::outgoing || !physics::pdg::is_parton(line.id)) continue;
    partons.emplace_back(line.momentum.x, line.momentum.y, line.momentum.z, line.momentum.e);
  }
  if (algorithm == JetAlgorithm::anti_kt) {
    fastjet::ClusterSequence const sequence{partons, {fastjet::antikt_algorithm, size}};
    return fastjet::sorted_by_pt(sequence.inclusive_jets());
  }
  fastjet::ClusterSequence const sequence{partons, {fastjet::ee_kt_algorithm}};
  return sequence.exclusive_jets_up_to(static_cast<int>(size));
}

void expect_same_jets(std::string const& card, JetAlgorithm algorithm,
                      std::vector<double> const& sizes) {
  std::uint64_t const count = statistics(5000);
  std::uint64_t compared = 0, unlike = 0;
  auto const compare = [&](physics::EventBatch const& batch) {
    auto const events = batch.to_host();
    for (double const size : sizes) {
      auto const ours = device_jets(batch, algorithm, size);
      for (std::size_t i = 0; i < events.size(); ++i) {
        auto const theirs = their_jets(events.view().particles(i), algorithm, size);
        auto const is_same = [](physics::FourVector const& a, fastjet::PseudoJet const& b) {
          return physics::is_within(a - physics::FourVector{b.e(), b.px(), b.py(), b.pz()},
                                    1e-12 * a.e);
        };
        auto const is_one_of_theirs = [&](physics::FourVector const& jet) {
          return std::ranges::any_of(theirs, [&](auto& other) { return is_same(jet, other); });
        };
        // Durham's jets have no order.
        bool const agree =
            algorithm == JetAlgorithm::anti_kt
                ? std::ranges::equal(ours[i], theirs, is_same)
                : ours[i].size() == theirs.size() && std::ranges::all_of(ours[i], is_one_of_theirs);
        unlike += agree ? 0 : 1;
        compared += theirs.size();
      }
    }
  };
  run::run_chain(run::read_card("grids/" + card + ".toml", {"integration.precision=0.02"}), {count},
                 {.on_batch = compare}, {device()});
  report(card + ": " + std::to_string(compared) + " jets compared with FastJet's");
  EXPECT_GT(compared, 2 * count * sizes.size());
  EXPECT_EQ(unlike, 0);
}

TEST(FastJet, FindsOurAntiKtJetsInEveryEvent) {
  expect_same_jets("pp_wp1j", JetAlgorithm::anti_kt, {0.4, 1.0});
}

TEST(FastJet, FindsOurDurhamJetsInEveryEvent) {
  expect_same_jets("ee_2j", JetAlgorithm::durham, {2, 3, 5});
}

}  // namespace
}  // namespace wellspring::test

#endif
