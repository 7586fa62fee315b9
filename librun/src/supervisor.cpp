#include "supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "bookkeeping.hpp"
#include "wellspring/core/detail/atomic_file.hpp"
#include "wellspring/core/detail/partial_files.hpp"
#include "wellspring/core/version.hpp"
#include "wellspring/run/detail/leftovers.hpp"

namespace wellspring::run {
namespace {

/// The ranks follow the last that any of them asks for.
enum Verdict : std::uint64_t { go_on, save_and_go_on, out_of_time, asked_to_stop };

std::string model_of(Device const& device) { return device.is_gpu() ? device.name() : "CPU"; }

}  // namespace

Supervisor::Supervisor(Options const& options, Summary& summary, std::vector<Trait> traits,
                       std::vector<std::string> files)
    : options_{options},
      settings_{options.checkpointing},
      summary_{summary},
      traits_{std::move(traits)},
      files_{std::move(files)} {
  traits_.push_back({"seed", std::to_string(summary.seed)});
  require_equal_ranks();
  if (settings_.resume && settings_.path.empty()) {
    throw InputError("there is no checkpoint to resume from, as the run names none");
  }
  if (!settings_.path.empty()) load();
  if (options_.team.is_root()) clear_up();
}

void Supervisor::clear_up() const {
  remove_leftovers(settings_.path);
  for (auto const& file : files_) remove_leftovers(file, settings_.path);
}

void Supervisor::require_equal_ranks() const {
  if (options_.team.is_alone()) return;
  auto traits = traits_;
  traits.insert(traits.begin(),
                {{"version", version()},
                 {"model of device", model_of(options_.device)},
                 {"checkpoints", fmt::format("{} {}", is_watching(), settings_.path)}});
  for (Trait const& trait : traits) {
    if (options_.team.agree_on(trait.value)) continue;
    throw InputError(fmt::format(
        "the ranks differ in their {}, so they cannot share a run; --no-mpi lets each make its own",
        trait.name));
  }
}

void Supervisor::load() {
  std::string const& path = settings_.path;
  std::string bytes;
  if (options_.team.is_root()) {
    bool const exists = has_checkpoint(path);
    AtomicFile const is_writable{path};
    if (exists && settings_.resume) {
      bytes = read_checkpoint(path);
    } else if (exists) {
      warn({fmt::format("the run starts anew, as it is not told to resume from '{}'", path)},
           options_, summary_);
      std::filesystem::remove(path);
    }
  }
  options_.team.broadcast(bytes);
  if (bytes.empty()) return;

  Checkpoint checkpoint;
  State{std::move(bytes)}(checkpoint);
  auto const [own, other] =
      std::ranges::mismatch(traits_, checkpoint.traits, {}, &Trait::value, &Trait::value);
  if (own != traits_.end()) {
    throw InputError(fmt::format(
        "the checkpoint '{}' is of another run, which differs in its {}; remove it to start anew",
        path, own->name));
  }
  if (checkpoint.device != model_of(options_.device)) {
    warn({fmt::format("the checkpoint is from another device ({}). The results are as valid, but "
                      "may not have the bits of an unbroken run",
                      checkpoint.device)},
         options_, summary_);
  }
  saved_stage_ = checkpoint.stage;
  saved_.emplace(std::move(checkpoint.work));
}

bool Supervisor::is_watching() const {
  return !settings_.path.empty() || settings_.deadline || settings_.must_stop;
}

State* Supervisor::saved(Stage stage) {
  return saved_ && saved_stage_ == stage ? &*saved_ : nullptr;
}

void Supervisor::between_batches(Stage stage, StateSaver const& save, std::string const& progress) {
  touch_partial_files();
  if (!is_watching()) return;
  saved_.reset();
  bool const saves = !settings_.path.empty();
  std::chrono::duration<double> const needed{std::exchange(since_batch_, {}).seconds() +
                                             seconds_to_save_};
  Verdict own = go_on;
  if (saves && since_save_.seconds() >= settings_.interval) own = save_and_go_on;
  if (settings_.deadline && std::chrono::steady_clock::now() + needed >= *settings_.deadline) {
    own = out_of_time;
  }
  if (settings_.must_stop && settings_.must_stop()) own = asked_to_stop;

  std::uint64_t const verdict = options_.team.largest(own);
  if (verdict == go_on) return;
  if (saves) write(stage, save);
  if (verdict == save_and_go_on) return;
  throw Stopped(fmt::format(
      "stopped {} {}. {}", verdict == out_of_time ? "at the time limit" : "on request", progress,
      saves ? fmt::format("The work is saved in '{}'; --resume goes on from there", settings_.path)
            : "Nothing is saved, as the run has no checkpoint"));
}

void Supervisor::write(Stage stage, StateSaver const& save) {
  Stopwatch const stopwatch;
  State state;
  save(state);
  if (options_.team.is_root()) {
    save_checkpoint({traits_, model_of(options_.device), stage, state.bytes()}, settings_.path);
    if (stage == Stage::events && !files_.empty() && !std::exchange(has_saved_events_, true)) {
      link_to_checkpoint(files_.front(), settings_.path);
    }
  }
  seconds_to_save_ = stopwatch.seconds();
  summary_.seconds["checkpoints"] += seconds_to_save_;
  since_save_ = since_batch_ = {};
}

void Supervisor::finish() {
  if (!options_.team.is_alone()) summary_.seconds["communication"] = options_.team.seconds();
  if (settings_.path.empty() || !options_.team.is_root()) return;
  std::error_code ignored;
  std::filesystem::remove(settings_.path, ignored);
  if (settings_.resume || has_saved_events_) clear_up();
}

}  // namespace wellspring::run
