#include "chain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "bookkeeping.hpp"
#include "sample_record.hpp"

namespace wellspring::run {
namespace {

using Effect = physics::EventStage::Effect;

/// A source without end is measured with at least so many events, and at most.
constexpr std::uint64_t fewest_measured = 1 << 12, most_measured = 1 << 24;
/// At this rate an event runs out of attempts with a probability of 1e-18.
constexpr double least_survival = 0.005;

/// How many candidates in all would give the precision, by those so far.
std::uint64_t candidates_needed(Survival const& found, double precision) {
  auto const candidates = static_cast<double>(found.candidates());
  if (static_cast<double>(found.survivors()) < least_survival * candidates) {
    throw InputError(fmt::format(
        "only {} of {} events survive the stages that veto; the minimum is {}%. Loosen the cuts "
        "that act after the shower, or make such events more frequent with [bias]",
        found.survivors(), found.candidates(), 100 * least_survival));
  }
  bases::Estimate const ratio = found.ratio();
  double const excess = ratio.error / (precision * std::abs(ratio.value));
  if (excess <= 1) return found.candidates();
  double const growth = std::isfinite(excess) ? std::min(1.1 * square(excess), 16.0) : 16;
  return std::min(most_measured, static_cast<std::uint64_t>(growth * candidates));
}

}  // namespace

void describe_stage(physics::EventStage const& stage, physics::SampleInfo& sample) {
  auto const& names = sample.variation_names;
  std::size_t const known = names.size();
  bool const was_showered = sample.is_showered();
  stage.describe(sample);
  for (std::size_t i = known; i < names.size(); ++i) {
    if (std::ranges::count(names, names[i]) > 1) {
      throw InputError("the events would have two weights named '" + names[i] + "'");
    }
  }
  // The shower's seed is its record.
  if (stage.effect() != Effect::observes && sample.is_showered() == was_showered) {
    record_stage(stage.name(), sample);
  }
}

Chain::Chain(Device const& device, Stages stages, std::vector<std::string> warnings)
    : device_{device}, stages_{std::move(stages)}, warnings_{std::move(warnings)} {
  std::set<std::string> names;
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    if (!names.insert(stages_[i]->name()).second) {
      throw InputError("two stages are named '" + stages_[i]->name() + "'");
    }
    if (stages_[i]->effect() == Effect::changes_rate) selecting_ = i + 1;
  }
}

std::size_t Chain::bytes_per_event(physics::SampleInfo const& sample) const {
  // Where stages veto, candidates and survivors are held side by side.
  std::size_t bytes = (selecting_ > 0 ? 2 : 1) * (2048 + 32 * sample.weight_count());
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    bytes += (i < selecting_ ? 2 : 1) * stages_[i]->bytes_per_event();
  }
  return bytes;
}

physics::SampleInfo Chain::describe(physics::SampleInfo sample) const {
  for (auto const& stage : stages_) describe_stage(*stage, sample);
  add_warnings(warnings_, sample.warnings);
  return sample;
}

physics::SampleInfo Chain::begin(physics::SampleInfo const& input, EventSource& source,
                                 std::size_t batch, ChainWorkspace& workspace, Seconds& seconds) {
  physics::SampleInfo sample = describe(input);
  if (selecting_ == 0) return sample;

  Survival const found = measure(source, batch, workspace, seconds);
  if (found.survivors() == 0) {
    throw InputError(fmt::format("none of the {} events survives", found.candidates()));
  }
  survival_rates_ = found.rates();
  if (source.precision()) {
    found.apply_to(sample);
    return sample;
  }
  record_survey(Survey{sample.events, {sample.cross_section, sample.error}}, sample);
  found.apply_to(sample);
  sample.events = found.survivors();
  weight_factor_ = found.share_of_trials();
  sample.acceptance /= weight_factor_;
  sample.unit_weight *= weight_factor_;
  return sample;
}

Survival Chain::measure(EventSource& source, std::size_t batch, ChainWorkspace& workspace,
                        Seconds& seconds) {
  Survival found{source.sample().processes.size()};
  auto const precision = source.precision();
  auto const survey = source.survey();
  std::uint64_t wanted = precision ? fewest_measured : source.sample().events;
  uncounted(source, [&] {
    uncounted(*this, [&] {
      while (found.candidates() < wanted) {
        timed(precision ? "generation" : "input", device_, seconds, [&] {
          survey(std::min<std::uint64_t>(batch, wanted - found.candidates()), workspace.candidates);
        });
        found.add(workspace.candidates,
                  run_stages(0, selecting_, workspace.candidates, workspace, seconds));
        if (precision && found.candidates() == wanted)
          wanted = candidates_needed(found, *precision);
      }
      for (auto const& stage : stages_) stage->check_survey();
    });
  });
  return found;
}

physics::EventBatch& Chain::run(physics::EventBatch& hard, EventSource& source,
                                ChainWorkspace& workspace, Seconds& seconds) {
  if (hard.size() == 0) return hard;
  physics::EventBatch& selected = selecting_ > 0 && source.precision()
                                      ? refill(hard, source, workspace, seconds)
                                      : run_stages(0, selecting_, hard, workspace, seconds);
  if (weight_factor_ != 1) scale_weights(selected, weight_factor_);
  return run_stages(selecting_, stages_.size(), selected, workspace, seconds);
}

physics::EventBatch& Chain::refill(physics::EventBatch& hard, EventSource& source,
                                   ChainWorkspace& workspace, Seconds& seconds) {
  Refill& gathered = workspace.refill;
  std::uint64_t const first = hard.headers.read(0).number;
  gathered.start(first, hard.size());
  physics::EventBatch* candidates = &hard;
  Span<std::uint32_t const> open;
  for (std::uint64_t attempt = 0;;) {
    gathered.enter(*candidates, attempt, open);
    gathered.accept(run_stages(0, selecting_, *candidates, workspace, seconds));
    open = gathered.open();
    if (open.empty()) return gathered.events();
    if (++attempt == max_attempts) {
      throw Error(fmt::format("an event has been vetoed {} times in a row", max_attempts));
    }
    candidates = &workspace.candidates;
    timed("generation", device_, seconds,
          [&] { source.redraw(first + (attempt << attempt_shift), open, *candidates); });
  }
}

physics::EventBatch& Chain::run_stages(std::size_t first, std::size_t end,
                                       physics::EventBatch& events, ChainWorkspace& workspace,
                                       Seconds& seconds) {
  physics::EventBatch* in = &events;
  for (std::size_t i = first; i < end && in->size() > 0; ++i) {
    physics::EventStage& stage = *stages_[i];
    physics::EventBatch& out = in == &workspace.first ? workspace.second : workspace.first;
    timed(stage.name(), device_, seconds, [&] {
      stage.run(*in, out);
      if (stage.effect() == Effect::observes) return;
      if (out.size() != in->size()) {
        throw Error(fmt::format("the stage '{}' made {} events of {}; to drop one, set `vetoed`",
                                stage.name(), out.size(), in->size()));
      }
      out.tags = in->tags;
      in = &out;
      if (stage.effect() == Effect::changes_rate) workspace.filter.apply(out);
    });
  }
  return *in;
}

void Chain::visit_totals(TotalsVisitor const& visit) {
  for (auto const& stage : stages_) stage->visit_totals(visit);
}

std::map<std::string, physics::StageReport> Chain::reports() const {
  std::map<std::string, physics::StageReport> found;
  for (auto const& stage : stages_) found[stage->name()] = stage->report();
  return found;
}

}  // namespace wellspring::run
