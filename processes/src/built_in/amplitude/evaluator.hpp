#pragma once

#include <cstdint>

#include "leaves.hpp"
#include "nodes.hpp"
#include "wellspring/core/detail/lane_group.hpp"
#include "wellspring/core/device.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

/// A plan's tables on the device.
struct PlanView {
  PlanShape shape;
  /// A block computes 2^lane_bits lanes of events.
  int lane_bits;
  Leaf const* leaves;
  Step const* steps;
  Node const* nodes;
  Term const* terms;
  double const* colour_matrix;
};

/// The points that one plan is to compute.
struct AmplitudeJob {
  std::uint32_t plan;
  std::uint32_t first_block;
  /// A range of AmplitudeLaunch::points.
  std::uint32_t first_point;
  std::uint32_t point_count;
};

/// Where the momenta of a batch's points are, and where their results go.
struct AmplitudeArrays {
  /// [point * legs + leg]
  physics::FourVector const* momenta;
  int legs;
  /// [point], or, if `flows` is not 0, each colour flow's share at [point * flows + flow].
  double* squares;
  int flows = 0;
};

struct AmplitudeLaunch {
  static constexpr std::uint32_t max_jobs = 128;

  PlanView const* plans;
  std::uint32_t const* points;
  AmplitudeArrays arrays;
  std::uint32_t job_count = 0;
  /// As part of the kernel's argument, they need no copy of their own.
  AmplitudeJob jobs[max_jobs] = {};
};

/// Runs a plan for a few events a block. The threads share out the nodes of each step, so that
/// all helicities and colour flows are computed in parallel and no current leaves fast memory.
template <class Real, Kinds kinds>
class BlockEvaluator {
 public:
  WS_INLINE BlockEvaluator(Block const& block, AmplitudeLaunch const& launch)
      : BlockEvaluator{block, launch, find_job(block, launch)} {}

  WS_INLINE void run() const {
    stage_momenta();
    block_.sync();
    compute_leaves();
    block_.sync();
    clear_squares();
    for (unsigned turn = 1;; ++turn) {
      run_steps();
      // Gray's code: each choice of polarisations differs from the last in one gluon.
      int const gluon = lowest_bit(turn);
      if (gluon == plan_.shape.turned_gluons) break;
      turn_gluon(plan_.shape.first_turned_slot + 2 * gluon);
      block_.sync();
    }
    write_results();
  }

 private:
  static constexpr int events_a_lane = Workspace<Real>::events_a_lane;

  WS_INLINE BlockEvaluator(Block const& block, AmplitudeLaunch const& launch, AmplitudeJob job)
      : block_{block},
        arrays_{launch.arrays},
        plan_{launch.plans[job.plan]},
        // A vector of events is one lane, and saying so here spares the CPU the index arithmetic.
        lane_bits_{events_a_lane == 1 ? plan_.lane_bits : 0},
        work_{block, plan_.shape, lane_bits_} {
    std::uint32_t const skipped = (block.index() - job.first_block) * capacity();
    points_ = launch.points + job.first_point + skipped;
    point_count_ = smaller<std::uint32_t>(job.point_count - skipped, capacity());
  }

  WS_INLINE static AmplitudeJob find_job(Block const& block, AmplitudeLaunch const& launch) {
    std::uint32_t low = 0;
    for (std::uint32_t high = launch.job_count; high - low > 1;) {
      std::uint32_t const middle = (low + high) / 2;
      (launch.jobs[middle].first_block <= block.index() ? low : high) = middle;
    }
    return launch.jobs[low];
  }

  WS_INLINE int capacity() const { return events_a_lane << lane_bits_; }
  WS_INLINE int lane_of(int item) const { return item & ((1 << lane_bits_) - 1); }
  /// Of an item of work that is shared out by event, and not by lane.
  WS_INLINE int event_of(int item) const { return item & (capacity() - 1); }
  WS_INLINE int row_of(int item) const { return (item >> lane_bits_) / events_a_lane; }

