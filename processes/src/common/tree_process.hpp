#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "process_tables.hpp"

namespace wellspring::processes {

/// A process's phase space and amplitudes on one device.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Launches MapPoints.
  virtual void map(ProcessView const& process, BatchView const& batch) = 0;
  /// Fills the squares of the slots that have passed the cuts, and completes their weights.
  virtual void square(BatchView const& batch, Partition const& by_group,
                      std::span<double const> channel_weights) = 0;
  /// The same in double precision, after `square`. Only an engine with mixed arithmetic needs it.
  virtual void square_in_double(BatchView const& /*batch*/, Partition const& /*by_group*/) {}
  /// For Integrand::describe. It may use `by_group` as it likes.
  virtual void describe(ProcessView const& process, BatchView const& batch, Partition& by_group,
                        std::span<double const> channel_weights, int feature_count,
                        bases::FeaturesView const& features) = 0;
  /// For accepted points. It also fills the squares that have several terms.
  virtual ColourFlows colour_flows(ProcessView const& process, BatchView const& batch,
                                   Partition const& by_group) = 0;
};

/// A component of the integrand: a group of subprocesses, in one channel if it has several.
struct GroupComponent {
  bases::Component component;
  std::size_t group;
};

/// What built-in and generated processes at leading order share: all but their engines. Points that
/// fail the cuts are dropped before any PDF or amplitude is computed.
class TreeProcess : public Process {
 public:
  ~TreeProcess() override;

  Description description() const override { return tables().description; }
  std::vector<bases::Component> components() const override;
  std::vector<HistogramSpec> histograms() const override;
  bool has_histogram_factors() const override { return true; }
  double cost() const override;

  void prepare(Device const& device, std::size_t capacity) override;
  void evaluate(bases::Batch const& batch, bases::ResultsView const& results) override;
  void describe(bases::Batch const& batch, bases::FeaturesView const& features) override;
  void build_events(AcceptedPoints const& accepted, physics::EventBatch& events) override;
  std::vector<ResultCheck> result_checks() override;
  CrossSections cross_sections(bases::Result const& result) const override;

 protected:
  TreeProcess(ProcessSettings const& settings, std::function<void()> before_batch);

  virtual ProcessTables const& tables() const = 0;
  virtual std::vector<GroupComponent> group_components() const = 0;
  /// It may put pointers to its own tables in `groups`, which then go to the device.
  virtual std::unique_ptr<Engine> make_engine(Device const& device,
                                              std::vector<GroupView>& groups) const = 0;

 private:
  struct Resident;

  void weigh_scales_outside(bases::Batch const& batch, bases::ResultsView const& results);
  void weigh_rounding(bases::Batch const& batch, bases::ResultsView const& results);
  BatchView map_and_cut(bases::PointsView const& points);
  /// Also sorts the points that pass by their groups.
  BatchView map_and_group(bases::PointsView const& points);

  std::vector<std::shared_ptr<UserStage const>> user_stages_;
  std::function<void()> before_batch_;
  std::unique_ptr<Resident> resident_;
};

}  // namespace wellspring::processes
