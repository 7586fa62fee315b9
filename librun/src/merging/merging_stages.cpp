#include "merging_stages.hpp"

#include <fmt/core.h>

#include <utility>

#include "bookkeeping.hpp"
#include "chain/shower_stage.hpp"
#include "input_checks.hpp"
#include "merged_process.hpp"
#include "unmerged_mark.hpp"
#include "weight_plan.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/detail/event_filter.hpp"
#include "wellspring/processes/detail/merging.hpp"

namespace wellspring::run {
namespace {

class MergingStage final : public physics::EventStage {
 public:
  MergingStage(std::shared_ptr<shower::Merging> merging, MergingSettings const& settings,
               bool is_own, std::vector<std::string> names, std::vector<std::string> warnings)
      : merging_{std::move(merging)},
        settings_{settings},
        is_own_{is_own},
        names_{std::move(names)},
        warnings_{std::move(warnings)} {}

  std::string name() const override { return "merging"; }
  Effect effect() const override { return Effect::changes_rate; }

  void describe(physics::SampleInfo& sample) const override {
    sample.variation_names = names_;
    std::erase(sample.warnings, unmerged_mark);
    add_warnings(warnings_, sample.warnings);
    if (sample.foreign) sample.foreign->matching.clear();
  }

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    merging_->select(in, out);
  }

  /// The states of a history, and two copies of them for the trial showers.
  std::size_t bytes_per_event() const override { return 4096; }
  void visit_totals(TotalsVisitor const& visit) override { merging_->visit_totals(visit); }

  physics::StageReport report() const override {
    auto const& found = merging_->statistics();
    physics::StageReport report;
    for (int jets = 0; jets <= *settings_.jets; ++jets) {
      report.counts[fmt::format("candidates_{}", jets)] = found.candidates_with(jets);
    }
    report.overweight_events = found.overweights;
    report.excess_weight =
        static_cast<double>(found.excess) * shower::MergingStatistics::excess_unit;
    return report;
  }

  void check_survey() const override {
    check_merged_events(merging_->statistics(), settings_, is_own_);
  }

 private:
  std::shared_ptr<shower::Merging> merging_;
  MergingSettings settings_;
  bool is_own_;
  std::vector<std::string> names_, warnings_;
};

class MergedShowerStage final : public ShowerStage {
 public:
  MergedShowerStage(std::shared_ptr<shower::Merging> const& merging, std::uint64_t seed)
      : ShowerStage{{merging, &merging->engine()}, seed}, merging_{*merging} {}

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    merging_.shower(in, out);
  }

 private:
  std::vector<std::string> added_weights() const override { return {}; }

  shower::Merging& merging_;
};

class CutStage final : public physics::EventStage {
 public:
  CutStage(StageContext const& context, std::vector<std::string> const& conditions)
      : filter_{context.device, context.sample.beams, conditions, "cuts.require"} {}

  std::string name() const override { return "cuts"; }
  Effect effect() const override { return Effect::changes_rate; }

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    physics::copy_events(in, out);
    filter_.veto(out);
  }

 private:
  physics::EventFilter filter_;
};

}  // namespace

std::vector<std::shared_ptr<physics::EventStage>> make_merging_stages(Card card,
                                                                      physics::Pdf const* pdf,
                                                                      StageContext const& context,
                                                                      Options const& options,
                                                                      std::uint64_t recorded_seed) {
  if (options.shower_model.plain != nullptr) {
    throw InputError(
        "merging cannot be used with a shower model of your own: its histories are those of the "
        "built-in one");
  }
  physics::SampleInfo const& hard = context.sample;
  complete_merging_scale(card, hard.beams);
  auto warnings = check_merging_input(card, hard, options);

  bool const is_nlo = card.process.order == processes::Order::nlo;
  shower::Settings settings = merged_shower(card);
  WeightPlan weights{hard, pdf, is_nlo, settings};
  if (!weights.dropped.empty()) {
    warnings.push_back(
        fmt::format("merging cannot vary the scales or the PDF as {} of the weights do, such as "
                    "'{}', so they are left out",
                    weights.dropped.size(), excerpt(weights.dropped.front())));
  }
  shower::MergingPlan const plan{
      .jets = *card.merging.jets,
      .scale = *card.merging.scale,
      .born = processes::born_table(card.process.model, hard.beams.has_hadron()),
      .renormalisation_factor = card.process.scales.renormalisation_factor,
      .factorisation_factor = card.process.scales.factorisation_factor,
      .flavours = flavours_of(card, hard),
      .nlo_processes = is_nlo ? static_cast<int>(core_lines(card).size()) : 0,
      .weights = std::move(weights.weights)};
  auto const merging = std::make_shared<shower::Merging>(context.device, settings, hard.beams, pdf,
                                                         context.seed, plan);
  // Soft emissions hardly change jets, and would give these weights more noise than signal.
  for (std::size_t i = card.shower.scale_variations.size(); i < settings.scale_variations.size();
       ++i) {
    merging->engine().limit_variation(i, square(plan.scale / 4));
  }

  std::vector<std::shared_ptr<physics::EventStage>> stages{
      std::make_shared<MergingStage>(merging, card.merging, is_made_for_merging(hard),
                                     std::move(weights.names), std::move(warnings)),
      std::make_shared<MergedShowerStage>(merging, recorded_seed)};
  if (auto const conditions = cuts_after_shower(card.process.cuts); !conditions.empty()) {
    stages.push_back(std::make_shared<CutStage>(context, conditions));
  }
  return stages;
}

}  // namespace wellspring::run
