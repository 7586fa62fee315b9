#include <algorithm>
#include <cmath>
#include <numeric>

#include "fresh_points.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

/// Iterations are numbered from 1, which leaves their streams of number 0 free.
struct DrawUniform {
  Span<std::size_t const> firsts;
  Branch const* branches;
  std::uint64_t seed, first_index;
  std::size_t first;
  PointWriter points;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    std::uint32_t const component = find_range(static_cast<std::uint32_t>(firsts.size()),
                                               first + slot, [&](auto i) { return firsts[i]; });
    points.components[slot] = component;
    points.ids[slot] = {first_index + first + slot, 0};
    Rng rng{seed, Stage::integration, first_index + first + slot, 0};
    auto const dimension = static_cast<int>(branches[component].steps);
    for (int axis = 0; axis < dimension; ++axis) points.x(slot, axis) = rng.uniform();
  }
};

struct KeepPoint {
  Branch const* branches;
  PointWriter points;
  Jacobian const* jacobians;
  KeptPoints kept;
  std::size_t first;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    auto const dimension = static_cast<int>(branches[points.components[slot]].steps);
    for (int axis = 0; axis < dimension; ++axis)
      kept.y[axis * kept.stride + first + slot] = static_cast<float>(points.x(slot, axis));
    kept.log_densities[first + slot] = static_cast<float>(-std::log(jacobians[slot].map));
  }
};

}  // namespace

FreshPoints::FreshPoints(Evaluator& evaluator, LearnedMap& map, Options const& options)
    : evaluator_{&evaluator},
      map_{&map},
      options_{&options},
      firsts_{evaluator.device()},
      jacobians_{evaluator.device()} {}

void FreshPoints::draw(std::vector<std::size_t> const& counts, KeptPoints const& kept,
                       std::function<void(Batch const&)> const& take) {
  std::vector<std::size_t> firsts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), std::size_t{0});
  firsts_.assign(firsts);
  Device const& device = evaluator_->device();
  Branch const* const branches = map_->network().view().branches;
  std::size_t const total = firsts.back() + counts.back();
  for (std::size_t first = 0; first < total; first += evaluator_->capacity()) {
    if (options_->interrupt) options_->interrupt();
    std::size_t const size = std::min(evaluator_->capacity(), total - first);
    std::vector<Segment> segments;
    for (std::uint32_t i = 0; i < counts.size(); ++i) {
      std::size_t const begin = std::max(first, firsts[i]);
      std::size_t const end = std::min(first + size, firsts[i] + counts[i]);
      if (begin < end) segments.push_back({i, begin - first, end - begin});
    }
    PointWriter const points = evaluator_->points().reset(size);
    jacobians_.resize(size);
    launch(device, size,
           DrawUniform{firsts_.span(), branches, options_->seed, next_index_, first, points});
    map_->draw(points, segments, jacobians_.data());
    if (kept.y != nullptr)
      launch(device, size, KeepPoint{branches, points, jacobians_.data(), kept, first});
    map_->place(points, size, jacobians_.data());
    take({first, segments, evaluator_->points().view(options_->seed, Stage::integration_spare),
          jacobians_.data()});
  }
  next_index_ += total;
}

std::vector<std::uint32_t> deal(std::vector<double> const& shares, std::size_t count,
                                std::uint64_t turn) {
  // The multiples of the golden ratio fill the unit interval most evenly.
  double const offset = std::ldexp(static_cast<double>(turn * 0x9E3779B97F4A7C15 >> 12), -52);
  std::vector<std::uint32_t> components;
  double sum = 0;
  for (std::uint32_t i = 0; i < shares.size(); ++i) {
    sum += shares[i] * static_cast<double>(count);
    while (components.size() < count && static_cast<double>(components.size()) + offset < sum)
      components.push_back(i);
  }
  components.resize(count, components.back());
  return components;
}

}  // namespace wellspring::bases::detail
