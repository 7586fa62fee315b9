#include <algorithm>

#include "checks.hpp"
#include "wellspring/bases/detail/evaluator.hpp"
#include "wellspring/bases/detail/iteration_view.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

std::size_t capacity_for(Device const& device, std::size_t batch, int numbers_a_point,
                         double cost) {
  check_batch(batch);
  if (batch == 0) {
    // Enough to hide a GPU's launches, in 512 MB; or to stay in a core's cache.
    batch = device.is_gpu() ? std::min(1 << 21, (1 << 26) / numbers_a_point)
                            : std::min(4096 * device.concurrency(), 1 << 18);
    // A signal is seen only between batches.
    double const most = (device.is_gpu() ? 2e11 : 1e10) * device.concurrency() / cost;
    if (most < static_cast<double>(batch)) batch = static_cast<std::size_t>(most);
    // With a guess at the integrand's own memory, and half of the room left for later stages.
    batch = std::min<std::size_t>(batch, device.memory_room() / 2 / (512 + 32 * numbers_a_point));
  }
  constexpr std::size_t chunk = 2 * most_pairs_a_chunk;
  return std::max(chunk, batch / chunk * chunk);
}

/// Short enough for a prompt answer to an interrupt.
std::size_t fused_capacity_for(Device const& device) {
  return device.is_gpu() ? std::size_t{1} << 28 : std::size_t{1 << 20} * device.concurrency();
}

int largest_dimension(std::vector<Component> const& components) {
  check_components(components);
  int dimension = 0;
  for (auto const& component : components) dimension = std::max(dimension, component.dimension);
  return dimension;
}

ResultsView clear_results(PointStore const& points, int value_count, int columns,
                          Buffer<double>& values, Buffer<double>& observables) {
  values.resize(points.stride() * (value_count - 1) + points.size());
  values.zero();
  if (columns == 0) return {values.data(), nullptr, points.stride()};
  observables.resize(points.stride() * columns);
  observables.zero();
  return {values.data(), observables.data(), points.stride(), columns};
}

struct KeyOfSurvivor {
  PointsView points;
  std::uint8_t const* passed;
  std::uint32_t* keys;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    keys[slot] = passed[slot] != 0 ? points.component(slot) : std::uint32_t{Partition::dropped};
  }
};

struct GatherSurvivor {
  PointsView points;
  int dimension;
  std::uint32_t const* slots;
  PointWriter survivors;

  WS_HOST_DEVICE void operator()(std::size_t survivor) const {
    std::uint32_t const slot = slots[survivor];
    survivors.components[survivor] = points.components[slot];
    survivors.ids[survivor] = points.ids[slot];
    for (int axis = 0; axis < dimension; ++axis) survivors.x(survivor, axis) = points.x(slot, axis);
  }
};

struct ScatterResult {
  ResultsView survivors;
  int value_count;
  int columns;
  std::uint32_t const* slots;
  ResultsView results;

  WS_HOST_DEVICE void operator()(std::size_t survivor) const {
    std::uint32_t const slot = slots[survivor];
    for (int i = 0; i < value_count; ++i) results.value(slot, i) = survivors.value(survivor, i);
    for (int i = 0; i < columns; ++i)
      results.observable(slot, i) = survivors.observable(survivor, i);
  }
};

}  // namespace

Evaluator::Evaluator(Device const& device, Integrand& integrand, std::size_t batch)
    : integrand_{&integrand},
      components_{integrand.components()},
      value_count_{check_value_count(integrand.value_count())},
      feature_count_{check_feature_count(integrand.feature_count())},
      channel_weights_(integrand.has_channels() ? components_.size() : 0,
                       1 / static_cast<double>(components_.size())),
      capacity_{capacity_for(device, batch,
                             largest_dimension(components_) + value_count_ + feature_count_ / 2,
                             check_cost(integrand.cost()))},
      fused_capacity_{batch > 0 ? capacity_ : fused_capacity_for(device)},
      points_{device, largest_dimension(components_)},
      values_{device},
      observables_{device},
      passed_{device},
      features_{device},
      keys_{device},
      partition_{device},
      survivors_{device, points_.dimension()},
      survivor_values_{device},
      survivor_observables_{device} {
  integrand.prepare(device, capacity_);
}

ResultsView Evaluator::evaluate(std::span<Segment const> segments, std::uint64_t seed,
                                Stage spare_stage, int observables) {
  WS_EXPECT(points_.size() <= capacity_);
  Batch const batch{points_.view(seed, spare_stage), segments, channel_weights_};
  ResultsView const results =
      clear_results(points_, value_count_, observables, values_, observables_);
  if (integrand_->has_preselection()) {
    clear_passed();
    integrand_->preselect(batch, passed_.span());
    evaluate_survivors(batch.points, results, observables);
  } else {
    integrand_->evaluate(batch, results);
  }
  return results;
}

FeaturesView Evaluator::describe(std::span<Segment const> segments, std::uint64_t seed,
                                 Stage spare_stage) {
  clear_passed();
  features_.resize(points_.stride() * feature_count_);
  FeaturesView const features{passed_.data(), features_.data(), points_.stride()};
  integrand_->describe({points_.view(seed, spare_stage), segments, channel_weights_}, features);
  return features;
}

ResultsView Evaluator::evaluate_live(std::uint64_t seed, Stage spare_stage) {
  ResultsView const results = clear_results(points_, value_count_, 0, values_, observables_);
  evaluate_survivors(points_.view(seed, spare_stage), results, 0);
  return results;
}

void Evaluator::clear_passed() {
  passed_.resize(points_.size());
  passed_.zero();
}

void Evaluator::evaluate_survivors(PointsView const& points, ResultsView const& results,
                                   int observables) {
  keys_.resize(points.size);
  launch(device(), points.size, KeyOfSurvivor{points, passed_.data(), keys_.data()});
  partition_.group(keys_.span(), components_.size());

  auto const slots = partition_.slots();
  if (slots.empty()) return;
  launch(device(), slots.size(),
         GatherSurvivor{points, points_.dimension(), slots.data(), survivors_.reset(slots.size())});
  ResultsView const compact =
      clear_results(survivors_, value_count_, observables, survivor_values_, survivor_observables_);
  auto const segments = segments_of(partition_);
  integrand_->evaluate(
      {survivors_.view(points.seed, points.spare_stage), segments, channel_weights_}, compact);
  launch(device(), slots.size(),
         ScatterResult{compact, value_count_, observables, slots.data(), results});
}

std::vector<Segment> segments_of(Partition const& partition) {
  std::vector<Segment> segments;
  auto const& offsets = partition.offsets();
  for (std::uint32_t component = 0; component + 1 < offsets.size(); ++component) {
    std::size_t const count = offsets[component + 1] - offsets[component];
    if (count > 0) segments.push_back({component, offsets[component], count});
  }
  return segments;
}

}  // namespace wellspring::bases::detail
