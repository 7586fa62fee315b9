#pragma once

#include <cstddef>

#include "wellspring/core/buffer.hpp"

namespace wellspring::hadrons {

/// Gives a buffer at least `size` elements, and may lose its contents. A margin spares most later
/// batches another allocation.
template <class T>
Span<T> room_in(Buffer<T>& buffer, std::size_t size) {
  if (size > buffer.size()) buffer.resize(size + size / 16);
  return buffer.span().subspan(0, size);
}

}  // namespace wellspring::hadrons
