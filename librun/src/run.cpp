#include "wellspring/run/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bookkeeping.hpp"
#include "event_sink.hpp"
#include "hard_events.hpp"
#include "sample_record.hpp"
#include "shower_input.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::run {
namespace {

Summary start_summary(Options const& options, std::uint64_t inherited_seed) {
  check_options(options);
  return {.device = options.device.name(), .seed = options.seed.value_or(inherited_seed)};
}

void check(EventRange range) {
  if (range.count == 0 || range.count > max_event_number || range.first > max_event_number) {
    throw InputError(
        fmt::format("{} events from number {} are asked for; it must be at least 1, and the limit "
                    "of both is {}",
                    range.count, range.first, max_event_number));
  }
}

template <class Make>
HardProcess set_up(Make const& make, Options const& options, Summary& summary) {
  std::optional<HardProcess> hard;
  timed("setup", options, summary, [&] { hard = make(); });
  summary.card = to_toml(hard->card());
  warn(hard->description().warnings, options, summary);
  return std::move(*hard);
}

HardProcess set_up(Card const& card, Options const& options, Summary& summary) {
  return set_up([&] { return HardProcess{card, options}; }, options, summary);
}

bases::Grid integrate(HardProcess const& hard, Options const& options, Summary& summary) {
  bases::Options settings = hard.card().integration;
  settings.seed = summary.seed;
  settings.batch = options.batch;
  if (Listener* const listener = options.listener) {
    settings.progress = [listener](auto const& iteration) { listener->on_iteration(iteration); };
  }
  bases::Grid grid;
  timed("integration", options, summary,
        [&] { grid = bases::integrate(options.device, hard.process(), settings); });
  bases::Result const& result = grid.result;
  if (result.nonzero_calls == 0) {
    throw InputError(fmt::format(
        "the cross section is zero: none of {} points passed the cuts with a value above zero. "
        "Check the cuts against the energy of the beams",
        result.calls));
  }
  grid.settings = hard.grid_settings();

  auto found = hard.process().cross_sections(result);
  summary.cross_section = found.total;
  auto& integration =
      summary.integration.emplace(IntegrationSummary{.calls = result.calls,
                                                     .chi2_per_dof = result.chi2_per_dof,
                                                     .iterations = result.iterations,
                                                     .subprocesses = std::move(found.subprocesses),
                                                     .histograms = std::move(found.distributions)});
  if (options.listener != nullptr) options.listener->on_integrated(integration);
  warn(result.warnings, options, summary);
  return grid;
}

void generate(HardProcess const& hard, bases::Grid const& grid, EventRange range, EventSink& sink,
              Options const& options, Summary& summary) {
  std::optional<HardEvents> source;
  timed("generation", options, summary, [&] { source.emplace(hard, grid, summary.seed, options); });
  auto sample = source->sample();
  summary.cross_section = {sample.cross_section, sample.error};
  sample.events = range.count;
  sample.numbers = {range.first, range.first + range.count};
  sink.begin(std::move(sample));

  physics::EventBatch events{options.device};
  for (std::uint64_t done = 0; done < range.count;) {
    std::size_t const count = std::min<std::uint64_t>(sink.batch_size(), range.count - done);
    timed("generation", options, summary, [&] { source->make(range.first + done, count, events); });
    sink.take(events);
    done += count;
  }

  auto const statistics = source->statistics();
  warn(statistics.warnings, options, summary);
  summary.sample = {.trials = statistics.trials, .failed_hypercubes = statistics.failures};
  sink.finish({statistics.overweight_events, statistics.overweight_share});
}

physics::HostEvents followed_by(physics::HostEvents const& first, physics::HostEvents rest) {
  for (auto& header : rest.headers) {
    header.first_particle += static_cast<std::uint32_t>(first.pool.size());
  }
  rest.headers.insert(rest.headers.begin(), first.headers.begin(), first.headers.end());
  rest.pool.insert(rest.pool.begin(), first.pool.begin(), first.pool.end());
  rest.weights.insert(rest.weights.begin(), first.weights.begin(), first.weights.end());
  return rest;
}

}  // namespace

