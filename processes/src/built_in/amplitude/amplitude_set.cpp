#include "amplitude_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "wellspring/core/detail/device_limits.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::processes {
namespace {

/// So many blocks or more on a multiprocessor have the fewest threads.
constexpr int most_resident = 3;

/// Puts one table of every plan into a buffer, and points the views at their parts.
template <class T>
void upload(std::vector<Plan> const& plans, std::vector<T> Plan::* table, Buffer<T>& buffer,
            std::vector<PlanView>& views, T const* PlanView::* pointer) {
  std::vector<T> joined;
  for (auto const& plan : plans) {
    joined.insert(joined.end(), (plan.*table).begin(), (plan.*table).end());
  }
  buffer.assign(joined);
  T const* next = buffer.data();
  for (std::size_t i = 0; i < plans.size(); ++i) {
    views[i].*pointer = next;
    next += (plans[i].*table).size();
  }
}

/// On the host's threads, where there is enough to do.
std::vector<Plan> plan_all(Device const& device, std::vector<AmplitudeSpec> const& specs,
                           Model const& model, int pass_slots) {
  std::vector<Plan> plans(specs.size());
  auto const plan = [&](std::size_t begin, std::size_t end) {
    for (; begin < end; ++begin) plans[begin] = plan_amplitude(specs[begin], model, pass_slots);
  };
  if (specs.size() > 1 && partons_of(specs.back()).size() > 5) {
    (device.is_gpu() ? Device::cpu() : device).for_ranges(specs.size(), plan);
  } else {
    plan(0, specs.size());
  }
  return plans;
}

}  // namespace

AmplitudeSet::AmplitudeSet(Device const& device, std::vector<AmplitudeSpec> const& specs,
                           Model const& model, AmplitudeTuning tuning)
    : device_{device},
      arithmetic_{model.arithmetic},
      first_spec_{specs.at(0)},
      plans_{plan_all(device, specs, model, tuning.pass_slots)},
      leaves_{device},
      steps_{device},
      nodes_{device},
      terms_{device},
      colour_matrices_{device},
      views_{device} {
  constexpr int most_lane_bits = 7;
  std::size_t const budget = smaller(tuning.shared_bytes, shared_bytes_limit(device));
  std::size_t const real = arithmetic_ == Arithmetic::mixed ? sizeof(float) : sizeof(double);
  std::vector<PlanView> views;
  for (Plan const& plan : plans_) {
    PlanShape const shape = plan.shape;
    kinds_ = larger(kinds_, kinds_needed(plan));
    std::size_t const bytes = bytes_an_event(shape, real);
    if (bytes > shared_bytes_limit(device)) {
      throw InputError(fmt::format(
          "an amplitude of this process needs {} kB of a GPU's shared memory, and this GPU has {} "
          R"(kB. model.arithmetic = "mixed" needs half of that, and the CPU has no such limit)",
          bytes / 1024, shared_bytes_limit(device) / 1024));
    }
    int lane_bits = 0;
    while (lane_bits < most_lane_bits && bytes << (lane_bits + 1) <= budget) {
      ++lane_bits;
    }
    events_a_block_.push_back(device.is_gpu() ? 1 << lane_bits : cpu_vector_bytes / real);
    // Blocks that need so much memory that few share a multiprocessor get more threads.
    std::size_t const block_bytes = bytes * events_a_block_.back();
    std::size_t const resident = shared_bytes_limit(device) / (block_bytes + 1024);
    int const threads =
        most_evaluator_threads / std::clamp<std::size_t>(resident, 1, most_resident);
    block_shapes_.push_back({.threads = threads, .shared_bytes = block_bytes});
    views.push_back({.shape = shape, .lane_bits = lane_bits});
  }
  upload(plans_, &Plan::leaves, leaves_, views, &PlanView::leaves);
  upload(plans_, &Plan::steps, steps_, views, &PlanView::steps);
  upload(plans_, &Plan::nodes, nodes_, views, &PlanView::nodes);
  upload(plans_, &Plan::terms, terms_, views, &PlanView::terms);
  upload(plans_, &Plan::colour_matrix, colour_matrices_, views, &PlanView::colour_matrix);
  views_.assign(views);
}

void AmplitudeSet::evaluate(Partition const& points, AmplitudeArrays const& arrays) {
  auto* const evaluator = device_.is_gpu() ? launch_scalar_evaluator : launch_vector_evaluator;
  for (int resident = 1; resident <= most_resident; ++resident) {
    for (std::uint32_t plan = 0; plan < plans_.size();) {
      AmplitudeLaunch launch{views_.data(), points.slots().data(), arrays};
      BlockShape shape{.threads = most_evaluator_threads / resident};
      for (; plan < plans_.size() && launch.job_count < AmplitudeLaunch::max_jobs; ++plan) {
        std::uint32_t const count = points.slots(plan).size();
        if (count == 0 || block_shapes_[plan].threads != shape.threads) continue;
        launch.jobs[launch.job_count++] = {plan, static_cast<std::uint32_t>(shape.blocks),
                                           points.offsets()[plan], count};
        shape.blocks += divide_up(count, events_a_block_[plan]);
        shape.shared_bytes = larger(shape.shared_bytes, block_shapes_[plan].shared_bytes);
      }
      if (shape.blocks > 0) evaluator(device_, shape, arithmetic_, kinds_, launch);
    }
  }
}

std::vector<double> AmplitudeSet::evaluate(std::vector<physics::FourVector> const& momenta) {
  int const legs = static_cast<int>(first_spec_.ids.size());
  int const flows = first_spec_.leading_colour ? plans_.front().shape.flow_count : 0;
  Buffer<physics::FourVector> const on_device{device_, momenta};
  Buffer<std::uint32_t> keys{device_, momenta.size() / legs};
  keys.zero();
  Partition all{device_};
  all.group(keys.span(), plans_.size());
  Buffer<double> squares{device_, keys.size() * larger(flows, 1)};
  evaluate(all, {on_device.data(), legs, squares.data(), flows});
  return squares.to_host();
}

}  // namespace wellspring::processes
