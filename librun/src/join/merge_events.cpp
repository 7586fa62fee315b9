#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <span>

#include "bookkeeping.hpp"
#include "merge_target.hpp"
#include "tools/stored_file.hpp"

namespace wellspring::run {
namespace {

/// Each process that is being dealt out may have a file open.
constexpr std::size_t most_dealt_at_once = 256;

/// The events of one process, run after run, with one file open at a time.
class ProcessEvents {
 public:
  ProcessEvents(MergePlan::Process const& process, std::size_t group, std::size_t batch)
      : process_{process}, group_{group}, batch_size_{batch} {}

  /// Where its next event belongs in the merged sample, from its group's number to the next.
  double position() const {
    return static_cast<double>(group_) +
           (static_cast<double>(taken_) + 0.5) / static_cast<double>(process_.events);
  }
  bool has_ended() const { return taken_ == process_.events; }

  void move_next_to(physics::HostEvents& merged) {
    if (place_ == batch_.size()) read_batch();
    merged.append(batch_, place_);
    merged.headers.back().process += process_.first_line;
    double const factor = process_.runs[opened_ - 1].factor;
    for (double& weight : std::span{merged.weights}.last(merged.weight_count)) weight *= factor;
    ++place_;
    if (++taken_ == process_.events) close_file();
  }

  std::vector<std::string> warnings;
  std::uint64_t damaged_events = 0;

 private:
  void close_file() {
    if (!reader_) return;
    for (auto const& warning : reader_->event_warnings()) {
      warnings.push_back(
          fmt::format("in '{}', {}", process_.runs[opened_ - 1].input->path, warning));
    }
    damaged_events += reader_->damaged_events();
    reader_.reset();
    batch_ = {};
  }

  void read_batch() {
    place_ = 0;
    if (reader_) batch_ = reader_->read(batch_size_);
    if (batch_.size() > 0) return;
    close_file();
    MergeInput const& input = *process_.runs.at(opened_++).input;
    reader_ = open_events(input.path, "merge");
    auto const& sample = reader_->sample();
    if (sample.events != input.sample.events ||
        sample.cross_section != input.sample.cross_section) {
      throw InputError(fmt::format("'{}' has changed while it was read", input.path));
    }
    batch_ = reader_->read(batch_size_);
  }

  MergePlan::Process const& process_;
  std::size_t group_, batch_size_;
  std::unique_ptr<physics::EventReader> reader_;
  physics::HostEvents batch_;
  std::size_t opened_ = 0, place_ = 0;
  std::uint64_t taken_ = 0;
};

/// Deals the processes' events out evenly, so that any stretch of the file is a fair sample. Of
/// very many processes, a group at a time is dealt out. Returns the readers' warnings.
std::vector<std::string> write_events(MergePlan const& plan, physics::BackgroundWriter& writer,
                                      Options const& options, Summary& summary) {
  std::size_t const batch_size = reading_batch(plan.sample, options);
  std::size_t const at_once = std::min(plan.processes.size(), most_dealt_at_once);
  std::vector<ProcessEvents> sources;
  using Turn = std::pair<double, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (auto const& process : plan.processes) {
    std::size_t const group = sources.size() / at_once;
    sources.emplace_back(process, group, std::max<std::size_t>(1, batch_size / at_once));
    turns.emplace(sources.back().position(), sources.size() - 1);
  }
  std::uint64_t done = 0;
  if (options.listener != nullptr) options.listener->on_events(0, plan.sample.events);
  while (!turns.empty()) {
    physics::HostEvents batch{.weight_count = plan.sample.weight_count()};
    for (; batch.size() < batch_size && batch.pool.size() < INT32_MAX && !turns.empty(); ++done) {
      std::size_t const next = turns.top().second;
      turns.pop();
      sources[next].move_next_to(batch);
      if (!plan.keeps_numbers) batch.headers.back().number = done;
      summary.sample->trials += batch.headers.back().trials;
      if (!sources[next].has_ended()) turns.emplace(sources[next].position(), next);
    }
    writer.write(std::move(batch));
    if (options.listener != nullptr) options.listener->on_events(done, plan.sample.events);
  }
  constexpr std::size_t most_warnings = 20;
  std::vector<std::string> warnings;
  for (ProcessEvents const& source : sources) {
    if (warnings.size() < most_warnings) add_warnings(source.warnings, warnings);
    summary.sample->failed_events += source.damaged_events;
  }
  return warnings;
}

/// `of_inputs` are in the order of `inputs`. A share is excess / (events + excess), in units of a
/// run's usual weight.
physics::Overweights merged_overweights(MergePlan const& plan, MergeInput const* inputs,
                                        std::vector<physics::Overweights> const& of_inputs) {
  physics::Overweights all;
  double excess = 0, total = 0;
  for (auto const& process : plan.processes) {
    for (auto const& [input, factor] : process.runs) {
      auto const [events, share] = of_inputs[input - inputs];
      double const weights = factor * input->sample.unit_weight *
                             static_cast<double>(input->sample.events) / (1 - share);
      all.events += events;
      excess += share * weights;
      total += weights;
    }
  }
  if (total > 0) all.share = excess / total;
  return all;
}

}  // namespace

Summary merge_events(std::vector<std::string> const& paths, Target const& target, MergeMode mode,
                     Options const& options) {
  require_replaceable(target.path, FileKind::events, options);
  physics::BackgroundWriter writer{physics::make_event_writer(
      target.path, writer_options(target.format, target.resonances, options))};
  std::vector<MergeInput> inputs;
  std::vector<physics::Overweights> overweights;
  std::vector<std::string> omissions;
  for (auto const& path : paths) {
    auto const reader = open_events(path, "a merge of event files");
    physics::SampleInfo sample = reader->sample();
    if (sample.events == 0) throw InputError("'" + path + "' has no events");
    name_foreign_source(sample, reader->read(1));
    if (!reader->sample().provenance) {
      for (auto& warning : sample.warnings) warning = fmt::format("in '{}', {}", path, warning);
    }
    add_warnings(reader->omissions(), omissions);
    inputs.emplace_back(path, std::move(sample));
    overweights.push_back(reader->overweights());
  }
  MergePlan const plan = plan_merge(inputs, mode, options);
  require_merge_at(target.path, plan, options);
  Summary summary = summary_of(plan.sample, options);
  warn(plan.sample.warnings, options, summary);

  writer.begin(plan.sample);
  add_warnings(writer.omissions(), omissions);
  add_warnings(plan.omissions, omissions);
  warn(omissions, options, summary);
  auto late_warnings = write_events(plan, writer, options, summary);
  add_warnings(omissions, late_warnings);
  warn(late_warnings, options, summary);
  summary.sample->overweights = merged_overweights(plan, inputs.data(), overweights);
  writer.finish(summary.sample->overweights, late_warnings);
  return summary;
}

}  // namespace wellspring::run
