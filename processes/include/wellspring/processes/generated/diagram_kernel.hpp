#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/launch.hpp"
#include "wellspring/processes/generated/waves.hpp"
#include "wellspring/processes/hard_point.hpp"

// How generated diagrams are run on a GPU: a thread for each helicity of each point.
namespace wellspring::processes::generated {

inline constexpr int bits_a_state = 2;
/// The points that a CPU takes at once: see diagram_lanes.hpp.
inline constexpr int cpu_lanes = 4;

/// Points of one matrix element, in a device's memory.
struct DiagramBatch {
  /// [slot * stride + places[leg]]
  FourVector const* momenta;
  int stride;
  int legs;
  std::uint8_t places[max_generated_legs];
  std::uint32_t const* slots;
  std::uint32_t points;
  /// Each holds the states of all legs, with leg 0 in the lowest bits.
  std::uint32_t const* helicities;
  std::uint32_t helicity_count;
  Complex const* constants;
  bool has_spacelike_widths;
  /// [partial * threads() + helicity * points + point]
  Complex* partials;

  WS_INLINE std::size_t threads() const { return std::size_t{points} * helicity_count; }
};

/// What all points of one helicity share.
class HelicityState {
 public:
  WS_INLINE HelicityState(DiagramBatch const& batch, std::uint32_t helicity)
      : batch_{batch}, states_{batch.helicities[helicity]} {}

  WS_INLINE int state(int leg) const {
    return static_cast<int>(states_ >> bits_a_state * leg) & ((1 << bits_a_state) - 1);
  }
  WS_INLINE Complex constant(int place) const { return batch_.constants[place]; }
  WS_INLINE double real(int place) const { return batch_.constants[place].re; }
  WS_INLINE double spacelike_width(int place) const {
    return batch_.has_spacelike_widths ? real(place) : 0;
  }

 protected:
  DiagramBatch const& batch_;

 private:
  std::uint32_t states_;
};

/// One point with one helicity.
class Configuration : public HelicityState {
 public:
  WS_INLINE Configuration(DiagramBatch const& batch, std::uint32_t thread)
      : HelicityState{batch, thread / batch.points},
        momenta_{batch.momenta + std::size_t{batch.slots[thread % batch.points]} * batch.stride},
        partials_{batch.partials + thread} {}

  WS_INLINE FourVector momentum(int leg) const { return momenta_[batch_.places[leg]]; }
  /// The first term of a partial amplitude.
  WS_INLINE static Complex start(auto term) { return Complex(term); }
  WS_INLINE void store(int partial, Complex sum) const {
    partials_[partial * batch_.threads()] = sum;
  }
  WS_INLINE void add(int partial, Complex sum) const {
    partials_[partial * batch_.threads()] += sum;
  }

 private:
  FourVector const* momenta_;
  Complex* partials_;
};

template <class Diagrams>
struct DiagramKernel {
  [[maybe_unused]] static constexpr int max_threads = 128;

  DiagramBatch batch;

  /// A CPU runs other code, so this is compiled for the GPU alone.
  WS_HOST_DEVICE void operator()([[maybe_unused]] std::size_t thread) const {
#ifdef __CUDA_ARCH__
    Diagrams::add(Configuration{batch, static_cast<std::uint32_t>(thread)});
#endif
  }
};

template <class Diagrams>
void launch_on_gpu(Device const& device, DiagramBatch const& batch) {
  launch(device, batch.threads(), DiagramKernel<Diagrams>{batch});
}

}  // namespace wellspring::processes::generated
