#include <algorithm>
#include <cmath>

#include "training_sums.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

// A boost is about 1 on average, so 2^24 recorded points sum to about 2^(24 + 11 + 26). None is
// above 64, so that the points of a job sum to at most 2^(14 + 6 + 11).
constexpr double boost_quanta = 0x1p11;
constexpr double moment_quanta = 0x1p26;

/// One block's work: some records of a component, and some of its axes.
struct Job {
  std::uint32_t component;
  /// In runs of 2^moment.thinning records.
  std::uint64_t begin, end;
  Moment moment;
  int first_axis = 0, end_axis = 0;
};

/// Calls `visit(pair's index, hypercube, tempered weights)` for this thread's part of a job.
template <class Visit>
WS_INLINE void for_each_record(IterationView const& iteration, Job const& job, Block const& block,
                               Visit const& visit) {
  std::uint64_t const first_pair = iteration.shares[job.component].first_pair;
  std::uint64_t const end_pair = iteration.shares[job.component + 1].first_pair;
  for (std::uint64_t run = job.begin + block.rank(); run < job.end; run += block.size()) {
    std::uint64_t const slot = iteration.pick(run, job.moment.thinning);
    std::uint64_t const pair = iteration.recorded_pair(slot);
    if (pair < first_pair || pair >= end_pair) continue;
    Record const record = iteration.records[slot];
    if (record.is_absent()) continue;
    visit(pair, record.cube, job.moment.tempered(record, 0), job.moment.tempered(record, 1));
  }
}

struct CountOctaves {
  IterationView iteration;
  Job const* jobs;
  std::uint32_t* counts;

  WS_HOST_DEVICE void operator()(Block block) const {
    Job const job = jobs[block.index()];
    auto* const local = block.shared<std::uint32_t>();
    for (int i = block.rank(); i < octaves; i += block.size()) local[i] = 0;
    block.sync();
    auto const count = [&](double weight) {
      if (weight > 0) block.add(local + (octaves - 1 - (to_bits(weight) >> 52)), 1);
    };
    for_each_record(iteration, job, block,
                    [&](std::uint64_t, std::uint32_t, double first, double second) {
                      count(first);
                      count(second);
                    });
    block.sync();
    for (int i = block.rank(); i < octaves; i += block.size()) {
      if (local[i] > 0) atomic_add(counts + job.component * octaves + i, local[i]);
    }
  }
};

struct SumBins {
  IterationView iteration;
  Job const* jobs;
  std::uint64_t* sums;
  std::uint64_t* counts;

  WS_HOST_DEVICE void operator()(Block block) const {
    Job const job = jobs[block.index()];
    int const bins = iteration.map.bins;
    int const size = (job.end_axis - job.first_axis) * bins;
    auto* const local_sums = block.shared<std::uint64_t>();
    auto* const local_counts = block.shared<std::uint32_t>(size * sizeof(std::uint64_t));
    for (int i = block.rank(); i < size; i += block.size()) local_sums[i] = local_counts[i] = 0;
    block.sync();

    auto const add_pair = [&](std::uint64_t index, std::uint32_t cube, double first,
                              double second) {
      Pair const pair = iteration.pair_at(index, job.component, cube);
      auto const boost = 1 + static_cast<std::uint32_t>(pair.boost * boost_quanta);
      std::uint64_t const terms[2] = {boost * quantise(first, job.moment),
                                      boost * quantise(second, job.moment)};
      auto const add = [&](int axis, double y, std::uint64_t term) {
        int const bin = (axis - job.first_axis) * bins + iteration.map.bin(y);
        block.add(local_counts + bin, boost);
        if (term > 0) block.add(local_sums + bin, term);
      };
      iteration.draw(pair, job.first_axis, job.end_axis, [&](int axis, double y0, double y1) {
        add(axis, y0, terms[0]);
        add(axis, y1, terms[1]);
      });
    };
    for_each_record(iteration, job, block, add_pair);

    block.sync();
    std::size_t const first =
        std::size_t{iteration.cubes.axes[job.component].first + job.first_axis} * bins;
    for (int i = block.rank(); i < size; i += block.size()) {
      if (local_sums[i] > 0) atomic_add(sums + first + i, local_sums[i]);
      if (local_counts[i] > 0) atomic_add(counts + first + i, local_counts[i]);
    }
  }

