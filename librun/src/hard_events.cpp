#include "hard_events.hpp"

#include <fmt/core.h>

#include <numeric>

#include "wellspring/core/version.hpp"

namespace wellspring::run {
namespace {

/// The share of trials that are accepted, from the integration alone: it is known before the first
/// event, and is the same for every part of a sample.
double expected_acceptance(bases::Maxima const& maxima, double unit_weight) {
  double const absolute_integral =
      std::accumulate(maxima.integrals.begin(), maxima.integrals.end(), 0.0);
  return absolute_integral * (1 - maxima.overweight_share) / unit_weight;
}

physics::SampleInfo describe_sample(HardProcess const& hard, bases::Grid const& grid,
                                    double unit_weight, std::uint64_t seed) {
  auto const& description = hard.description();
  auto const found = hard.process().cross_sections(grid.result);
  if (found.lines.size() != description.particles.size()) {
    throw InputError(fmt::format("the process describes {} lines, but has cross sections for {}",
                                 description.particles.size(), found.lines.size()));
  }
  physics::SampleInfo sample{.beams = description.beams,
                             .pdf_id = description.beams.are_hadrons() ? description.pdf_id : 0,
                             .cross_section = found.total.value,
                             .error = found.total.error,
                             .unit_weight = unit_weight,
                             .acceptance = expected_acceptance(grid.maxima, unit_weight),
                             .variation_names = description.variation_names,
                             .provenance = physics::Provenance{.version = version(),
                                                               .card = to_toml(hard.card()),
                                                               .integration_seed = grid.seed,
                                                               .generation_seed = seed,
                                                               .pdf_hash = description.pdf_hash}};
  for (std::size_t i = 0; i < found.lines.size(); ++i) {
    sample.processes.push_back(
        {found.lines[i].value, found.lines[i].error, description.particles[i]});
  }
  return sample;
}

spring::Options generation_options(Card const& card, std::uint64_t seed, std::size_t batch,
                                   std::function<void()> const& interrupt) {
  spring::Options settings = card.generation;
  settings.seed = seed;
  settings.batch = batch;
  if (interrupt) settings.progress = [interrupt](std::uint64_t /*events*/) { interrupt(); };
  return settings;
}

}  // namespace

HardEvents::HardEvents(HardProcess const& hard, bases::Grid const& grid, std::uint64_t seed,
                       Options const& options, std::function<void()> const& interrupt)
    : process_{&hard.process()},
      generator_{options.device, *process_, grid,
                 generation_options(hard.card(), seed, options.batch, interrupt)},
      sample_{describe_sample(hard, grid, generator_.unit_weight(), seed)} {}

void HardEvents::make(std::uint64_t first, std::size_t count, physics::EventBatch& events) {
  if (count == 0) return events.resize(0, 0, sample_.weight_count());
  auto const accepted = generator_.generate(first, count);
  process_->build_events(
      {accepted.points, accepted.first_number, accepted.weights, accepted.trials}, events);
  if (events.size() != count) {
    throw Error(fmt::format("the process built {} events from {} points", events.size(), count));
  }
}

}  // namespace wellspring::run
