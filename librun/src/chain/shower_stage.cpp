#include "shower_stage.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace wellspring::run {
namespace {

class ShowerStage final : public physics::EventStage {
 public:
  ShowerStage(shower::Shower shower, std::uint64_t seed)
      : shower_{std::move(shower)}, seed_{seed} {}

  std::string name() const override { return "shower"; }
  Effect effect() const override { return Effect::transforms; }

  void describe(physics::SampleInfo& sample) const override {
    sample.provenance->shower_seed = seed_;
    std::ranges::copy(shower_.variation_names(), std::back_inserter(sample.variation_names));
  }

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    shower_.run(in, out);
  }

  std::size_t bytes_per_event() const override { return 6144; }
  void visit_totals(TotalsVisitor const& visit) override { shower_.visit_totals(visit); }

  physics::StageReport report() const override {
    auto const& statistics = shower_.statistics();
    return {statistics.failed_events() - statistics.failed(shower::Failure::earlier_stage).events,
            {{"emissions", statistics.emissions()}},
            statistics.warnings()};
  }

 private:
  shower::Shower shower_;
  std::uint64_t seed_;
};

}  // namespace

std::shared_ptr<physics::EventStage> make_shower_stage(shower::Settings const& settings,
                                                       physics::Pdf const* pdf,
                                                       shower::Model const& model,
                                                       StageContext const& context,
                                                       std::uint64_t recorded_seed) {
  return std::make_shared<ShowerStage>(
      shower::Shower{context.device, settings, context.sample.beams, pdf, context.seed, model},
      recorded_seed);
}

}  // namespace wellspring::run
