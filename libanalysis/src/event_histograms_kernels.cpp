#include "wellspring/analysis/event_histograms.hpp"

#include <cmath>
#include <utility>

#include "cell_sums.hpp"

namespace wellspring::analysis {
namespace {

// The totals are a histogram of whether events failed. Its x is the nominal weight, which gives the
// sum of each weight times that one; for the nominal weight it is the sign, which gives sum |w|.
constexpr std::size_t analysed_cell = 1, failed_cell = 2;

/// A thread takes one weight of every `runs`-th event.
struct AddTotals {
  physics::ConstEventsView events;
  HistogramSetView totals;
  CountArrayView trials;
  std::size_t runs;

  WS_HOST_DEVICE void operator()(std::size_t item) const {
    std::size_t const layer = item % events.weight_count;
    CellSums analysed{totals, analysed_cell, layer};
    std::uint64_t own_trials = 0;
    for (std::size_t event = item / events.weight_count; event < events.size(); event += runs) {
      auto const weights = events.weights(event);
      double const x = layer == 0 ? std::copysign(1.0, weights[0]) : weights[0];
      own_trials += events.headers[event].trials;
      if (events.headers[event].failed) {
        totals.fill_cell(failed_cell, x, weights[layer], layer);
      } else {
        analysed.fill(x, weights[layer]);
      }
    }
    analysed.hand_in();
    if (layer == 0) trials.add(0, own_trials);
  }
};

struct PrepareExecutor {
  physics::ConstEventsView events;
  Span<std::uint32_t> size_keys;
  std::uint32_t *pool_size, *most_entries;
  Span<std::uint32_t> first_in_pool;
  std::uint32_t clusters_a_particle;
  bool sets_large_apart;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    physics::EventHeader const& header = events.headers[event];
    if (sets_large_apart && header.particle_count >= detail::large_event && !header.failed) {
      constexpr std::uint32_t entries_a_group = 128, last = detail::large_groups - 1;
      size_keys[event] =
          detail::size_groups + last - smaller(header.particle_count / entries_a_group, last);
      atomic_max(most_entries, header.particle_count);
      return;
    }
    std::uint32_t const clusters = detail::observed_lines(header) * clusters_a_particle;
    std::uint32_t const group = detail::size_group(clusters);
    size_keys[event] = header.failed ? Partition::dropped : group;
    if (group < detail::pooled_groups) first_in_pool[event] = atomic_add(pool_size, clusters);
  }
};

std::vector<HistogramSpec> one_dimensional(std::vector<HistogramSpec> specs) {
  for (auto const& spec : specs) {
    if (!spec.y.edges.empty()) {
      throw InputError("histogram '" + spec.name + "' has two dimensions; an analysis takes one");
    }
  }
  return specs;
}

WeightResults summarise(std::string const& name, Histogram const& totals, std::uint64_t trials) {
  HistogramCell const& analysed = totals.cell(analysed_cell);
  HistogramCell const& failed = totals.cell(failed_cell);
  double const sum_w2 = analysed.sum_w2 + failed.sum_w2;
  if (!std::isfinite(sum_w2)) throw InputError("an event's weight '" + name + "' is not finite");

  // Each rejected trial is a weight of 0.
  double const n = static_cast<double>(trials);
  double const mean = trials > 0 ? (analysed.sum_w + failed.sum_w) / n : 0;
  double const variance = trials > 1 ? larger(sum_w2 / n - square(mean), 0.0) / (n - 1) : 0;
  return {.name = name,
          .cross_section_pb = mean,
          .error_pb = std::sqrt(variance),
          .sum_w = analysed.sum_w,
          .sum_w2 = analysed.sum_w2,
          .sum_w_nominal = analysed.sum_wx,
          .total_weight = analysed.sum_w};
}

}  // namespace

EventHistograms::EventHistograms(Device const& device, std::vector<HistogramSpec> specs,
                                 std::vector<std::string> weight_names)
    : device_{device},
      weight_names_{std::move(weight_names)},
      histograms_{device, one_dimensional(std::move(specs)), weight_names_.size()},
      totals_{device, {{"totals", Axis::linear(2, 0, 2)}}, weight_names_.size()},
      trials_{device, 1, copies_against_contention(device, sizeof(std::uint64_t))},
      size_keys_{device},
      by_size_{device},
      needs_{device, 2},
      first_in_pool_{device},
      pool_{device} {
  if (weight_names_.empty()) throw InputError("an analysis needs the nominal weight's name");
}

detail::ObservedBatch EventHistograms::prepare(physics::EventBatch const& events,
                                               std::uint32_t clusters_a_particle,
                                               bool sets_large_apart) {
  if (events.size() == 0) return {};
  if (events.weight_count != weight_names_.size()) {
    throw InputError("the events have " + std::to_string(events.weight_count) +
                     " weights, but the analysis has names for " +
                     std::to_string(weight_names_.size()));
  }
  if (events.headers.device().is_gpu() != device_.is_gpu()) {
    throw Error("the events and their analysis are on different devices");
  }
  size_keys_.resize(events.size());
  first_in_pool_.resize(events.size());
  constexpr std::size_t events_a_run = 16;
  std::size_t const runs = divide_up(events.size(), events_a_run);
  launch(device_, runs * events.weight_count,
         AddTotals{events.view(), totals_.view(events.size()), trials_.view(), runs});
  needs_.zero();
  launch(device_, events.size(),
         PrepareExecutor{events.view(), size_keys_.span(), needs_.data(), needs_.data() + 1,
                         first_in_pool_.span(), clusters_a_particle, sets_large_apart});
  by_size_.group(size_keys_.span(), detail::size_groups + detail::large_groups);
  if (by_size_.offsets()[detail::pooled_groups] > 0) {
    // The need varies from batch to batch, and allocating is slow on a GPU.
    std::size_t const needed = needs_.read(0);
    if (needed > pool_.size()) pool_.resize(needed + needed / 4);
  }
  std::size_t const small = by_size_.offsets()[detail::size_groups];
  std::size_t const large = by_size_.slots().size() - small;
  detail::ObservedBatch batch{
      .events = events.view(),
      .order = by_size_.slots().subspan(0, small),
      .first_in_pool = first_in_pool_.span(),
      .pool = pool_.span(),
      .histograms = histograms_.view(larger(events.size(), events.pool.size())),
      .clusters_a_particle = clusters_a_particle,
      .large = by_size_.slots().subspan(small, large),
      .most_entries = large > 0 ? needs_.read(1) : 0};
  for (std::uint32_t group = 0; group < detail::size_groups; ++group) {
    batch.first_event[group + 1] = by_size_.offsets()[group + 1];
    batch.first_block[group + 1] =
        batch.first_block[group] +
        divide_up(by_size_.slots(group).size(), detail::events_a_block(group));
  }
  return batch;
}

Results EventHistograms::results() const {
  auto const totals = totals_.to_host();
  auto histograms = histograms_.to_host();
  Results results{.events = totals[0][0].cell(analysed_cell).entries,
                  .failed_events = totals[0][0].cell(failed_cell).entries,
                  .trials = trials_.totals()[0]};
  for (std::size_t i = 0; i < weight_names_.size(); ++i) {
    results.weights.push_back(summarise(weight_names_[i], totals[i][0], results.trials));
    results.weights.back().histograms = std::move(histograms[i]);
  }
  WeightResults& nominal = results.weights.front();
  results.sum_abs_w = std::exchange(nominal.sum_w_nominal, nominal.sum_w2);
  return results;
}

}  // namespace wellspring::analysis