EventRange EventRange::shard(std::uint64_t index, std::uint64_t shards) const {
  if (index >= shards) {
    throw InputError(
        fmt::format("there is no shard {} of {}: they are counted from 0", index, shards));
  }
  if (shards > count) {
    throw InputError(fmt::format(
        "{} events cannot be split into {} shards; the count is that of the whole sample", count,
        shards));
  }
  std::uint64_t const least = count / shards, longer = count % shards;
  return {.count = least + (index < longer ? 1 : 0),
          .first = first + index * least + std::min(index, longer)};
}

Summary run_bases(Card const& card, std::string const& grid_path, Options const& options) {
  Stopwatch const stopwatch;
  Summary summary = start_summary(options, default_seed);
  {
    AtomicFile const is_writable{grid_path};
  }
  auto const grid = integrate(set_up(card, options, summary), options, summary);
  timed("output", options, summary, [&] { bases::save_grid(grid, grid_path); });
  summary.seconds["total"] = stopwatch.seconds();
  return summary;
}

Summary run_spring(std::string const& grid_path, std::vector<std::string> const& changes,
                   EventRange range, Outputs const& outputs, Options const& options) {
  Stopwatch const stopwatch;
  check(range);
  auto const grid = bases::load_grid(grid_path);
  Summary summary = start_summary(options, grid.seed);
  EventSink sink{outputs, options, summary};
  auto const hard =
      set_up([&] { return process_of_grid(grid, grid_path, changes, options); }, options, summary);
  generate(hard, grid, range, sink, options, summary);
  summary.seconds["total"] = stopwatch.seconds();
  return summary;
}

Summary run_shower(std::string const& events_path, std::vector<std::string> const& changes,
                   Outputs const& outputs, Options const& options) {
  Stopwatch const stopwatch;
  auto const reader = physics::open_event_file(events_path);
  auto sample = reader->sample();
  if (sample.is_showered()) {
    throw InputError("the events of '" + events_path + "' are showered already");
  }
  Summary summary =
      start_summary(options, sample.foreign ? default_seed : sample.provenance->generation_seed);
  summary.seconds["input"] = stopwatch.seconds();
  EventSink sink{outputs, options, summary};
  ShowerInput const input = prepare_shower_input(sample, events_path, changes);
  warn(reader->file_warnings(), options, summary);
  warn(input.warnings, options, summary);
  summary.card = sample.provenance->card;
  summary.cross_section = {sample.cross_section, sample.error};
  if (input.card.shower_enabled) {
    sink.add_shower(input.card, sample.beams, input.pdf,
                    sample.foreign ? summary.seed : sample.provenance->generation_seed);
  }
  // The first event alone, since it names the file of another generator.
  physics::HostEvents batch = reader->read(1);
  name_foreign_source(sample, batch);
  sink.begin(sample);

  auto& totals = summary.sample.emplace();
  physics::EventBatch events{options.device};
  for (std::uint64_t done = 0; done < sample.events; done += events.size()) {
    timed("input", options, summary, [&] {
      batch = done > 0 ? reader->read(sink.batch_size())
                       : followed_by(batch, reader->read(sink.batch_size() - 1));
      for (auto const& header : batch.headers) {
        totals.trials += header.trials;
        totals.failed_events += header.failed ? 1 : 0;
      }
      events.assign(batch);
    });
    sink.take(events);
  }
  totals.sum_of_weights = reader->sum_of_weights();
  warn(reader->event_warnings(), options, summary);
  sink.finish(reader->overweights());
  summary.seconds["total"] = stopwatch.seconds();
  return summary;
}

Summary run_chain(Card const& card, EventRange range, Outputs const& outputs,
                  Options const& options) {
  Stopwatch const stopwatch;
  check(range);
  Summary summary = start_summary(options, default_seed);
  EventSink sink{outputs, options, summary};
  auto const hard = set_up(card, options, summary);
  if (card.shower_enabled) {
    auto const& beams = hard.description().beams;
    sink.add_shower(hard.card(), beams, shower_pdf(hard.card(), beams), summary.seed);
  }
  generate(hard, integrate(hard, options, summary), range, sink, options, summary);
  summary.seconds["total"] = stopwatch.seconds();
  return summary;
}

}  // namespace wellspring::run
