#pragma once

#include <cstdint>

#include "wellspring/physics/event.hpp"
#include "wellspring/shower/statistics.hpp"

namespace wellspring::shower {

/// The outcome of inspecting, loading or storing an event.
struct Verdict {
  bool ok = true;
  Failure failure = Failure::earlier_stage;
};

WS_INLINE Verdict failed(Failure cause) { return {false, cause}; }

/// What a kernel before the shower's finds out about a hard event. There all threads do it at once.
struct alignas(16) Inspection {
  Verdict verdict;
  /// Whether it has rounding errors, or masses that are not the shower's.
  bool needs_mending = false;
  bool loses_a_mass = false;
  bool has_top = false;
  std::int32_t largest_tag = 0;
};

/// Of an incoming line.
WS_INLINE int beam_of(physics::Particle const& line) { return line.momentum.z > 0 ? 0 : 1; }

}  // namespace wellspring::shower
