#pragma once

#include <cmath>
#include <vector>

#include "support/environment.hpp"
#include "wellspring/physics/event_stage.hpp"

namespace wellspring::test {

/// Events in which two incoming lines make `lines`, whose mothers count those two.
inline physics::HostEvents repeated(std::vector<physics::Particle> const& lines, std::size_t count,
                                    std::uint64_t first_number = 0) {
  physics::Particle const incoming{.momentum = 0.5 * lines.front().momentum,
                                   .status = physics::Status::incoming};
  physics::HostEvents events;
  for (std::size_t i = 0; i < count; ++i) {
    events.headers.push_back({.number = first_number + i,
                              .first_particle = static_cast<std::uint32_t>(events.pool.size()),
                              .particle_count = static_cast<std::uint32_t>(lines.size() + 2)});
    events.pool.insert(events.pool.end(), 2, incoming);
    events.pool.insert(events.pool.end(), lines.begin(), lines.end());
    events.weights.push_back(1);
  }
  return events;
}

inline physics::HostEvents after(physics::EventStage& stage, physics::HostEvents const& events) {
  physics::EventBatch in{device()}, out{device()};
  in.assign(events);
  stage.run(in, out);
  return out.to_host();
}

class Mean {
 public:
  void add(double x) { count_ += 1, sum_ += x, squares_ += x * x; }
  double value() const { return sum_ / count_; }
  double error() const { return std::sqrt((squares_ / count_ - value() * value()) / count_); }

 private:
  double count_ = 0, sum_ = 0, squares_ = 0;
};

}  // namespace wellspring::test

/// Within four standard deviations.
#define EXPECT_MEAN(mean, expected) EXPECT_NEAR((mean).value(), expected, 4 * (mean).error())
