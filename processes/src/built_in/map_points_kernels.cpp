#include "built_in/phase_space/cascade_mapping.hpp"
#include "built_in/phase_space/collider_mapping.hpp"
#include "built_in/phase_space/top_decays.hpp"
#include "common/map_points.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

/// Each group is a component, with one mapping.
template <class GroupMapping>
struct ByGroup {
  GroupMapping mapping;

  WS_INLINE std::uint32_t choose_channel(std::uint32_t component, Rng& /*spare*/) const {
    return component;
  }
  WS_INLINE std::uint32_t group_of(std::uint32_t channel) const { return channel; }
  WS_INLINE double operator()(std::uint32_t /*channel*/, GroupView const& group,
                              Coordinates& coordinates, Rng& spare,
                              physics::FourVector* momenta) const {
    Channel const& channel = group.channel;
    double const weight = mapping(channel, coordinates, spare, momenta);
    if (weight == 0 || !(channel.tops[0].decays() || channel.tops[1].decays())) return weight;
    return weight * decay_tops(channel, coordinates, momenta);
  }
};

/// The leptons radiate, and then collide at their lower energy.
struct AfterRadiation : ByGroup<CascadeMapping> {
  LeptonRadiation radiation;

  WS_INLINE double operator()(std::uint32_t channel, GroupView const& group,
                              Coordinates& coordinates, Rng& spare,
                              physics::FourVector* momenta) const {
    auto const [x, weight] = radiation.draw(coordinates);
    if (weight == 0) return 0;
    ByGroup<CascadeMapping> collision{mapping};
    collision.mapping.scale_energy(std::sqrt(x[0] * x[1]));
    double const phase_space = collision(channel, group, coordinates, spare, momenta);
    if (phase_space == 0) return 0;
    for (int leg = 0; leg < group.legs(); ++leg) {
      momenta[leg] = boost_along_z(momenta[leg], std::sqrt(x[0] / x[1]));
    }
    // MapPoints divides by x1 x2, as for a PDF's x f.
    return phase_space * weight * x[0] * x[1];
  }
};

template <class PhaseSpace>
void map_with(Device const& device, ProcessView const& process, BatchView const& batch) {
  launch(device, batch.points.size,
         MapPoints<ByGroup<PhaseSpace>>{process, {{process.cuts, process.beams.sqrt_s()}}, batch});
}

}  // namespace

void map_points(Device const& device, ProcessView const& process, BatchView const& batch) {
  if (process.radiation.is_on()) {
    AfterRadiation const phase_space{{{process.cuts, process.beams.sqrt_s()}}, process.radiation};
    launch(device, batch.points.size, MapPoints<AfterRadiation>{process, phase_space, batch});
  } else if (process.mapping == Mapping::collider) {
    map_with<ColliderMapping<AxesByLeg>>(device, process, batch);
  } else if (process.mapping == Mapping::ranked) {
    map_with<ColliderMapping<AxesByRank>>(device, process, batch);
  } else {
    map_with<CascadeMapping>(device, process, batch);
  }
}

bases::Component axes_of(ProcessView const& process, GroupView const& group) {
  Channel const& channel = group.channel;
  int const beam_order = beam_order_dimension(process, group);
  int const others = beam_order + decay_dimension(channel) +
                     (process.radiation.is_on() ? LeptonRadiation::dimension : 0);
  if (process.mapping == Mapping::collider) {
    return {.dimension = others + AxesByLeg::dimension(channel)};
  }
  if (process.mapping == Mapping::cascade) {
    return {.dimension =
                others + CascadeMapping{process.cuts, process.beams.sqrt_s()}.dimension(channel)};
  }
  std::vector<int> choices = AxesByRank::choices(channel);
  int const dimension = others + static_cast<int>(choices.size());
  choices.insert(choices.begin(), beam_order, 2);
  choices.resize(dimension);
  return {.dimension = dimension, .choices = choices};
}

}  // namespace wellspring::processes
