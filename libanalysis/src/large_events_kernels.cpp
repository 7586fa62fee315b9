#include "large_events.hpp"

#include "wellspring/physics/detail/evaluator.hpp"

namespace wellspring::analysis {
namespace {

using physics::detail::SiteColumns;

struct ObserveByWarps {
  static constexpr int max_threads = 128, min_blocks = 6;

  detail::ObservedBatch batch;
  CardObservables observables;
  std::uint32_t* next_event;
  std::size_t capacity;
  physics::Cluster* clusters;
  physics::EntryNote* notes;
  double* reals;
  int* integers;

  WS_HOST_DEVICE void operator()(Block const& block) const {
    Warp const warp;
    std::size_t const first =
        (block.index() * block.size() + block.rank()) / warp.size() * capacity;
    SiteColumns const sites{reals + first * SiteColumns::reals_a_site,
                            integers + first * SiteColumns::integers_a_site,
                            static_cast<int>(capacity)};
    Span<physics::Cluster> const space{clusters + first * batch.clusters_a_particle,
                                       capacity * batch.clusters_a_particle};
    while (true) {
      warp.sync();
      std::uint32_t const slot = warp.from(0, warp.rank() == 0 ? atomic_add(next_event, 1) : 0);
      if (slot >= batch.large.size()) return;
      ObservedEvent const event{.entries = batch.events.particles(batch.large[slot]),
                                .weights = batch.events.weights(batch.large[slot]),
                                .histograms = batch.histograms};
      physics::evaluate_by_warp(observables.program,
                                {observables.objects, event.entries, space, warp, notes + first},
                                sites, FillOutputs{event, observables.first_profile});
    }
  }
};

}  // namespace

void LargeEvents::fill(detail::ObservedBatch const& batch, CardObservables const& observables) {
  if (batch.large.empty()) return;
  // Allocating is slow on a GPU, so the room grows in steps.
  while (capacity_ <= batch.most_entries) capacity_ += larger<std::size_t>(capacity_ / 64, 2) * 32;

  using Kernel = ObserveByWarps;
  // Very large events get fewer warps, which keeps the memory under about 1 GiB.
  std::size_t const most_entries =
      (std::size_t{1} << 30) / (64 + batch.clusters_a_particle * sizeof(physics::Cluster));
  std::size_t const warps_a_block = device_.is_gpu() ? Kernel::max_threads / Warp::gpu_size : 1;
  std::size_t const blocks =
      smaller(std::size_t{device_.is_gpu() ? Kernel::min_blocks : 1U} * device_.concurrency(),
              divide_up(smaller(batch.large.size(), most_entries / capacity_ + 1), warps_a_block));
  std::size_t const entries = blocks * warps_a_block * capacity_;
  clusters_.resize(entries * batch.clusters_a_particle);
  notes_.resize(entries);
  reals_.resize(entries * SiteColumns::reals_a_site);
  integers_.resize(entries * SiteColumns::integers_a_site);
  next_event_.zero();
  launch_blocks(device_, {blocks, Kernel::max_threads},
                Kernel{batch, observables, next_event_.data(), capacity_, clusters_.data(),
                       notes_.data(), reals_.data(), integers_.data()});
}

}  // namespace wellspring::analysis
