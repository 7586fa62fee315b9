#pragma once

#include <cstddef>
#include <vector>

#include "wellspring/physics/event.hpp"

namespace wellspring::physics {

/// The vertices that an event's mothers imply, counted from 0 in the order of their first
/// daughters.
///
/// As in the Les Houches accord, the mothers are the particles from `mother1` to `mother2`. The
/// collision is vertex 0, and the mothers 0, 1 and 2 all stand for it.
class Vertices {
 public:
  static constexpr int none = -1;

  /// False unless two incoming particles come first, mothers are earlier resonances, and each
  /// resonance ends in one vertex.
  bool find(Span<Particle const> event);

  std::size_t size() const { return mothers_.size(); }
  /// These two take a particle's index, from 0.
  int production(std::size_t particle) const { return production_[particle]; }
  int end(std::size_t particle) const { return end_[particle]; }

  /// The indices of the first and the last particle that enter a vertex.
  struct Mothers {
    int first, last;
    bool operator==(Mothers const&) const = default;
  };
  Mothers mothers(int vertex) const { return mothers_[vertex]; }

 private:
  std::vector<int> production_, end_;
  std::vector<Mothers> mothers_;
};

}  // namespace wellspring::physics
