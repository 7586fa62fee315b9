#include "samples.hpp"

#include <cmath>

#include "support/environment.hpp"

namespace wellspring::test {

run::Card quick_card(std::string const& line, Changes changes) {
  changes.insert(changes.begin(), {"shower.preset=gaps", "integration.precision=0.01",
                                   "integration.overweight_share=0.01"});
  return run::parse_card(run::default_card(line), "a card", changes);
}

bases::Estimate Sample::cross_section(
    std::size_t weight, std::function<bool(Span<physics::Particle const>)> const& counts) const {
  auto const value = [&](std::size_t i) {
    return !counts || counts(events.view().particles(i)) ? events.view().weights(i)[weight] : 0;
  };
  double sum = 0, trials = 0, residuals = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    sum += value(i);
    trials += static_cast<double>(events.headers[i].trials);
  }
  for (std::size_t i = 0; i < events.size(); ++i) {
    residuals += square(value(i) - sum / trials * static_cast<double>(events.headers[i].trials));
  }
  return {sum / trials, std::sqrt(residuals) / trials};
}

Sample generate(run::Card const& card, std::uint64_t count, std::uint64_t seed) {
  Sample sample;
  auto const keep = [&](physics::EventBatch const& batch) {
    auto const events = batch.to_host();
    sample.events.weight_count = events.weight_count;
    for (std::size_t i = 0; i < events.size(); ++i) sample.events.append(events, i);
  };
  sample.summary = run_chain(card, {count}, {.on_batch = keep}, {.device = device(), .seed = seed});
  return sample;
}

double boson_pt(Span<physics::Particle const> particles) {
  for (auto const& particle : particles) {
    if (physics::pdg::is_weak_boson(particle.id)) return pt(particle.momentum);
  }
  return 0;
}

}  // namespace wellspring::test
