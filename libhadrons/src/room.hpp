#pragma once

#include <cstddef>

#include "wellspring/core/buffer.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/beams.hpp"

namespace wellspring::hadrons {

/// Gives a buffer at least `size` elements, and may lose its contents. A margin spares most later
/// batches another allocation.
template <class T>
Span<T> room_in(Buffer<T>& buffer, std::size_t size) {
  if (size > buffer.size()) buffer.resize(size + size / 16);
  return buffer.span().subspan(0, size);
}

/// The bytes that a stage needs for an event, from those at LEP and at 13 TeV. With hadron beams
/// they grow as the multiplicity does.
inline std::size_t bytes_for(physics::Beams const& beams, double at_lep, double at_lhc) {
  double const growth = larger(std::pow(beams.sqrt_s() / 13000, 0.4), 0.5);
  return static_cast<std::size_t>(beams.has_hadron() ? growth * at_lhc : at_lep);
}

}  // namespace wellspring::hadrons
