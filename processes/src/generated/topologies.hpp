#pragma once

#include <array>
#include <map>
#include <vector>

#include "groups.hpp"

namespace wellspring::processes::generated {

/// Diagrams that differ only in the particles of their propagators: those at each set of legs.
using Topology = std::map<LegSet, std::vector<Pole>>;

/// Where each leg goes when identical particles change places.
struct Exchange {
  std::array<int, max_generated_legs> places;

  LegSet operator()(LegSet set) const;
};

/// Topologies that exchanges turn into one another.
struct Family {
  Topology topology;
  /// One for each member, starting with the identity.
  std::vector<Exchange> exchanges;
};

/// A diagram with a contact vertex joins the topologies that have all its propagators. If there
/// are more than `most` families, those with propagators that the others lack are kept first.
std::vector<Family> families_of(Group const& group, std::size_t most);

}  // namespace wellspring::processes::generated
