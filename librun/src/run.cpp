#include "wellspring/run/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bookkeeping.hpp"
#include "chain/event_loop.hpp"
#include "merging/unmerged_mark.hpp"
#include "run_traits.hpp"
#include "sample_record.hpp"
#include "source/hard_events.hpp"
#include "source/input_events.hpp"
#include "source/shower_input.hpp"
#include "training.hpp"
#include "wellspring/run/detail/replacement.hpp"

namespace wellspring::run {
namespace {

/// A checkpoint must not go on with a table that has been edited since.
std::string decay_table_fingerprint(Card const& card) {
  bool const is_used = card.level == Level::hadrons && !card.hadrons.decay_table.empty();
  return is_used ? fingerprint(card.hadrons.decay_table) : "";
}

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
  // With [merging], whether the events stay unmerged shows once their stages are known.
  if (hard->has_unlike_jets() && !hard->card().merging.jets)
    warn({unmerged_mark}, options, summary);
  return std::move(*hard);
}

std::uint64_t whole_count(EventRange range) { return range.whole > 0 ? range.whole : range.count; }

HardProcess set_up_for(std::uint64_t events, Card const& card, Options const& options,
                       Summary& summary) {
  auto const make = [&] { return HardProcess{trained_for(card, events, options), options}; };
  return set_up(make, options, summary);
}

bases::Grid find_grid(HardProcess const& hard, Supervisor& supervisor, Options const& options,
                      Summary& summary) {
  bases::Grid grid;
  if (State* const saved = supervisor.saved(Supervisor::Stage::events)) {
    bases::transfer(*saved, grid);
    return grid;
  }
  bases::Options settings = hard.card().integration;
  settings.seed = summary.seed;
  settings.batch = options.batch;
  settings.team = options.team;
  settings.resume = supervisor.saved(Supervisor::Stage::integration);
  if (supervisor.is_watching()) {
    settings.checkpoint = [&](StateSaver const& save) {
      supervisor.between_batches(Supervisor::Stage::integration, save, "during the integration");
    };
  }
  if (Listener* const listener = options.listener) {
    settings.progress = [listener](auto const& iteration) { listener->on_iteration(iteration); };
    if (settings.resume != nullptr) listener->on_resumed(0);
  }
  timed("integration", options, summary,
        [&] { grid = bases::integrate(options.device, hard.process(), settings); });
  return grid;
}

bases::Grid integrate(HardProcess const& hard, Supervisor& supervisor, Options const& options,
                      Summary& summary) {
  bases::Grid grid = find_grid(hard, supervisor, options, summary);
  bases::Result const& result = grid.result;
  if (result.nonzero_calls == 0) {
    throw InputError(fmt::format(
        "the cross section is zero: none of {} points passed the cuts with a value above zero. "
        "Check the cuts against the energy of the beams",
        result.calls));
  }
  grid.settings = hard.grid_settings();
  timed("integration", options, summary, [&] { hard.check_result(grid, options.device); });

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
  add_warnings(hard.description().warnings, grid.result.warnings);
  return grid;
}

void generate(HardProcess const& hard, bases::Grid const& grid, EventRange range, EventSink& sink,
              Supervisor& supervisor, Options const& options, Summary& summary,
              StateSaver const& save_set_up = {}) {
  // Measuring what survives the vetoes has nothing to save. So it stops only where a checkpoint is
  // not expected, and no other rank would wait.
  bool may_stop = options.team.is_alone() && options.checkpointing.path.empty() &&
                  options.checkpointing.must_stop;
  auto const interrupt = [&] {
    if (may_stop && options.checkpointing.must_stop()) {
      throw Stopped("stopped on request, before the first event");
    }
  };
  std::optional<HardEvents> source;
  timed("generation", options, summary,
        [&] { source.emplace(hard, grid, summary.seed, range, options, interrupt); });
  sink.begin(source->sample(), *source);
  may_stop = false;
  run_event_loop(*source, "generation", sink, supervisor, options, summary, save_set_up);
  auto const statistics = source->statistics();
  summary.sample = {.trials = statistics.trials, .failed_hypercubes = statistics.failures};
  sink.finish({statistics.overweight_events, statistics.overweight_share}, statistics.warnings);
}

Summary make_grid(Card const& card, std::string const& grid_path, Options const& options) {
  Summary summary = start_summary(options, default_seed);
  if (options.team.is_root()) {
    require_replaceable(grid_path, FileKind::grid, options);
    AtomicFile const is_writable{grid_path};
  }
  auto const hard = set_up_for(0, card, options, summary);
  Supervisor supervisor{
      options, summary, {{"command", "bases"}, {"card or PDF", hard.grid_settings()}}, {grid_path}};
  auto const grid = integrate(hard, supervisor, options, summary);
  if (options.team.is_root()) {
    timed("output", options, summary, [&] { bases::save_grid(grid, grid_path); });
  }
  supervisor.finish();
  return summary;
}

Summary make_hard_events(std::string const& grid_path, std::vector<std::string> const& changes,
                         EventRange range, Outputs const& outputs, Options const& options) {
  auto const grid = bases::load_grid(grid_path);
  Summary summary = start_summary(options, grid.seed);
  EventSink sink{outputs, options, summary};
  auto const hard =
      set_up([&] { return process_of_grid(grid, grid_path, changes, options); }, options, summary);
  if (auto const advice = advise_on_grid(hard.card(), whole_count(range), options)) {
    warn({*advice}, options, summary);
  }
  sink.set_up(describe_hard_events(hard, summary.seed), hard.card(), false, std::nullopt);
  auto supervisor = supervise("spring", hard.grid_settings(), fingerprint(grid_path), range,
                              outputs, options, summary);
  generate(hard, grid, range, sink, supervisor, options, summary);
  supervisor.finish();
  return summary;
}

Summary shower_files(std::vector<std::string> const& paths, std::vector<std::string> const& changes,
                     Outputs const& outputs, Options const& options) {
  Stopwatch const stopwatch;
  InputEvents source{
      paths,
      asks_for_shower(changes) ? physics::ReadFor::shower : physics::ReadFor::copy,
      {.threads = file_threads(options), .keeps_tags = !outputs.events.empty(), .reads_once = true},
      options};
  physics::EventReader const& reader = source.reader();
  auto sample = source.sample();
  Summary summary = start_summary(options, inherited_seed(sample));
  summary.seconds["input"] = stopwatch.seconds();
  EventSink sink{outputs, options, summary};
  ShowerInput const input = prepare_shower_input(sample, paths.front(), changes);
  require_shower_seed(sample, input.card, summary.seed);
  add_warnings(input.warnings, sample.warnings);
  summary.card = sample.provenance->card;
  sink.set_up(sample, input.card, true, input.pdf);
  name_foreign_source(sample, source.first());
  sink.begin(sample, source);

  std::string fingerprints;
  for (auto const& path : paths) fingerprints += fingerprint(path);
  auto supervisor = supervise(
      "shower",
      fmt::format("{}{}{}", summary.card, sample.provenance->pdf_hash, sink.stage_names()),
      fingerprints + decay_table_fingerprint(input.card), {sample.events}, outputs, options,
      summary);
  run_event_loop(source, "input", sink, supervisor, options, summary);
  summary.sample = {.trials = source.trials(),
                    .failed_events = source.failed_events(),
                    .sum_of_weights = reader.sum_of_weights()};
  sink.finish(reader.overweights(), reader.event_warnings());
  supervisor.finish();
  return summary;
}

Summary run_all_stages(Card const& card, EventRange range, Outputs const& outputs,
                       Options const& options) {
  Summary summary = start_summary(options, default_seed);
  EventSink sink{outputs, options, summary};
  auto const hard = set_up_for(whole_count(range), card, options, summary);
  sink.set_up(
      describe_hard_events(hard, summary.seed), hard.card(), true,
      card.shower_enabled ? shower_pdf(hard.card(), hard.description().beams) : std::nullopt);
  auto supervisor = supervise("run", hard.grid_settings() + sink.stage_names(),
                              decay_table_fingerprint(card), range, outputs, options, summary);
  auto grid = integrate(hard, supervisor, options, summary);
  generate(hard, grid, range, sink, supervisor, options, summary,
           [&](State& state) { bases::transfer(state, grid); });
  supervisor.finish();
  return summary;
}

/// Batches are sized by a guess at their memory, and other programs may take more of a GPU at any
/// time. So a run that does not fit is tried again with smaller ones, from its last checkpoint.
template <class Run>
Summary within_memory(Outputs const& outputs, Options options, Run const& run) {
  Stopwatch const stopwatch;
  std::vector<std::size_t> batches_left;
  if (options.batch == 0 && options.team.is_alone() && can_be_repeated(outputs)) {
    batches_left = {1 << 6, 1 << 11, 1 << 16};
  }
  Summary retries;
  while (true) {
    try {
      Summary summary = run(options);
      summary.warnings.insert(summary.warnings.begin(), retries.warnings.begin(),
                              retries.warnings.end());
      summary.seconds["total"] = stopwatch.seconds();
      return summary;
    } catch (OutOfMemory const&) {
      if (batches_left.empty()) throw;
      options.batch = batches_left.back();
      batches_left.pop_back();
      options.checkpointing.resume = !options.checkpointing.path.empty();
      warn({fmt::format("memory is short, so the run tries batches of {}", options.batch)}, options,
           retries);
    }
  }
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
          .first = first + index * least + std::min(index, longer),
          .whole = whole_count(*this)};
}

Summary run_bases(Card const& card, std::string const& grid_path, Options const& options) {
  return within_memory({}, options,
                       [&](Options const& own) { return make_grid(card, grid_path, own); });
}

Summary run_spring(std::string const& grid_path, std::vector<std::string> const& changes,
                   EventRange range, Outputs const& outputs, Options const& options) {
  check(range);
  return within_memory(outputs, options, [&](Options const& own) {
    return make_hard_events(grid_path, changes, range, outputs, own);
  });
}

Summary run_shower(std::string const& events_path, std::vector<std::string> const& changes,
                   Outputs const& outputs, Options const& options) {
  return run_shower(std::vector{events_path}, changes, outputs, options);
}

Summary run_shower(std::vector<std::string> const& paths, std::vector<std::string> const& changes,
                   Outputs const& outputs, Options const& options) {
  return within_memory(outputs, options, [&](Options const& own) {
    return shower_files(paths, changes, outputs, own);
  });
}

Summary run_chain(Card const& card, EventRange range, Outputs const& outputs,
                  Options const& options) {
  check(range);
  return within_memory(outputs, options, [&](Options const& own) {
    return run_all_stages(card, range, outputs, own);
  });
}

}  // namespace wellspring::run