  struct StoreForEvent {
    Workspace<Real> const& work;
    int event;
    WS_INLINE void operator()(int slot, Quad<double> const& value) const {
      work.store_event(slot, event, value);
    }
  };

  /// Many leaves read each momentum, and in the device's memory those of a warp lie far apart.
  WS_INLINE void stage_momenta() const {
    for (int item = block_.rank(); item < plan_.shape.legs * capacity(); item += block_.size()) {
      int const event = event_of(item), leg = row_of(item);
      // Spare lanes repeat the last event.
      std::size_t const point = points_[smaller(event, point_count_ - 1)];
      work_.momenta(event).set(leg, arrays_.momenta[point * arrays_.legs + leg]);
    }
  }

  WS_INLINE void compute_leaves() const {
    PlanShape const& shape = plan_.shape;
    for (int item = block_.rank(); item < shape.leaf_count * capacity(); item += block_.size()) {
      int const event = event_of(item);
      // The costliest leaves are last in the table.
      compute_leaf<kinds>(plan_.leaves[shape.leaf_count - 1 - row_of(item)], shape,
                          work_.momenta(event), StoreForEvent{work_, event});
    }
  }

  WS_INLINE void clear_squares() const {
    for (int item = block_.rank(); item < plan_.shape.amplitude_count << lane_bits_;
         item += block_.size()) {
      work_.square(item >> lane_bits_, lane_of(item)) = Real{};
    }
  }

  WS_INLINE void run_steps() const {
    for (int i = 0; i < plan_.shape.step_count; ++i) {
      Step const step = plan_.steps[i];
      compute_nodes(step);
      block_.sync();
      if (!step.amplitudes) continue;
      int const amplitudes = step.node_count * plan_.shape.states;
      if (plan_.shape.colour_swaps > 0) {
        combine_swapped_flows(amplitudes);
        block_.sync();
      }
      if (plan_.shape.colour_swaps > 0 && plan_.shape.states % 2 == 0) {
        sum_colours<2>(amplitudes);
      } else {
        sum_colours<1>(amplitudes);
      }
      block_.sync();
    }
  }

  WS_INLINE void turn_gluon(int slot) const {
    for (int lane = block_.rank(); lane < 1 << lane_bits_; lane += block_.size()) {
      Quad<Real> const used = work_.load(slot, lane);
      work_.store(slot, lane, work_.load(slot + 1, lane));
      work_.store(slot + 1, lane, used);
    }
  }

  WS_INLINE void compute_nodes(Step const& step) const {
    constexpr bool all = kinds == Kinds::all;
    int const items = step.node_count << lane_bits_;
    for (int item = block_.rank(); item < items; item += block_.size()) {
      int const index = item >> lane_bits_;
      int const lane = lane_of(item);
      Node const node = plan_.nodes[step.first_node + index];
      Term const* const terms = plan_.terms + node.first_term;
      AmplitudePlaces const places{index, static_cast<int>(step.node_count), plan_.shape.states};
      if (node.kind == Node::Kind::amplitude) {
        store_amplitudes(work_, lane, node, terms, places);
      } else if (all && node.kind == Node::Kind::antitop) {
        store_antitop_node(work_, lane, node, terms,
                           step.first_slot + 2 * index - step.narrow_count);
      } else if (all && node.kind == Node::Kind::top_amplitude) {
        store_top_amplitudes(work_, lane, node, terms, places);
      } else if (all && node.kind == Node::Kind::quark_amplitude) {
        work_.amplitude(index, lane) = quark_amplitude_node(work_, lane, node, terms);
      } else if (all && node.kind == Node::Kind::gluon_amplitude) {
        store_gluon_amplitudes(work_, lane, terms[0], places);
      } else if (node.kind == Node::Kind::vector) {
        work_.store(step.first_slot + index, lane, vector_node(work_, lane, node, terms));
      } else {
        work_.store(step.first_slot + index, lane, spinor_node(work_, lane, node, terms));
      }
    }
  }

