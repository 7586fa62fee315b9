#pragma once

// What a kernel declares about its launches on a GPU: see launch.hpp.
namespace wellspring::gpu {

template <class Kernel>
inline constexpr int max_threads = 256;
template <class Kernel>
  requires(Kernel::max_threads > 0)
inline constexpr int max_threads<Kernel> = Kernel::max_threads;

template <class Kernel>
inline constexpr int min_blocks = 1;
template <class Kernel>
  requires(Kernel::min_blocks > 0)
inline constexpr int min_blocks<Kernel> = Kernel::min_blocks;

/// The threads of a block when each takes one index.
template <class Kernel>
inline constexpr int index_threads = max_threads<Kernel> < 256 ? max_threads<Kernel> : 256;

}  // namespace wellspring::gpu