  WS_INLINE static std::uint64_t quantise(double weight, Moment moment) {
    if (weight == 0) return 0;
    double const ratio = smaller(weight / moment.top, 1.0);
    double const value = moment.power == 2 ? square(ratio) : std::pow(ratio, moment.power);
    return static_cast<std::uint64_t>(value * moment_quanta);
  }
};

/// Adds copies of `job` that cover its component's records.
void add_jobs(std::vector<Job>& jobs, Device const& device, Recording const& recording, Job job) {
  int const thinning = job.moment.thinning;
  // Few enough to spread a small iteration over the device.
  std::uint64_t const records_a_job = std::clamp<std::uint64_t>(
      (recording.end(recording.shares.size() - 2) >> thinning) / (4 * device.concurrency()), 256,
      8192);
  std::uint64_t const end = ((recording.end(job.component) - 1) >> thinning) + 1;
  for (job.begin = recording.begin(job.component) >> thinning; job.begin < end;
       job.begin = job.end) {
    job.end = std::min(end, job.begin + records_a_job);
    jobs.push_back(job);
  }
}

}  // namespace

TrainingSums::TrainingSums(Device const& device, std::vector<Component> const& components)
    : octave_counts_{device, components.size() * octaves}, sums_{device}, counts_{device} {
  for (auto const& component : components) {
    dimensions_.push_back(component.dimension);
    axes_ += component.dimension;
  }
}

std::vector<std::uint32_t> TrainingSums::count_octaves(Recording const& recording,
                                                       std::vector<Moment> const& moments) {
  Device const& device = sums_.device();
  std::vector<Job> jobs;
  for (std::uint32_t i = 0; i < dimensions_.size(); ++i) {
    if (moments[i].unit > 0) add_jobs(jobs, device, recording, {i, 0, 0, moments[i]});
  }
  Buffer<Job> const jobs_on_device{device, jobs};
  octave_counts_.zero();
  if (jobs.empty()) return octave_counts_.to_host();
  launch_blocks(device, {.blocks = jobs.size(), .shared_bytes = octaves * sizeof(std::uint32_t)},
                CountOctaves{recording.iteration, jobs_on_device.data(), octave_counts_.data()});
  auto counts = octave_counts_.to_host();
  if (recording.team.is_alone()) return counts;
  std::vector<std::uint64_t> of_all(counts.begin(), counts.end());
  recording.team.combine(of_all, Combine::add);
  return {of_all.begin(), of_all.end()};
}

void TrainingSums::sum_bins(Recording const& recording, std::vector<Moment> const& moments) {
  Device const& device = sums_.device();
  int const bins = recording.iteration.map.bins;
  // Even, because a block of random bits serves two axes. On the GPU, 48 kB of shared memory.
  int const axes_a_job = (device.is_gpu() ? 4096 : 16384) / bins / 2 * 2;
  int most_axes = 0;
  std::vector<Job> jobs;
  for (std::uint32_t i = 0; i < dimensions_.size(); ++i) {
    for (int axis = 0; axis < dimensions_[i] && moments[i].unit > 0; axis += axes_a_job) {
      int const axes = std::min(axes_a_job, dimensions_[i] - axis);
      most_axes = std::max(most_axes, axes);
      add_jobs(jobs, device, recording, {i, 0, 0, moments[i], axis, axis + axes});
    }
  }
  for (auto* buffer : {&sums_, &counts_}) {
    buffer->resize(axes_ * bins);
    buffer->zero();
  }
  if (jobs.empty()) return;
  Buffer<Job> const jobs_on_device{device, jobs};
  std::size_t const bytes = most_axes * bins * (sizeof(std::uint64_t) + sizeof(std::uint32_t));
  launch_blocks(device, {.blocks = jobs.size(), .shared_bytes = bytes},
                SumBins{recording.iteration, jobs_on_device.data(), sums_.data(), counts_.data()});
  for (auto* buffer : {&sums_, &counts_}) recording.team.join_totals(*buffer);
}

}  // namespace wellspring::bases::detail
