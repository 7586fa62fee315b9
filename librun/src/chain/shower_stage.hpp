#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "wellspring/physics/event_stage.hpp"
#include "wellspring/shower/shower.hpp"

namespace wellspring::run {

class ShowerStage : public physics::EventStage {
 public:
  /// The outputs record the `seed`.
  ShowerStage(std::shared_ptr<shower::Shower> shower, std::uint64_t seed)
      : shower_{std::move(shower)}, seed_{seed} {}

  std::string name() const override { return "shower"; }
  Effect effect() const override { return Effect::transforms; }
  void describe(physics::SampleInfo& sample) const override;
  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    shower_->run(in, out);
  }
  std::size_t bytes_per_event() const override { return 6144; }
  void visit_totals(TotalsVisitor const& visit) override { shower_->visit_totals(visit); }
  physics::StageReport report() const override;

 private:
  virtual std::vector<std::string> added_weights() const { return shower_->variation_names(); }

  std::shared_ptr<shower::Shower> shower_;
  std::uint64_t seed_;
};

}  // namespace wellspring::run
