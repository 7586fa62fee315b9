// nvcc rejects vector types, so the CPU's instantiation has a file of its own.

// No vector is passed across a call: everything is inlined.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "products.hpp"

namespace wellspring::bases::detail {
namespace {

using Floats = float __attribute__((vector_size(32)));
using StoredFloats = float __attribute__((vector_size(32), aligned(4), may_alias));

/// A copy of the whole struct would go through the stack.
struct Points {
  Floats part[2];

  WS_INLINE static Points load(float const* from) {
    auto const* const parts = reinterpret_cast<StoredFloats const*>(from);
    return {{parts[0], parts[1]}};
  }
  WS_INLINE void store(float* to) const {
    auto* const parts = reinterpret_cast<StoredFloats*>(to);
    parts[0] = part[0];
    parts[1] = part[1];
  }
};

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) void multiply_with_avx2(Product const product) {
  Multiplier<Points>::run(product, 0, 1);
}
#endif

}  // namespace

void multiply_on_cpu(Product const& product) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    multiply_with_avx2(product);
    return;
  }
#endif
  Multiplier<Points>::run(product, 0, 1);
}

}  // namespace wellspring::bases::detail
