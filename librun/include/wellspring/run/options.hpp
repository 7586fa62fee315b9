#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/core/device.hpp"
#include "wellspring/core/team.hpp"
#include "wellspring/physics/event_stage.hpp"
#include "wellspring/shower/model.hpp"

namespace wellspring::analysis {
struct Results;
}
namespace wellspring::processes {
class Process;
struct GeneratedProcess;
}  // namespace wellspring::processes

namespace wellspring::run {

class Listener;

inline constexpr std::uint64_t default_seed = 1;
inline constexpr std::uint64_t max_event_number = 1'000'000'000'000'000;
inline constexpr std::size_t max_batch = 1 << 24;
inline constexpr std::size_t max_scan_points = 32;
/// The most weights that may be histogrammed, summed over the run and its scan points.
inline constexpr std::size_t max_histogram_weights = 4096;

/// How a run saves its work, and when it stops early, which throws Stopped.
struct Checkpointing {
  /// Without one, nothing is saved. The file goes when the run is complete.
  std::string path = {};
  /// In seconds.
  double interval = 60;
  /// Goes on from the checkpoint, if there is one.
  bool resume = false;
  /// The run stops if its next batch would end later.
  std::optional<std::chrono::steady_clock::time_point> deadline = {};
  /// Is asked between batches.
  std::function<bool()> must_stop = {};
};

/// What a stage is made for.
struct StageContext {
  Device device;
  /// The events that it will get: their beams and their weights' names. Their count and their cross
  /// section may not be known yet.
  physics::SampleInfo sample;
  /// For its random streams: Rng{seed, Stage::user, header.random_key()}.
  std::uint64_t seed = 0;
  /// 0 for the run's own chain; a scan's points are counted from 1.
  std::size_t scan_point = 0;
};

/// Is called once for each chain, and again if a run starts anew for want of memory. Keep a copy of
/// the pointer to read the stage's results after the run.
using StageMaker = std::function<std::shared_ptr<physics::EventStage>(StageContext const&)>;

/// What a run needs besides its card.
struct Options {
  Device device = Device{};
  /// Without one: the seed of the input file, or `default_seed` for a run from a card.
  std::optional<std::uint64_t> seed;
  /// The maximum points or events at a time; 0 suits the device. It never changes a result.
  std::size_t batch = 0;
  /// A user's own process, in place of the one that the card describes.
  processes::Process* process = nullptr;
  /// A user's own shower physics, in place of the built-in one.
  shower::Model shower_model = {};
  /// Is told how the run goes. Without one, the run is silent.
  Listener* listener = nullptr;
  /// The threads that format text files. 0 takes the threads of a CPU device, or else every core.
  int file_threads = 0;
  /// Amplitudes from MadGraph, in place of the built-in ones.
  processes::GeneratedProcess const* generated = nullptr;
  /// Ranks that share the work of run.hpp's functions, and all call them alike. The root writes.
  Team team = {};
  Checkpointing checkpointing = {};
  /// Overrides the refusals that name it. One that concerns the physics becomes a warning.
  bool force = false;
  /// A user's own stages and analyses, which follow the built-in stages in this order.
  std::vector<StageMaker> stages = {};
};

/// Events `first` to `first + count - 1` of the sample that a grid and a seed define.
struct EventRange {
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  /// For a shard, the count of all shards together; else 0. A grid is trained for that count.
  std::uint64_t whole = 0;

  /// Part `index`, from 0, of `shards` consecutive ones whose counts differ by at most 1. Throws
  /// InputError if there is no such part, or if some would be empty.
  EventRange shard(std::uint64_t index, std::uint64_t shards) const;
};

/// One more shower of a run's hard events, while they are on the device. Its histograms are those
/// of a whole run with its settings and the same seed.
struct ScanPoint {
  /// Each takes the place of the card's, if it is given.
  std::optional<double> cutoff, alpha_s_mz;
  std::string yoda;
};

/// Where the events of the last stage go. Each may be left empty.
struct Outputs {
  /// A name as physics::make_event_writer takes it, such as "a.h5", "a.lhe.gz" or "a.hepmc".
  std::string events;
  /// For the histograms of the card's analysis.
  std::string yoda;
  /// Sees each batch, in order, while it is on the device. A rank sees its own batches alone, and
  /// there are no checkpoints: Options::stages has neither limit.
  std::function<void(physics::EventBatch const&)> on_batch;
  std::vector<ScanPoint> scan;
  /// Such as "lhe": it takes the place of the extension of `events`.
  std::string format = {};
  /// Whether the event file has entries for decayed resonances.
  bool resonances = true;
  /// Gets the histograms on the root rank, with or without a file for them.
  std::function<void(analysis::Results const&)> on_histograms = {};
};

}  // namespace wellspring::run
