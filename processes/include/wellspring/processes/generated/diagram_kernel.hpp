#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/launch.hpp"
#include "wellspring/processes/generated/waves.hpp"
#include "wellspring/processes/hard_point.hpp"

// How generated diagrams are run: a thread for each helicity of each point.
namespace wellspring::processes::generated {

inline constexpr int bits_a_state = 2;

/// Points of one matrix element, in a device's memory.
struct DiagramBatch {
  /// [slot * stride + places[leg]]
  FourVector const* momenta;
  int stride;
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

/// One point with one helicity.
class Configuration {
 public:
  WS_INLINE Configuration(DiagramBatch const& batch, std::uint32_t thread)
      : batch_{batch},
        momenta_{batch.momenta + std::size_t{batch.slots[thread % batch.points]} * batch.stride},
        states_{batch.helicities[thread / batch.points]},
        partials_{batch.partials + thread} {}

  WS_INLINE FourVector momentum(int leg) const { return momenta_[batch_.places[leg]]; }
  WS_INLINE int state(int leg) const {
    return static_cast<int>(states_ >> bits_a_state * leg) & ((1 << bits_a_state) - 1);
  }
  WS_INLINE Complex constant(int place) const { return batch_.constants[place]; }
  WS_INLINE double real(int place) const { return batch_.constants[place].re; }
  WS_INLINE double spacelike_width(int place) const {
    return batch_.has_spacelike_widths ? real(place) : 0;
  }
  WS_INLINE Complex& partial(int index) const { return partials_[index * batch_.threads()]; }
  WS_INLINE void add(int index, Complex term) const { partial(index) += term; }

 private:
  DiagramBatch const& batch_;
  FourVector const* momenta_;
  std::uint32_t states_;
  Complex* partials_;
};

template <class Diagrams>
struct DiagramKernel {
  [[maybe_unused]] static constexpr int max_threads = 128;

  DiagramBatch batch;

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    Diagrams::add({batch, static_cast<std::uint32_t>(thread)});
  }
};

template <class Diagrams>
void launch_diagrams(Device const& device, DiagramBatch const& batch) {
  launch(device, batch.threads(), DiagramKernel<Diagrams>{batch});
}

}  // namespace wellspring::processes::generated
