#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "source/event_source.hpp"
#include "survival.hpp"
#include "survivors.hpp"
#include "wellspring/physics/event_stage.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

/// The batches in which a chain works. Chains that take turns share one.
struct ChainWorkspace {
  explicit ChainWorkspace(Device const& device)
      : candidates{device}, first{device}, second{device}, filter{device}, refill{device} {}

  physics::EventBatch candidates, first, second;
  VetoFilter filter;
  Refill refill;
};

/// The stages that follow the hard process, in their order.
class Chain {
 public:
  using Stages = std::vector<std::shared_ptr<physics::EventStage>>;
  /// Each stage's wall time is added here, under its name.
  using Seconds = std::map<std::string, double>;

  /// `warnings` are about the settings.
  Chain(Device const& device, Stages stages, std::vector<std::string> warnings);

  /// Adds the stages' weights, names and warnings to the description of their input.
  physics::SampleInfo describe(physics::SampleInfo sample) const;
  /// A generous guess at the device memory of one event, with its trials.
  std::size_t bytes_per_event(physics::SampleInfo const& sample) const;

  /// Like `describe`, with the count and the cross section that come out. If a stage vetoes or
  /// reweights, this measures the effect, so that every file's header is known before its events.
  physics::SampleInfo begin(physics::SampleInfo const& input, EventSource& source,
                            std::size_t batch, ChainWorkspace& workspace, Seconds& seconds);

  /// Takes a batch from the source through all stages. A vetoed event is replaced if the source can
  /// draw another, and is dropped if not. The result is `hard` itself, or lies in the workspace.
  physics::EventBatch& run(physics::EventBatch& hard, EventSource& source,
                           ChainWorkspace& workspace, Seconds& seconds);

  void visit_totals(TotalsVisitor const& visit);
  /// After `begin`, by process line; empty unless a stage vetoes or reweights.
  std::vector<double> const& survival_rates() const { return survival_rates_; }
  /// By the stages' names.
  std::map<std::string, physics::StageReport> reports() const;

 private:
  physics::EventBatch& run_stages(std::size_t first, std::size_t end, physics::EventBatch& events,
                                  ChainWorkspace& workspace, Seconds& seconds);
  physics::EventBatch& refill(physics::EventBatch& hard, EventSource& source,
                              ChainWorkspace& workspace, Seconds& seconds);
  Survival measure(EventSource& source, std::size_t batch, ChainWorkspace& workspace,
                   Seconds& seconds);

  Device device_;
  Stages stages_;
  std::vector<std::string> warnings_;
  /// How many stages there are up to the last that changes the rate.
  std::size_t selecting_ = 0;
  /// On the weights of a file's survivors, for the trials that go with its vetoed events.
  double weight_factor_ = 1;
  std::vector<double> survival_rates_;
};

/// The only place that knows the order of the stages. It leaves out those that the input has had.
/// `pdf` is the shower's, if it needs one.
Chain make_chain(Card const& card, physics::SampleInfo const& input,
                 std::optional<physics::Pdf> const& pdf, std::uint64_t seed, Options const& options,
                 std::size_t scan_point = 0);

/// Adds a stage's weights and its name to a sample's description.
void describe_stage(physics::EventStage const& stage, physics::SampleInfo& sample);

}  // namespace wellspring::run
