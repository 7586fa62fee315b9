#include "wellspring/physics/event_columns.hpp"

#include "wellspring/core/algorithms.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::physics {
namespace {

struct FillEventRows {
  ConstEventsView events;
  bool keeps_all;
  std::size_t count;
  std::uint64_t* sizes;
  std::int64_t *numbers, *trials;
  std::int32_t* processes;
  std::uint8_t* failed;
  double* scales;

  /// The row after the last event is empty, so that the running sum ends with the total.
  WS_HOST_DEVICE void operator()(std::size_t event) const {
    std::uint64_t size = 0;
    if (event < count) {
      EventHeader const& header = events.headers[event];
      size = header.particle_count;
      if (!keeps_all) {
        for (Particle const& particle : events.particles(event)) {
          if (particle.status != Status::outgoing) --size;
        }
      }
      numbers[event] = static_cast<std::int64_t>(header.number);
      trials[event] = static_cast<std::int64_t>(header.trials);
      processes[event] = header.process;
      failed[event] = header.failed ? 1 : 0;
      scales[event] = header.scale;
    }
    sizes[event] = size;
  }
};

struct FillParticleRows {
  ConstEventsView events;
  bool keeps_all;
  std::uint64_t const* offsets;
  double *momenta, *masses;
  float* lifetimes;
  std::int32_t *ids, *statuses, *colours, *mothers;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    std::uint64_t row = offsets[event];
    for (Particle const& particle : events.particles(event)) {
      if (!keeps_all && particle.status != Status::outgoing) continue;
      FourVector const p = particle.momentum;
      double* const momentum = momenta + 4 * row;
      momentum[0] = p.e, momentum[1] = p.x, momentum[2] = p.y, momentum[3] = p.z;
      masses[row] = particle.mass;
      lifetimes[row] = particle.lifetime;
      ids[row] = particle.id;
      statuses[row] = static_cast<std::int32_t>(particle.status);
      colours[2 * row] = particle.colour;
      colours[2 * row + 1] = particle.anticolour;
      mothers[2 * row] = keeps_all ? particle.mother1 : 0;
      mothers[2 * row + 1] = keeps_all ? particle.mother2 : 0;
      ++row;
    }
  }
};

}  // namespace

EventColumns::EventColumns(EventBatch const& events, std::size_t count, Particles kept)
    : offsets{events.pool.device(), count + 1},
      numbers{offsets.device(), count},
      trials{offsets.device(), count},
      processes{offsets.device(), count},
      failed{offsets.device(), count},
      scales{offsets.device(), count},
      weights{offsets.device(), count * events.weight_count},
      momenta{offsets.device()},
      masses{offsets.device()},
      lifetimes{offsets.device()},
      ids{offsets.device()},
      statuses{offsets.device()},
      colours{offsets.device()},
      mothers{offsets.device()} {
  WS_EXPECT(count <= events.size());
  Device const& device = offsets.device();
  bool const keeps_all = kept == Particles::all;
  device.copy_on_device(weights.data(), events.weights.data(), weights.size() * sizeof(double));
  launch(device, count + 1,
         FillEventRows{events.view(), keeps_all, count, offsets.data(), numbers.data(),
                       trials.data(), processes.data(), failed.data(), scales.data()});
  std::size_t const rows = exclusive_sum(device, offsets.span());
  momenta.resize(4 * rows);
  masses.resize(rows);
  lifetimes.resize(rows);
  ids.resize(rows);
  statuses.resize(rows);
  colours.resize(2 * rows);
  mothers.resize(2 * rows);
  launch(device, count,
         FillParticleRows{events.view(), keeps_all, offsets.data(), momenta.data(), masses.data(),
                          lifetimes.data(), ids.data(), statuses.data(), colours.data(),
                          mothers.data()});
  device.synchronize();
}

}  // namespace wellspring::physics