  /// The Hadamard transform of a ColourSum. A thread takes one flow of every block.
  WS_INLINE void combine_swapped_flows(int amplitudes) const {
    int const flows = plan_.shape.flow_count, block_flows = plan_.shape.block_flows;
    int const items = amplitudes >> plan_.shape.colour_swaps << lane_bits_;
    for (int item = block_.rank(); item < items; item += block_.size()) {
      int const index = item >> lane_bits_;
      int const lane = lane_of(item);
      int const first = index / block_flows * flows + index % block_flows;
      for (int gap = block_flows; gap < flows; gap *= 2) {
        for (int start = first; start < first + flows; start += 2 * gap) {
          for (int at = start; at < start + gap; at += block_flows) {
            Pair<Real> const a = work_.amplitude(at, lane), b = work_.amplitude(at + gap, lane);
            work_.amplitude(at, lane) = {a.first + b.first, a.second + b.second};
            work_.amplitude(at + gap, lane) = {a.first - b.first, a.second - b.second};
          }
        }
      }
    }
  }

  /// A thread takes a flow for several helicities, which then share the reading of the matrix.
  template <int helicities>
  WS_INLINE void sum_colours(int amplitudes) const {
    int const flows = plan_.shape.flow_count, block_flows = plan_.shape.block_flows;
    int const stride = amplitudes / helicities;
    for (int item = block_.rank(); item < stride << lane_bits_; item += block_.size()) {
      int const index = item >> lane_bits_;
      int const lane = lane_of(item);
      int const flow = index % flows;
      int const in_block = block_flows == flows ? flow : flow % block_flows;
      Pair<Real> sums[helicities] = {};
      for (int other = block_flows - 1; other >= in_block; --other) {
        auto const factor = static_cast<Scalar<Real>>(plan_.colour_matrix[other * flows + flow]);
        WS_UNROLL
        for (int i = 0; i < helicities; ++i) {
          Pair<Real> const amplitude = work_.amplitude(i * stride + index - in_block + other, lane);
          sums[i] = {sums[i].first + factor * amplitude.first,
                     sums[i].second + factor * amplitude.second};
        }
      }
      WS_UNROLL
      for (int i = 0; i < helicities; ++i) {
        Pair<Real> const own = work_.amplitude(i * stride + index, lane);
        work_.square(i * stride + index, lane) +=
            own.first * sums[i].first + own.second * sums[i].second;
      }
    }
  }

  WS_INLINE void write_results() const {
    int const outputs = arrays_.flows > 0 ? plan_.shape.flow_count : 1;
    std::size_t const stride = larger(arrays_.flows, 1);
    for (int item = block_.rank(); item < outputs * point_count_; item += block_.size()) {
      int const event = item % point_count_;
      int const output = item / point_count_;
      double sum = 0;
      for (int index = output; index < plan_.shape.amplitude_count; index += outputs) {
        sum += work_.square_of_event(index, event);
      }
      arrays_.squares[points_[event] * stride + output] = sum * plan_.shape.factor;
    }
  }

  Block const& block_;
  AmplitudeArrays const& arrays_;
  PlanView plan_;
  int lane_bits_;
  Workspace<Real> work_;
  std::uint32_t const* points_ = nullptr;
  int point_count_ = 0;
};

/// The CPU computes as many events side by side as fill this.
inline constexpr int cpu_vector_bytes = 32;

/// The most threads of a block on a GPU.
inline constexpr int most_evaluator_threads = 768;

void launch_scalar_evaluator(Device const& device, BlockShape shape, Arithmetic arithmetic,
                             Kinds kinds, AmplitudeLaunch const& launch);
void launch_vector_evaluator(Device const& device, BlockShape shape, Arithmetic arithmetic,
                             Kinds kinds, AmplitudeLaunch const& launch);

}  // namespace wellspring::processes
