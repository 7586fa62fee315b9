#pragma once

#include <vector>

#include "evaluator.hpp"
#include "plan.hpp"
#include "wellspring/core/buffer.hpp"
#include "wellspring/core/detail/partition.hpp"

namespace wellspring::processes {

/// How the amplitude kernel uses a GPU. The defaults were the fastest on Hopper.
struct AmplitudeTuning {
  int pass_slots = 700;
  /// A block takes as many events as fit into this.
  std::size_t shared_bytes = 72 * 1024;
};

/// Amplitudes on a device. One launch computes a mixture of up to 128 of them.
class AmplitudeSet {
 public:
  AmplitudeSet(Device const& device, std::vector<AmplitudeSpec> const& specs, Model const& model,
               AmplitudeTuning tuning = {});

  std::vector<Plan> const& plans() const { return plans_; }

  /// Computes amplitude k at the points that `points` holds under key k.
  void evaluate(Partition const& points, AmplitudeArrays const& arrays);

  /// The first amplitude at points that are on the host, one after another. If it is of leading
  /// colour, each point gives one square for each flow.
  std::vector<double> evaluate(std::vector<physics::FourVector> const& momenta);

 private:
  Device device_;
  Arithmetic arithmetic_;
  Kinds kinds_ = Kinds::basic;
  AmplitudeSpec first_spec_;
  std::vector<Plan> plans_;
  /// By plan.
  std::vector<std::uint32_t> events_a_block_;
  std::vector<BlockShape> block_shapes_;
  Buffer<Leaf> leaves_;
  Buffer<Step> steps_;
  Buffer<Node> nodes_;
  Buffer<Term> terms_;
  Buffer<double> colour_matrices_;
  Buffer<PlanView> views_;
};

}  // namespace wellspring::processes
