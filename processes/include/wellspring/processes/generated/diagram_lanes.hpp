#pragma once

#include <algorithm>

#include "wellspring/core/error.hpp"
#include "wellspring/processes/generated/diagram_kernel.hpp"

// How generated diagrams are run on a CPU: one helicity of several points at a time, with a point
// in each lane of a vector. Without FMA, every instruction set gives the same bits. nvcc rejects
// vector types, so this is for the C++ compiler alone.
namespace wellspring::processes::generated {

using Lanes = double __attribute__((vector_size(cpu_lanes * sizeof(double))));

struct LaneMomentum {
  Lanes e, x, y, z;
};

WS_INLINE LaneMomentum operator+(LaneMomentum const& a, LaneMomentum const& b) {
  return {a.e + b.e, a.x + b.x, a.y + b.y, a.z + b.z};
}
WS_INLINE LaneMomentum operator-(LaneMomentum const& a) { return {-a.e, -a.x, -a.y, -a.z}; }

/// Lanes beyond the batch's last point repeat that point, and are not stored.
class LaneConfiguration : public HelicityState {
 public:
  /// `momenta` are by leg, of the points from `first` on.
  LaneConfiguration(DiagramBatch const& batch, std::uint32_t helicity, std::uint32_t first,
                    LaneMomentum const* momenta)
      : HelicityState{batch, helicity},
        momenta_{momenta},
        partials_{batch.partials + std::size_t{helicity} * batch.points + first},
        stride_{batch.threads()},
        count_{std::min<std::uint32_t>(batch.points - first, cpu_lanes)} {}

  WS_INLINE LaneMomentum const& momentum(int leg) const { return momenta_[leg]; }
  WS_INLINE static ComplexOf<Lanes> start(auto term) { return ComplexOf<Lanes>(term); }

  WS_NOINLINE void store(int partial, ComplexOf<Lanes> const& sum) const {
    write(partial, sum, [](Complex& stored, Complex term) { stored = term; });
  }
  WS_NOINLINE void add(int partial, ComplexOf<Lanes> const& sum) const {
    write(partial, sum, [](Complex& stored, Complex term) { stored += term; });
  }

 private:
  WS_INLINE void write(int partial, ComplexOf<Lanes> const& sum, auto const& put) const {
    Complex* const own = partials_ + partial * stride_;
    auto const put_lanes = [&](std::uint32_t count) {
      for (std::uint32_t lane = 0; lane < count; ++lane)
        put(own[lane], {sum.re[lane], sum.im[lane]});
    };
    // A constant count lets the compiler store whole vectors.
    if (count_ == cpu_lanes) {
      put_lanes(cpu_lanes);
    } else {
      put_lanes(count_);
    }
  }

  LaneMomentum const* momenta_;
  Complex* partials_;
  std::size_t stride_;
  std::uint32_t count_;
};

inline void gather_momenta(DiagramBatch const& batch, std::uint32_t first, LaneMomentum* momenta) {
  for (std::uint32_t lane = 0; lane < cpu_lanes; ++lane) {
    std::size_t const slot = batch.slots[std::min(first + lane, batch.points - 1)];
    for (int leg = 0; leg < batch.legs; ++leg) {
      FourVector const& p = batch.momenta[slot * batch.stride + batch.places[leg]];
      momenta[leg].e[lane] = p.e;
      momenta[leg].x[lane] = p.x;
      momenta[leg].y[lane] = p.y;
      momenta[leg].z[lane] = p.z;
    }
  }
}

template <class Diagrams>
void launch_on_cpu(Device const& device, DiagramBatch const& batch) {
#ifdef __AVX2__
  if (__builtin_cpu_supports("avx2") == 0) {
    throw Error("this processor lacks AVX2: build the process with -DGENERATED_AVX2=OFF");
  }
#endif
  std::size_t const helicities = batch.helicity_count;
  std::size_t const tasks =
      divide_up(std::size_t{batch.points}, std::size_t{cpu_lanes}) * helicities;
  if (tasks == 0) return;
  device.for_ranges(tasks, [&](std::size_t begin, std::size_t end) {
    LaneMomentum momenta[max_generated_legs] = {};
    for (std::size_t task = begin; task < end; ++task) {
      auto const first = static_cast<std::uint32_t>(task / helicities * cpu_lanes);
      auto const helicity = static_cast<std::uint32_t>(task % helicities);
      if (task == begin || helicity == 0) gather_momenta(batch, first, momenta);
      Diagrams::add(LaneConfiguration{batch, helicity, first, momenta});
    }
  });
}

}  // namespace wellspring::processes::generated
