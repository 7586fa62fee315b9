// nvcc rejects vector types, so the CPU's instantiation has a file of its own.

// No vector is passed across a call: everything is inlined.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "products.hpp"

namespace wellspring::bases::detail {
namespace {

using Floats = float __attribute__((vector_size(32), aligned(4)));

struct __attribute__((may_alias)) Points {
  Floats part[2];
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
