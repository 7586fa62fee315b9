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

  /// The jets, and what they recoil against as one more.
  WS_INLINE static int systems(GroupView const& group) {
    return group.channel.jets + (group.channel.recoilers > 0 ? 1 : 0);
  }

  static int count_for(ProcessView const& process, GroupView const& group) {
    int const transfers = larger((1 << systems(group)) - 2 - 2 * systems(group), 0);
    return 7 + 2 + group.channel.jets + group.legs() * (group.legs() - 1) / 2 +
           (process.mapping == Mapping::ranked ? 1 + transfers : 0);
  }

  /// The t-channel propagators with several systems on each side. They are small differences of
  /// the pairs' invariants, which a network could not work out from their logarithms.
  WS_INLINE static void add_transfers(LivePoint const& point, physics::FourVector const& recoil,
                                      FeatureWriter& add) {
    int const count = systems(point.group);
    for (unsigned set = 0; set < 1U << count; ++set) {
      int members = 0;
      physics::FourVector transfer = point.hard.momenta[0];
      for (int i = 0; i < count; ++i) {
        if ((set >> i & 1) == 0) continue;
        ++members;
        transfer = transfer - (i < point.group.channel.jets ? point.hard.momenta[2 + i] : recoil);
      }
      if (members >= 2 && members <= count - 2) add(mass2(transfer));
    }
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
    if (process.mapping == Mapping::ranked) {
      add(point.bias());
      add_transfers(point, boson, add);
    }
    add.finish(feature_count);
  }
};

}  // namespace

int feature_count_for(ProcessView const& process, std::vector<GroupView> const& groups) {
  constexpr int least_strong_power = 3;
  int count = 0, power = 0;
  for (auto const& group : groups) {
    count = larger(count, DescribePoints::count_for(process, group));
    power = larger(power, group.strong_power);
  }
  return power >= least_strong_power ? count : 0;
}

void describe_points(Device const& device, ProcessView const& process, BatchView const& batch,
                     int feature_count, bases::FeaturesView const& features) {
  launch(device, batch.points.size, DescribePoints{process, batch, feature_count, features});
}

}  // namespace wellspring::processes
