#include "amplitude_set.hpp"

#include <fmt/core.h>

#include "wellspring/core/detail/device_limits.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::processes {
namespace {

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

}  // namespace

AmplitudeSet::AmplitudeSet(Device const& device, std::vector<AmplitudeSpec> const& specs,
                           Model const& model, AmplitudeTuning tuning)
    : device_{device},
      arithmetic_{model.arithmetic},
      threads_{tuning.threads},
      first_spec_{specs.at(0)},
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
  for (auto const& spec : specs) {
    PlanShape const shape =
        plans_.emplace_back(plan_amplitude(spec, model, tuning.pass_slots)).shape;
    kinds_ = larger(kinds_, kinds_needed(plans_.back()));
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
    shared_bytes_ = larger(shared_bytes_, bytes * events_a_block_.back());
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
  for (std::uint32_t plan = 0; plan < plans_.size();) {
    AmplitudeLaunch launch{views_.data(), points.slots().data(), arrays};
    std::uint32_t blocks = 0;
    for (; plan < plans_.size() && launch.job_count < AmplitudeLaunch::max_jobs; ++plan) {
      std::uint32_t const count = points.slots(plan).size();
      if (count == 0) continue;
      launch.jobs[launch.job_count++] = {plan, blocks, points.offsets()[plan], count};
      blocks += divide_up(count, events_a_block_[plan]);
    }
    if (blocks > 0)
      evaluator(device_, {blocks, threads_, shared_bytes_}, arithmetic_, kinds_, launch);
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
