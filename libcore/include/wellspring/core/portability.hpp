#pragma once

#include <cassert>

#ifdef __CUDACC__
#define WS_HOST_DEVICE __host__ __device__
#define WS_INLINE __host__ __device__ __forceinline__
#define WS_NOINLINE __host__ __device__ inline __noinline__
#else
/// Marks a function that kernels may call.
#define WS_HOST_DEVICE
/// The same, for a small function that must be inlined to keep its operands in registers. At -O1,
/// GCC cannot pass one to an algorithm.
#define WS_INLINE inline __attribute__((always_inline))
/// The same, for a large and rarely called one that would swell its callers.
#define WS_NOINLINE inline __attribute__((noinline))
#endif

#ifdef __CUDA_ARCH__
#define WS_UNROLL _Pragma("unroll")
#else
/// Unrolls the next loop on the GPU, so that the arrays it indexes stay in registers.
#define WS_UNROLL
#endif

/// A contract between our own functions, checked in debug builds and in CI. Bad input throws
/// instead.
#if defined(WELLSPRING_CONTRACTS) && !defined(__CUDACC__)
#include <cstdio>
#include <cstdlib>

namespace wellspring {
[[noreturn, gnu::cold]] inline void contract_failed(char const* what, char const* file, int line) {
  std::fprintf(stderr, "%s:%d: expected %s\n", file, line, what);
  std::abort();
}
}  // namespace wellspring
#define WS_EXPECT(condition) \
  ((condition) ? void() : ::wellspring::contract_failed(#condition, __FILE__, __LINE__))
#else
#define WS_EXPECT(condition) assert(condition)
#endif
