#include "merged_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <queue>
#include <span>

#include "bookkeeping.hpp"
#include "final_states.hpp"
#include "tools/stored_file.hpp"

namespace wellspring::run {
namespace {

/// Each process that is being dealt out may have a file open.
constexpr std::size_t most_dealt_at_once = 256;

/// The events of one process, run after run, with one file open at a time.
class ProcessEvents {
 public:
  ProcessEvents(MergePlan::Process const& process, std::size_t group, std::size_t batch,
                physics::ReadFor purpose, physics::ReaderOptions const& reading)
      : process_{process},
        group_{group},
        batch_size_{batch},
        purpose_{purpose},
        reading_{reading} {}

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
  /// As its files spell them, once they are closed.
  double sum_of_weights = 0;

 private:
  void close_file() {
    if (!reader_) return;
    for (auto const& warning : reader_->event_warnings()) {
      warnings.push_back(
          fmt::format("in '{}', {}", process_.runs[opened_ - 1].input->path, warning));
    }
    damaged_events += reader_->damaged_events();
    sum_of_weights += reader_->sum_of_weights();
    reader_.reset();
    batch_ = {};
  }

  void read_batch() {
    place_ = 0;
    if (reader_) batch_ = reader_->read(batch_size_);
    if (batch_.size() > 0) return;
    close_file();
    MergeInput const& input = *process_.runs.at(opened_++).input;
    reader_ = open_events(input.path, "merge", reading_, purpose_);
    auto const& sample = reader_->sample();
    if (sample.events != input.sample.events ||
        sample.cross_section != input.sample.cross_section) {
      throw InputError(fmt::format("'{}' has changed while it was read", input.path));
    }
    batch_ = reader_->read(batch_size_);
  }

  MergePlan::Process const& process_;
  std::size_t group_, batch_size_;
  physics::ReadFor purpose_;
  physics::ReaderOptions reading_;
  std::unique_ptr<physics::EventReader> reader_;
  physics::HostEvents batch_;
  std::size_t opened_ = 0, place_ = 0;
  std::uint64_t taken_ = 0;
};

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

/// Deals the processes' events out evenly, so that any stretch is a fair sample. Of very many
/// processes, a group at a time is dealt out.
class MergedReader final : public physics::EventReader {
 public:
  MergedReader(std::vector<std::string> const& paths, std::optional<MergeMode> mode,
               physics::ReadFor purpose, physics::ReaderOptions reading, Options const& options)
      : EventReader{paths.front(), "merged", purpose} {
    reading.reads_once = false;
    std::vector<physics::Overweights> overweights;
    overweights.reserve(paths.size());
    for (auto const& path : paths) overweights.push_back(add_input(path, purpose, reading));
    if (!mode) mode = choose_mode();
    plan = plan_merge(inputs, *mode, options);
    sample_ = plan.sample;
    overweights_ = merged_overweights(plan, inputs.data(), overweights);
    add_warnings(plan.omissions, omissions_);

    std::size_t const at_once = std::min(plan.processes.size(), most_dealt_at_once);
    std::size_t const batch = std::max<std::size_t>(1, reading_batch(sample_, options) / at_once);
    // Each open file has its own threads, and text for each of them.
    constexpr std::size_t most_with_threads = 8;
    if (at_once > most_with_threads) reading.threads = 1;
    for (auto const& process : plan.processes) {
      sources_.emplace_back(process, sources_.size() / at_once, batch, purpose, reading);
      turns_.emplace(sources_.back().position(), sources_.size() - 1);
    }
  }

  physics::HostEvents read(std::size_t count) override {
    physics::HostEvents batch{.weight_count = sample_.weight_count()};
    for (; batch.size() < count && !turns_.empty(); ++given_) {
      if (batch.pool.size() > UINT32_MAX - max_particles) {
        throw InputError("a batch has over 2^32 particles; use a smaller one");
      }
      std::size_t const next = turns_.top().second;
      turns_.pop();
      ProcessEvents& source = sources_[next];
      source.move_next_to(batch);
      if (!plan.keeps_numbers) batch.headers.back().number = given_;
      if (source.has_ended()) {
        take_findings(source);
      } else {
        turns_.emplace(source.position(), next);
      }
    }
    return batch;
  }

  std::vector<MergeInput> inputs;
  MergePlan plan;

 private:
  physics::Overweights add_input(std::string const& path, physics::ReadFor purpose,
                                 physics::ReaderOptions const& reading) {
    auto const reader = open_events(path, "a merge of event files", reading, purpose);
    physics::SampleInfo sample = reader->sample();
    if (sample.events == 0) throw InputError("'" + path + "' has no events");
    if (!sample.provenance) {
      for (auto& warning : sample.warnings) warning = fmt::format("in '{}', {}", path, warning);
    }
    if (sample.foreign) name_foreign_source(sample, reader->read(final_state_witnesses));
    add_warnings(reader->omissions(), omissions_);
    inputs.emplace_back(path, std::move(sample));
    return reader->overweights();
  }

  MergeMode choose_mode() const {
    if (!inputs.front().sample.foreign) return MergeMode::automatic;
    std::map<physics::FinalState, MergeInput const*> holders;
    for (MergeInput const& input : inputs) {
      for (auto const& state : input.final_states) {
        if (auto const [holder, is_new] = holders.emplace(state, &input); !is_new) {
          refuse_merge(*holder->second, input,
                       "they have a final state in common, so they may be runs of one process, or "
                       "slices of it. Say which with `wellspring merge --join` or `--stack` first");
        }
      }
      if (!input.final_states.empty() || !input.sample.foreign) continue;
      throw InputError(fmt::format(
          "'{}' does not say which process it holds. Use `wellspring merge --join` or `--stack` "
          "first",
          input.path));
    }
    return MergeMode::stack;
  }

  void take_findings(ProcessEvents const& source) {
    constexpr std::size_t most_warnings = 20;
    if (late_warnings_.size() < most_warnings) add_warnings(source.warnings, late_warnings_);
    damaged_elsewhere_ += source.damaged_events;
    sum_of_weights_ += source.sum_of_weights;
  }

  std::vector<ProcessEvents> sources_;
  using Turn = std::pair<double, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  std::uint64_t given_ = 0;
};

}  // namespace

MergedEvents open_merged(std::vector<std::string> const& paths, MergeMode mode,
                         physics::ReadFor purpose, physics::ReaderOptions const& reading,
                         Options const& options) {
  auto reader = std::make_unique<MergedReader>(paths, mode, purpose, reading, options);
  MergedReader const& merged = *reader;
  return {std::move(reader), &merged.plan};
}

std::unique_ptr<physics::EventReader> open_input_files(std::vector<std::string> const& paths,
                                                       physics::ReadFor purpose,
                                                       physics::ReaderOptions const& reading,
                                                       Options const& options) {
  if (paths.size() == 1) return physics::open_event_file(paths.front(), purpose, reading);
  if (paths.empty() || paths.size() > max_merged_files) {
    throw InputError(fmt::format("a run is given {} event files; it takes from 1 to {}",
                                 paths.size(), max_merged_files));
  }
  return std::make_unique<MergedReader>(paths, std::nullopt, purpose, reading, options);
}

}  // namespace wellspring::run
