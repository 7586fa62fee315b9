#pragma once

#include <vector>

#include "wellspring/physics/event.hpp"

namespace wellspring::test {

enum class JetAlgorithm { anti_kt, durham };

/// The jets of each event's outgoing partons, found on the batch's device: the inclusive anti-kT
/// jets whose radius is `size`, or `size` exclusive Durham jets.
std::vector<std::vector<physics::FourVector>> device_jets(physics::EventBatch const& events,
                                                          JetAlgorithm algorithm, double size);

}  // namespace wellspring::test
