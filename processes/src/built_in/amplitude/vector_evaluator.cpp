// nvcc rejects vector types, so the CPU's instantiation has a file of its own.

// No vector is passed across a call: everything is inlined.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "evaluator.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

using Doubles = double __attribute__((vector_size(cpu_vector_bytes)));
using Floats = float __attribute__((vector_size(cpu_vector_bytes)));

template <Kinds kinds>
WS_INLINE void evaluate(Block const& block, Arithmetic arithmetic, AmplitudeLaunch const& launch) {
  if (arithmetic == Arithmetic::mixed) {
    BlockEvaluator<Floats, kinds>{block, launch}.run();
  } else {
    BlockEvaluator<Doubles, kinds>{block, launch}.run();
  }
}

template <Kinds kinds>
void evaluate_portably(Block const& block, Arithmetic arithmetic, AmplitudeLaunch const& launch) {
  evaluate<kinds>(block, arithmetic, launch);
}

#ifdef __x86_64__
/// Without FMA, so that both versions give the same bits.
template <Kinds kinds>
__attribute__((target("avx2"))) void evaluate_with_avx2(Block const& block, Arithmetic arithmetic,
                                                        AmplitudeLaunch const& launch) {
  evaluate<kinds>(block, arithmetic, launch);
}
#endif

}  // namespace

void launch_vector_evaluator(Device const& device, BlockShape shape, Arithmetic arithmetic,
                             Kinds kinds, AmplitudeLaunch const& launch) {
  bool const basic = kinds == Kinds::basic;
  auto* version = basic ? evaluate_portably<Kinds::basic> : evaluate_portably<Kinds::all>;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    version = basic ? evaluate_with_avx2<Kinds::basic> : evaluate_with_avx2<Kinds::all>;
  }
#endif
  launch_blocks(device, shape, [&](Block block) { version(block, arithmetic, launch); });
}

}  // namespace wellspring::processes
