#pragma once

#include <vector>

#include "wellspring/physics/event.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring::test {

/// e+ e- > u g u~ > K0S and pairs of pions, with K0S > pi+ pi- after c tau = 20 mm. The masses are
/// whatever the momenta give.
inline std::vector<physics::Particle> hadronic_event(int pairs = 1) {
  using enum physics::Status;
  std::vector<physics::Particle> event;
  auto const add = [&](int id, physics::Status status, physics::FourVector p, int first, int last) {
    event.push_back({.momentum = p,
                     .mass = physics::mass(p),
                     .id = id,
                     .status = status,
                     .mother1 = static_cast<std::int16_t>(first),
                     .mother2 = static_cast<std::int16_t>(last)});
  };
  add(11, incoming, {50, 0, 0, 50}, 0, 0);
  add(-11, incoming, {50, 0, 0, -50}, 0, 0);
  add(2, resonance, {40, 30, 0, 0}, 1, 2);
  add(21, resonance, {20, -10, 0, 0}, 1, 2);
  add(-2, resonance, {40, -20, 0, 0}, 1, 2);
  add(310, resonance, {50, 30, 0, 0}, 3, 5);
  event.back().lifetime = 20;
  for (int i = 0; i < 2 * pairs; ++i) {
    add(i % 2 == 0 ? 211 : -211, outgoing, {25.0 / pairs, -15.0 / pairs, 0, 0}, 3, 5);
  }
  add(211, outgoing, {25, 15, 10, 0}, 6, 6);
  add(-211, outgoing, {25, 15, -10, 0}, 6, 6);
  return event;
}

inline physics::SampleInfo showered_sample(std::uint64_t events) {
  return {.events = events,
          .beams = {{11, -11}, {50, 50}},
          .processes = {{20, 0.02, 4}},
          .cross_section = 20,
          .error = 0.02,
          .unit_weight = 20,
          .provenance = physics::Provenance{.version = "1", .card = "a \\ b\nc", .shower_seed = 1}};
}

inline void add_event(std::vector<physics::Particle> const& particles,
                      std::vector<double> const& weights, physics::HostEvents& events) {
  events.headers.push_back({.number = events.size(),
                            .first_particle = static_cast<std::uint32_t>(events.pool.size()),
                            .particle_count = static_cast<std::uint32_t>(particles.size())});
  events.pool.insert(events.pool.end(), particles.begin(), particles.end());
  events.weights.insert(events.weights.end(), weights.begin(), weights.end());
  events.weight_count = weights.size();
}

}  // namespace wellspring::test
