#include "vertices.hpp"

#include <algorithm>

namespace wellspring::physics {

bool Vertices::find(Span<Particle const> event) {
  int const size = static_cast<int>(event.size());
  if (size <= 2 || event[0].status != Status::incoming || event[1].status != Status::incoming) {
    return false;
  }
  production_.assign(size, none);
  end_.assign(size, none);
  end_[0] = end_[1] = 0;
  mothers_.assign(1, {0, 1});
  for (int i = 2; i < size; ++i) {
    Particle const& particle = event[i];
    auto const [low, high] = std::minmax(particle.mother1, particle.mother2);
    if (low < 0 || high > i) return false;
    Mothers const own =
        particle.mother1 <= 2 ? mothers_.front() : Mothers{particle.mother1 - 1, high - 1};
    if (end_[own.first] == none) {
      for (int mother = own.first; mother <= own.last; ++mother) {
        if (event[mother].status != Status::resonance || end_[mother] != none) return false;
        end_[mother] = static_cast<int>(mothers_.size());
      }
      mothers_.push_back(own);
    }
    production_[i] = end_[own.first];
    if (mothers_[production_[i]] != own) return false;
  }
  for (int i = 2; i < size; ++i) {
    if (event[i].status != (end_[i] == none ? Status::outgoing : Status::resonance)) return false;
  }
  return true;
}

}  // namespace wellspring::physics
