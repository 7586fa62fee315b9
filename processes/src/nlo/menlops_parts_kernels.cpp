#include <utility>

#include "menlops_parts.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes::nlo {
namespace {

struct ScaleValue {
  bases::PointsView points;
  double const* factors;
  double* values;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    values[slot] *= factors[points.component(slot)];
  }
};

struct DescribeAsLive {
  int feature_count;
  bases::FeaturesView features;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    features.is_live[slot] = 1;
    for (int i = 0; i < feature_count; ++i) features.feature(slot, i) = 0;
  }
};

struct FindPart {
  bases::PointsView points;
  std::uint32_t first_of_second;
  std::uint32_t* keys;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    keys[slot] = points.component(slot) < first_of_second ? 0 : 1;
  }
};

struct GatherPoint {
  AcceptedPoints from;
  Span<std::uint32_t const> slots;
  int dimension;
  double *coordinates, *weights;
  std::uint32_t *components, *trials;
  bases::PointId* ids;

  WS_HOST_DEVICE void operator()(std::size_t i) const {
    std::size_t const slot = slots[i];
    for (int axis = 0; axis < dimension; ++axis) {
      coordinates[axis * slots.size() + i] = from.points.x(slot, axis);
    }
    weights[i] = from.weights[slot];
    components[i] = from.points.component(slot);
    trials[i] = from.trials[slot];
    ids[i] = from.points.ids[slot];
  }
};

struct PlaceEvent {
  physics::ConstEventsView from;
  Span<std::uint32_t const> slots;
  JoinedEvents::Part part;
  std::uint64_t first_number;
  std::size_t most_particles;
  physics::EventsView to;

  WS_HOST_DEVICE void operator()(std::size_t i) const {
    std::size_t const slot = slots[i];
    physics::EventHeader header = from.headers[i];
    std::size_t const line = header.process - 1;
    header.number = first_number + slot;
    header.process += part.first_line;
    header.first_particle = static_cast<std::uint32_t>(slot * most_particles);
    to.headers[slot] = header;
    for (std::size_t j = 0; j < header.particle_count; ++j) {
      to.particles(slot)[j] = from.particles(i)[j];
    }
    for (std::size_t j = 0; j < to.weight_count; ++j) {
      to.weights(slot)[j] =
          part.weight_factors != nullptr
              ? from.weights(i)[0] * part.weight_factors[line * to.weight_count + j]
              : from.weights(i)[j];
    }
  }
};

}  // namespace

void scale_values(Device const& device, bases::PointsView const& points, double const* factors,
                  double* values) {
  launch(device, points.size, ScaleValue{points, factors, values});
}

void describe_as_live(Device const& device, std::size_t size, int feature_count,
                      bases::FeaturesView const& features) {
  launch(device, size, DescribeAsLive{feature_count, features});
}

JoinedEvents::JoinedEvents(Device const& device, Part first, Part second,
                           std::uint32_t first_of_second, int dimension, std::size_t most_particles,
                           std::size_t weight_count)
    : device_{device},
      parts_{first, second},
      first_of_second_{first_of_second},
      dimension_{dimension},
      most_particles_{most_particles},
      weight_count_{weight_count} {}

void JoinedEvents::build(AcceptedPoints const& accepted, physics::EventBatch& events) {
  events.resize(accepted.size(), accepted.size() * most_particles_, weight_count_);
  keys_.resize(accepted.size());
  launch(device_, accepted.size(), FindPart{accepted.points, first_of_second_, keys_.data()});
  by_part_.group(keys_.span(), 2);
  for (std::size_t key = 0; key < 2; ++key) {
    Span<std::uint32_t const> const slots = by_part_.slots(key);
    if (slots.empty()) continue;
    parts_[key].process->build_events(gather(accepted, slots), built_);
    launch(device_, slots.size(),
           PlaceEvent{std::as_const(built_).view(), slots, parts_[key], accepted.first_number,
                      most_particles_, events.view()});
  }
}

AcceptedPoints JoinedEvents::gather(AcceptedPoints const& accepted,
                                    Span<std::uint32_t const> slots) {
  coordinates_.resize(slots.size() * dimension_);
  weights_.resize(slots.size());
  components_.resize(slots.size());
  trials_.resize(slots.size());
  ids_.resize(slots.size());
  launch(device_, slots.size(),
         GatherPoint{accepted, slots, dimension_, coordinates_.data(), weights_.data(),
                     components_.data(), trials_.data(), ids_.data()});
  return {{slots.size(), coordinates_.data(), slots.size(), components_.data(), ids_.data(),
           accepted.points.seed, accepted.points.spare_stage},
          0,
          weights_.data(),
          trials_.data()};
}

}  // namespace wellspring::processes::nlo
