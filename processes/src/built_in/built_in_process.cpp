#include <utility>

#include "built_in/amplitude/amplitude_set.hpp"
#include "common/flow_tables.hpp"
#include "common/point_features.hpp"
#include "common/tree_process.hpp"
#include "definition.hpp"
#include "nlo/matched_process.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::processes {
namespace {

AmplitudeSet amplitudes_of(Device const& device, Definition const& definition,
                           Arithmetic arithmetic, bool leading_colour) {
  std::vector<AmplitudeSpec> specs;
  specs.reserve(definition.groups.size());
  for (auto const& group : definition.groups) {
    specs.emplace_back(group.amplitude).leading_colour = leading_colour;
  }
  Model model = definition.model;
  model.arithmetic = arithmetic;
  return {device, specs, model};
}

/// What only events need.
struct LeadingColour {
  LeadingColour(Device const& device, Definition const& definition)
      : amplitudes{amplitudes_of(device, definition, definition.model.arithmetic, true)},
        tables{device, planned_flows()} {}

  std::vector<GroupFlows> planned_flows() const {
    std::vector<GroupFlows> flows;
    flows.reserve(amplitudes.plans().size());
    for (auto const& plan : amplitudes.plans()) {
      flows.push_back({plan.shape.flow_count, plan.flow_lines});
    }
    return flows;
  }

  AmplitudeSet amplitudes;
  FlowTables tables;
};

class BuiltInEngine final : public Engine {
 public:
  BuiltInEngine(Device const& device, Definition const& definition, std::vector<GroupView>& groups)
      : device_{device},
        definition_{definition},
        orders_{device, definition.orders},
        amplitudes_{amplitudes_of(device, definition, definition.model.arithmetic, false)} {
    JetOrder const* next = orders_.data();
    for (auto& group : groups) {
      group.channel.orders = std::exchange(next, next + group.channel.order_count);
    }
  }

  void map(ProcessView const& process, BatchView const& batch) override {
    map_points(device_, process, batch);
  }

  void square(BatchView const& batch, Partition const& by_group,
              std::span<double const> /*channel_weights*/) override {
    amplitudes_.evaluate(by_group, {batch.hard.momenta, batch.hard.legs, batch.squares});
  }

  void square_in_double(BatchView const& batch, Partition const& by_group) override {
    if (!in_double_) in_double_ = amplitudes_of(device_, definition_, Arithmetic::doubles, false);
    in_double_->evaluate(by_group, {batch.hard.momenta, batch.hard.legs, batch.squares});
  }

  void describe(ProcessView const& process, BatchView const& batch, Partition& /*by_group*/,
                std::span<double const> /*channel_weights*/, int feature_count,
                bases::FeaturesView const& features) override {
    describe_points(device_, process, batch, feature_count, features);
  }

  ColourFlows colour_flows(ProcessView const& /*process*/, BatchView const& batch,
                           Partition const& by_group) override {
    if (!leading_colour_) leading_colour_.emplace(device_, definition_);
    auto& [amplitudes, tables] = *leading_colour_;
    if (tables.most_flows() > 1) {
      amplitudes.evaluate(by_group, {batch.hard.momenta, batch.hard.legs,
                                     tables.squares_of(batch.points.size), tables.most_flows()});
    }
    return tables.view();
  }

 private:
  Device device_;
  Definition const& definition_;
  Buffer<JetOrder> orders_;
  AmplitudeSet amplitudes_;
  std::optional<AmplitudeSet> in_double_;
  std::optional<LeadingColour> leading_colour_;
};

/// Each group of subprocesses is a component.
class BuiltInProcess final : public TreeProcess {
 public:
  BuiltInProcess(ProcessSettings const& settings, std::function<void()> before_batch)
      : TreeProcess{settings, std::move(before_batch)}, definition_{settings} {}

  int feature_count() const override {
    return feature_count_for(definition_.view, definition_.group_views);
  }

 private:
  ProcessTables const& tables() const override { return definition_; }

  std::vector<GroupComponent> group_components() const override {
    std::vector<GroupComponent> parts;
    for (std::size_t i = 0; i < definition_.groups.size(); ++i) {
      SubprocessGroup const& group = definition_.groups[i];
      GroupComponent& part = parts.emplace_back(
          GroupComponent{axes_of(definition_.view, definition_.group_views[i]), i});
      part.component.name = subprocess_name(group.members.front(), group);
      part.component.single_precision = definition_.model.arithmetic == Arithmetic::mixed;
    }
    return parts;
  }

  std::unique_ptr<Engine> make_engine(Device const& device,
                                      std::vector<GroupView>& groups) const override {
    return std::make_unique<BuiltInEngine>(device, definition_, groups);
  }

  Definition definition_;
};

}  // namespace

std::unique_ptr<Process> make_process(ProcessSettings const& settings,
                                      std::function<void()> before_batch) {
  if (settings.order == Order::nlo) {
    return nlo::make_matched_process(settings, std::move(before_batch));
  }
  return std::make_unique<BuiltInProcess>(settings, std::move(before_batch));
}

}  // namespace wellspring::processes
