#include "partons.hpp"

#include <algorithm>

#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {

namespace pdg = physics::pdg;

int outgoing_id(AmplitudeSpec const& spec, int leg) {
  return leg < 2 ? pdg::antiparticle(spec.ids[leg]) : spec.ids[leg];
}

std::vector<Parton> partons_of(AmplitudeSpec const& spec) {
  unsigned taken = 0;
  for (int const leg : spec.current_legs) taken |= 1U << leg;
  for (TopDecay const& decay : spec.decays) taken |= decay.products();
  std::vector<Parton> partons;
  for (int leg = 0; leg < std::ssize(spec.ids); ++leg) {
    if ((taken >> leg & 1) == 0) partons.push_back({outgoing_id(spec, leg), leg});
  }
  for (TopDecay const& decay : spec.decays) partons.push_back({decay.id, decay.bottom, &decay});
  std::ranges::stable_partition(partons,
                                [](Parton const& parton) { return parton.id == pdg::gluon; });
  return partons;
}

int strong_power(AmplitudeSpec const& spec) {
  return static_cast<int>(partons_of(spec).size()) - 2;
}

}  // namespace wellspring::processes
