#include "common/point_features.hpp"

#include "common/flavour_choice.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

struct DescribePoints {
  [[maybe_unused]] static constexpr int max_threads = 128;

  ProcessView process;
  BatchView batch;
  int feature_count;
  bases::FeaturesView features;

  static int count_for(GroupView const& group) {
    return 7 + 2 + group.channel.jets + group.legs() * (group.legs() - 1) / 2;
  }

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    if (!batch.hard.is_live(slot)) return;
    LivePoint const point{process, batch, slot};
    FeatureWriter add{features, slot};
    add(point.state.weight);
    add(point.scales.renormalisation);
    for (int leg = 0; leg < 2; ++leg) {
      add(point.momentum_fraction(leg));
      add(1 - point.momentum_fraction(leg));
    }
    physics::FourVector boson = point.hard.boson();
    for (int i = 0; i < point.hard.heavy_count(); ++i) boson += point.hard.heavy(i);
    bool const has_boson = point.group.channel.recoilers > 0;
    LineShape const& shape = point.group.channel.boson;
    if (has_boson)
      add(square(mass2(boson) - square(shape.mass)) + square(shape.mass * shape.width));
    for (int leg = 0; leg < point.group.legs(); ++leg) {
      physics::FourVector const p = point.hard.momenta[leg];
      if (has_boson && leg < 2 + point.hard.jet_count())
        add(mass2(leg < 2 ? boson - p : boson + p));
      for (int other = 0; other < leg; ++other) add(dot(p, point.hard.momenta[other]));
    }
    add.finish(feature_count);
  }
};

}  // namespace

int feature_count_for(std::vector<GroupView> const& groups) {
  constexpr int least_strong_power = 3;
  int count = 0, power = 0;
  for (auto const& group : groups) {
    count = larger(count, DescribePoints::count_for(group));
    power = larger(power, group.strong_power);
  }
  return power >= least_strong_power ? count : 0;
}

void describe_points(Device const& device, ProcessView const& process, BatchView const& batch,
                     int feature_count, bases::FeaturesView const& features) {
  launch(device, batch.points.size, DescribePoints{process, batch, feature_count, features});
}

}  // namespace wellspring::processes
