#include "weight_survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/detail/weights.hpp"

namespace wellspring::physics {
namespace {

/// Programs that write the header before they know the cross section leave 0, 1 +- 1, -1 +- -1, or
/// a number with an absurd error, as JHUGen's 1 +- 1e14.
bool is_placeholder(ProcessInfo const& process) {
  constexpr double absurd = 1e3;
  double const value = std::abs(process.cross_section), error = std::abs(process.error);
  return value == 0 || (value == 1 && error >= 1) || error >= absurd * value ||
         (process.cross_section == -1 && error == 0);
}

}  // namespace

void WeightSurvey::add(int process, double weight, std::uint64_t trials, std::size_t particles) {
  Sums& sums = processes_[process - 1];
  sums.weights += weight;
  sums.magnitudes += std::abs(weight);
  sums.squares += square(weight);
  sums.trials += static_cast<double>(trials);
  sums.most_particles = std::max(sums.most_particles, particles);
  has_unit_weights_ = has_unit_weights_ && (std::abs(weight) == 1 || weight == 0);
  ++events_;
}

WeightSurvey::Sums WeightSurvey::total(std::vector<double> const& factors) const {
  Sums all;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    all.weights += factors[i] * processes_[i].weights;
    all.magnitudes += factors[i] * processes_[i].magnitudes;
    all.squares += square(factors[i]) * processes_[i].squares;
    all.trials += processes_[i].trials;
  }
  return all;
}

/// In strategy 2 the header gives each process its share; in 3 the events are mixed already.
std::vector<double> WeightSurvey::factors_to_header(SampleInfo const& sample, int kind) const {
  std::vector<double> factors(processes_.size(), 1);
  double stated = 0;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    stated += sample.processes[i].cross_section;
    if (kind == 2 && processes_[i].magnitudes > 0) {
      factors[i] = sample.processes[i].cross_section / processes_[i].weights;
    }
  }
  Sums const all = total(factors);
  for (double& factor : factors) factor *= stated * all.trials / all.weights;
  return factors;
}

Normalisation WeightSurvey::normalise(SampleInfo& sample, WeightConvention const& convention,
                                      std::string const& path) const {
  auto const refuse = [&](std::string const& reason) {
    throw InputError(fmt::format("cannot read events from '{}': {}", path, reason));
  };
  auto const [strategy, counts_trials, is_sealed] = convention;
  int const kind = std::abs(strategy);
  if (kind < 1 || kind > 4) {
    refuse(fmt::format("its weight strategy is {}; it must be 1 to 4, or -1 to -4", strategy));
  }
  Normalisation outcome{.factors = std::vector<double>(processes_.size(), 1)};
  Sums const raw = total(outcome.factors);
  if (events_ == 0) refuse("it has no events");
  if (raw.trials == 0) refuse("none of its events has a weight and trials that can be read");
  if (raw.trials > 0x1p63) refuse("its events have over 2^63 trials");

  double stated = 0, stated_error = 0;
  for (auto const& process : sample.processes) {
    stated += process.cross_section;
    stated_error = std::hypot(stated_error, process.error);
  }
  bool const states_nothing = std::ranges::all_of(sample.processes, is_placeholder);
  bool const weights_have_no_unit =
      (kind == 2 || kind == 3) && (has_unit_weights_ || !counts_trials);
  // Against the accord, some programs make the sum of the weights the cross section.
  bool const sum_is_header = !is_sealed && !counts_trials && kind == 4 && events_ > 1 &&
                             std::abs(raw.weights - stated) < 1e-2 * std::abs(stated) &&
                             !states_nothing && raw.weights * raw.weights > 4 * raw.squares;
  bool const header_decides = (weights_have_no_unit && !states_nothing) || sum_is_header;
  if (header_decides) outcome.factors = factors_to_header(sample, kind);
  if (kind == 1 && !counts_trials) {
    // The accord gives each process its own mean weight, but some programs mean the mean of all.
    std::vector<double> apart(processes_.size(), 1);
    for (std::size_t i = 0; i < apart.size(); ++i) {
      if (processes_[i].trials > 0) apart[i] = raw.trials / processes_[i].trials;
    }
    double const wanted = stated * raw.trials;
    if (states_nothing ||
        std::abs(total(apart).weights - wanted) <= std::abs(raw.weights - wanted)) {
      outcome.factors = apart;
    }
  }
  if (!std::ranges::all_of(outcome.factors, [](double f) { return f >= 0 && f < infinity; })) {
    refuse(fmt::format("its weights, whose sum is {}, cannot be scaled to the header's {} pb",
                       raw.weights, stated));
  }

  Sums const all = total(outcome.factors);
  if (!std::isfinite(all.squares + stated + stated_error)) refuse("its weights are too large");
  double const events = static_cast<double>(events_);
  double const mean = all.weights / all.trials;
  double const spread = std::sqrt(std::max(all.squares / all.trials - square(mean), 0.0) /
                                  std::max(all.trials - 1, 1.0));
  // Rare negative weights may be missing from a short file, and then from its spread too.
  double const unseen = std::clamp(8 / events, 1e-3, 0.1) * all.magnitudes / all.trials;
  double const gap = std::abs(mean - stated);
  double const allowed = 4 * std::hypot(spread, stated_error);
  bool const lacks_rare_weights = !sample.foreign && std::abs(mean) < std::abs(stated) &&
                                  !have_one_size(events, all.magnitudes, all.squares);
  bool const agree =
      is_sealed || (!states_nothing && (gap <= allowed + unseen || lacks_rare_weights));
  if (weights_have_no_unit && states_nothing) {
    outcome.warning = fmt::format(
        "the file gives no cross section: its header has a placeholder, and weights of strategy "
        "{} have no unit. Their mean, {:.6g}, is taken as pb",
        strategy, mean);
  } else if (sum_is_header) {
    outcome.warning = fmt::format(
        "the header's {:.6g} pb is the sum of the file's weights, and not their mean, as strategy "
        "{} has it; they are scaled to the header",
        stated, strategy);
  } else if (!agree && states_nothing) {
    outcome.warning = fmt::format(
        "the file's header has a placeholder for the cross section; its weights give {:.6g} pb",
        mean);
  } else if (!agree) {
    outcome.contradicts_header = true;
    outcome.warning = fmt::format(
        "the file's header says {:.6g} pb, but its weights give {:.6g} pb; the weights decide",
        stated, mean);
  }

  // Our own header has the integration's result, which is more precise than the events' own.
  bool const keeps_header = header_decides || is_sealed || (agree && !sample.foreign);
  sample.events = events_;
  sample.cross_section = keeps_header ? stated : mean;
  sample.error = keeps_header ? stated_error : spread;
  if (agree && !keeps_header)
    sample.error = std::max({spread, stated_error, gap > allowed ? gap : 0});
  sample.acceptance = events / all.trials;
  bool const keeps_unit = keeps_header && !sample.foreign && sample.unit_weight > 0;
  if (!keeps_unit) sample.unit_weight = all.magnitudes / events;
  for (std::size_t i = 0; i < processes_.size(); ++i) {
    ProcessInfo& process = sample.processes[i];
    process.particles = processes_[i].most_particles;
    if (keeps_header) continue;
    double const factor = outcome.factors[i];
    process.cross_section = factor * processes_[i].weights / all.trials;
    double const share = all.squares > 0 ? square(factor) * processes_[i].squares / all.squares : 0;
    process.error = sample.error * std::sqrt(share);
  }
  return outcome;
}

}  // namespace wellspring::physics
