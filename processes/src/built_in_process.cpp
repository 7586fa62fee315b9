#include <utility>

#include "amplitude/amplitude_set.hpp"
#include "definition.hpp"
#include "nlo/matched_process.hpp"
#include "point_features.hpp"
#include "tree_process.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::processes {
namespace {

AmplitudeSet amplitudes_of(Device const& device, Definition const& definition,
                           bool leading_colour) {
  std::vector<AmplitudeSpec> specs;
  specs.reserve(definition.groups.size());
  for (auto const& group : definition.groups) {
    specs.emplace_back(group.amplitude).leading_colour = leading_colour;
  }
  return {device, specs, definition.model};
}

class BuiltInEngine final : public Engine {
 public:
  BuiltInEngine(Device const& device, Definition const& definition, std::vector<GroupView>& groups)
      : device_{device},
        definition_{definition},
        orders_{device, definition.orders},
        amplitudes_{amplitudes_of(device, definition, false)} {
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

  void describe(ProcessView const& process, BatchView const& batch, Partition& /*by_group*/,
                std::span<double const> /*channel_weights*/, int feature_count,
                bases::FeaturesView const& features) override {
    describe_points(device_, process, batch, feature_count, features);
  }

  ColourFlows colour_flows(ProcessView const& /*process*/, BatchView const& batch,
                           Partition const& by_group) override {
    if (!leading_colour_) plan_flows();
    if (most_flows_ > 1) {
      flow_squares_.resize(batch.points.size * most_flows_);
      leading_colour_->evaluate(
          by_group, {batch.hard.momenta, batch.hard.legs, flow_squares_.data(), most_flows_});
    }
    return {flow_ranges_.data(), flow_lines_.data(), flow_squares_.data(), most_flows_};
  }

 private:
  void plan_flows() {
    leading_colour_ = amplitudes_of(device_, definition_, true);
    std::vector<ColourFlows::Range> ranges;
    std::vector<ColourLines> lines;
    for (auto const& plan : leading_colour_->plans()) {
      ranges.push_back({static_cast<int>(lines.size()), plan.shape.flow_count});
      lines.insert(lines.end(), plan.flow_lines.begin(), plan.flow_lines.end());
      most_flows_ = larger(most_flows_, plan.shape.flow_count);
    }
    flow_ranges_.assign(ranges);
    flow_lines_.assign(lines);
  }

  Device device_;
  Definition const& definition_;
  Buffer<JetOrder> orders_;
  AmplitudeSet amplitudes_;

  std::optional<AmplitudeSet> leading_colour_;
  int most_flows_ = 1;
  Buffer<ColourFlows::Range> flow_ranges_{device_};
  Buffer<ColourLines> flow_lines_{device_};
  Buffer<double> flow_squares_{device_};
};

/// Each group of subprocesses is a component.
class BuiltInProcess final : public TreeProcess {
 public:
  BuiltInProcess(ProcessSettings const& settings, std::function<void()> before_batch)
      : TreeProcess{settings, std::move(before_batch)}, definition_{settings} {}

  int feature_count() const override { return feature_count_for(definition_.group_views); }

 private:
  ProcessTables const& tables() const override { return definition_; }

  std::vector<GroupComponent> group_components() const override {
    std::vector<GroupComponent> parts;
    for (std::size_t i = 0; i < definition_.groups.size(); ++i) {
      SubprocessGroup const& group = definition_.groups[i];
      GroupComponent& part = parts.emplace_back(
          GroupComponent{{subprocess_name(group.members.front(), group.jets),
                          dimension_of(definition_.view, definition_.group_views[i])},
                         i});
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
