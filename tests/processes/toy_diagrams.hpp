#pragma once

#include "wellspring/processes/generated/diagram_kernel.hpp"

namespace wellspring::test {

/// The amplitude of toy_process.hpp.
struct ToyDiagrams {
  WS_INLINE static void add(auto const& at) { at.store(0, at.start(at.constant(3 + at.state(0)))); }
};

void launch_toy_on_gpu(Device const& device, processes::generated::DiagramBatch const& batch);

}  // namespace wellspring::test
