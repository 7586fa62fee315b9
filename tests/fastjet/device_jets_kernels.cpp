#include "device_jets.hpp"
#include "wellspring/core/launch.hpp"
#include "wellspring/physics/clustering.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::test {
namespace {

using physics::Cluster;

struct JetPlace {
  std::size_t first, count;
};

struct FindJets {
  physics::ConstEventsView events;
  JetAlgorithm algorithm;
  double size;
  /// One for each particle of the pool.
  Span<Cluster> clusters;
  Span<JetPlace> places;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    std::size_t const first = events.headers[event].first_particle;
    std::size_t count = 0;
    for (auto const& line : events.particles(event)) {
      if (line.status != physics::Status::outgoing || !physics::pdg::is_parton(line.id)) continue;
      clusters[first + count++].momentum = line.momentum;
    }
    Span<Cluster> const partons = clusters.subspan(first, count);
    if (algorithm == JetAlgorithm::durham) {
      physics::cluster_durham(partons, static_cast<int>(size), [](int, double) {});
      places[event] = {first, smaller(count, static_cast<std::size_t>(size))};
    } else {
      auto const jets = physics::cluster_anti_kt(partons, size);
      places[event] = {static_cast<std::size_t>(jets.begin() - clusters.begin()), jets.size()};
    }
  }
};

}  // namespace

std::vector<std::vector<physics::FourVector>> device_jets(physics::EventBatch const& events,
                                                          JetAlgorithm algorithm, double size) {
  Device const& device = events.pool.device();
  Buffer<Cluster> clusters{device, events.pool.size()};
  Buffer<JetPlace> places{device, events.size()};
  launch(device, events.size(),
         FindJets{events.view(), algorithm, size, clusters.span(), places.span()});
  auto const found = clusters.to_host();
  std::vector<std::vector<physics::FourVector>> jets;
  for (auto const [first, count] : places.to_host()) {
    auto& of_event = jets.emplace_back();
    for (std::size_t i = first; i < first + count; ++i) of_event.push_back(found[i].momentum);
  }
  return jets;
}

}  // namespace wellspring::test
