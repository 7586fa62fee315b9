#pragma once

#include <vector>

#include "spec.hpp"

namespace wellspring::processes {

/// What the recursion joins: a leg that is not in the electroweak current, or a top that decays.
struct Parton {
  /// As if it were outgoing.
  int id;
  /// The leg that has its colour.
  int leg;
  /// It points into the spec.
  TopDecay const* decay = nullptr;

  unsigned legs() const { return decay != nullptr ? decay->products() : 1U << leg; }
};

/// A leg's PDG number as if it were outgoing.
int outgoing_id(AmplitudeSpec const& spec, int leg);

/// Fermions are last, so that their chiralities are the helicity bits that change most slowly.
std::vector<Parton> partons_of(AmplitudeSpec const& spec);

/// The power of alpha_s in the square.
int strong_power(AmplitudeSpec const& spec);

}  // namespace wellspring::processes
