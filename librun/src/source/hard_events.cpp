#include "hard_events.hpp"

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "bookkeeping.hpp"
#include "chain/survivors.hpp"
#include "merging/input_checks.hpp"
#include "merging/unmerged_mark.hpp"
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
  physics::SampleInfo sample = describe_hard_events(hard, seed);
  sample.cross_section = found.total.value;
  sample.error = found.total.error;
  sample.unit_weight = unit_weight;
  sample.acceptance = expected_acceptance(grid.maxima, unit_weight);
  sample.provenance->integration_seed = grid.seed;
  add_warnings(grid.result.warnings, sample.warnings);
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

physics::SampleInfo describe_hard_events(HardProcess const& hard, std::uint64_t seed) {
  auto const& description = hard.description();
  physics::SampleInfo sample{.beams = description.beams,
                             .pdf_id = description.beams.has_hadron() ? description.pdf_id : 0,
                             .variation_names = description.variation_names,
                             .provenance = physics::Provenance{.version = version(),
                                                               .card = to_toml(hard.card()),
                                                               .generation_seed = seed,
                                                               .pdf_hash = description.pdf_hash},
                             .warnings = description.warnings};
  if (!description.slha.empty()) sample.provenance->notes["slha"] = description.slha;
  if (hard.has_four_flavours()) record_four_flavours(sample);
  if (hard.has_unlike_jets()) sample.warnings.emplace_back(unmerged_mark);
  if (hard.is_made_for_merging()) record_merging(hard.card().merging, sample);
  return sample;
}

HardEvents::HardEvents(HardProcess const& hard, bases::Grid const& grid, std::uint64_t seed,
                       EventRange range, Options const& options,
                       std::function<void()> const& interrupt)
    : process_{&hard.process()},
      generator_{options.device, *process_, grid,
                 generation_options(hard.card(), seed, options.batch, interrupt)},
      sample_{describe_sample(hard, grid, generator_.unit_weight(), seed)},
      // Greater precision than the integration has reached would be lost on the cross section.
      precision_{std::max(hard.card().integration.precision,
                          std::abs(sample_.error / sample_.cross_section))} {
  sample_.events = range.count;
  sample_.numbers = {range.first, range.first + range.count};
}

void HardEvents::make(Team::Round const& round, physics::EventBatch& events) {
  if (round.count == 0) return events.resize(0, 0, sample_.weight_count());
  build(generator_.generate(sample_.numbers.first + round.first, round.count), events);
}

EventSource::Survey HardEvents::survey() {
  auto const next = std::make_shared<std::uint64_t>(max_attempts << attempt_shift);
  return [this, next](std::size_t count, physics::EventBatch& events) {
    build(generator_.generate(std::exchange(*next, *next + count), count), events);
  };
}

void HardEvents::redraw(std::uint64_t first, Span<std::uint32_t const> offsets,
                        physics::EventBatch& events) {
  build(generator_.generate_some(first, offsets), events);
}

void HardEvents::build(spring::EventsView const& accepted, physics::EventBatch& events) {
  process_->build_events(
      {accepted.points, accepted.first_number, accepted.weights, accepted.trials}, events);
  if (events.size() != accepted.size()) {
    throw Error(
        fmt::format("the process built {} events from {} points", events.size(), accepted.size()));
  }
}

}  // namespace wellspring::run
