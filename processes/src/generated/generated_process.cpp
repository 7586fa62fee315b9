#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "channel_set.hpp"
#include "common/flow_tables.hpp"
#include "common/tree_process.hpp"
#include "diagram_set.hpp"
#include "generated_definition.hpp"
#include "wellspring/processes/from_madgraph.hpp"

namespace wellspring::processes {
namespace generated {
namespace {

/// As DiagramSet::weigh_flows numbers them.
std::vector<GroupFlows> flows_of(std::vector<Group> const& groups) {
  std::vector<GroupFlows> flows;
  for (Group const& group : groups) {
    auto const taus = group.taus();
    GroupFlows& own = flows.emplace_back(GroupFlows{group.flow_count() << taus.size(), {}});
    for (int choice = 0; choice < own.count; ++choice) {
      int const flow = choice % group.flow_count(), helicities = choice / group.flow_count();
      for (Leg const& leg : group.legs) {
        auto const* tags =
            &group.element->colour_lines[2 * (flow * group.leg_count() + leg.origin)];
        own.lines.push_back({static_cast<std::int8_t>(tags[0]), static_cast<std::int8_t>(tags[1])});
      }
      for (std::size_t i = 0; i < taus.size(); ++i) {
        own.lines[choice * group.leg_count() + taus[i]][2] = (helicities >> i & 1) != 0 ? 1 : -1;
      }
    }
  }
  return flows;
}

class DiagramEngine final : public Engine {
 public:
  DiagramEngine(Device const& device, GeneratedDefinition const& definition)
      : device_{device},
        definition_{definition},
        channels_{device, definition.channels},
        diagrams_{device, definition.groups, definition.values},
        flows_{device, flows_of(definition.groups)} {}

  void map(ProcessView const& process, BatchView const& batch) override {
    channels_.map(process, batch);
  }

  void square(BatchView const& batch, Partition const& by_group,
              std::span<double const> channel_weights) override {
    channels_.weigh(definition_.view, batch, by_group.slots(), channel_weights);
    for (std::size_t group = 0; group < definition_.groups.size(); ++group) {
      diagrams_.square(points_of(group, batch, by_group), batch.squares, batch.most_terms);
    }
  }

  void describe(ProcessView const& process, BatchView const& batch, Partition& by_group,
                std::span<double const> channel_weights, int feature_count,
                bases::FeaturesView const& features) override {
    by_group.group({batch.hard.components, batch.hard.size}, definition_.groups.size());
    channels_.weigh(process, batch, by_group.slots(), channel_weights);
    channels_.describe(process, batch, by_group.slots(), feature_count, features);
  }

  ColourFlows colour_flows(ProcessView const& process, BatchView const& batch,
                           Partition const& by_group) override {
    double* const odds = flows_.squares_of(batch.points.size);
    for (std::size_t i = 0; i < definition_.groups.size(); ++i) {
      Group const& group = definition_.groups[i];
      GroupPoints const points = points_of(i, batch, by_group);
      if (group.strong_terms() > 1) diagrams_.square(points, batch.squares, batch.most_terms);
      if (group.flow_count() > 1 || !group.taus().empty()) {
        diagrams_.weigh_flows(points, process, batch, odds, flows_.most_flows());
      }
    }
    return flows_.view();
  }

 private:
  static GroupPoints points_of(std::size_t group, BatchView const& batch,
                               Partition const& by_group) {
    return {group, batch.hard.momenta, batch.hard.legs, by_group.slots(group)};
  }

  Device device_;
  GeneratedDefinition const& definition_;
  ChannelSet channels_;
  DiagramSet diagrams_;
  FlowTables flows_;
};

/// Whether its amplitudes cost much more than its phase space, so that a screen pays.
bool is_costly(Group const& group) {
  double helicities = 1;
  for (Leg const& leg : group.legs) {
    bool const keeps_chirality = !leg.species->is_boson && leg.mass == 0;
    helicities *= keeps_chirality ? std::numbers::sqrt2 : leg.species->helicities;
  }
  return helicities * static_cast<double>(group.diagrams.size()) > 400;
}

class DiagramProcess final : public TreeProcess {
 public:
  DiagramProcess(GeneratedProcess const& process, ProcessSettings const& settings,
                 std::function<void()> before_batch)
      : TreeProcess{settings, std::move(before_batch)}, definition_{process, settings} {}

  bool has_channels() const override { return true; }

  int feature_count() const override {
    auto const& groups = definition_.groups;
    if (std::ranges::none_of(groups, is_costly)) return 0;
    return ChannelSet::feature_count(
        std::ranges::max_element(groups, {}, &Group::leg_count)->leg_count());
  }

 private:
  ProcessTables const& tables() const override { return definition_; }

  std::vector<GroupComponent> group_components() const override {
    ChannelPlan const& plan = definition_.channels;
    std::vector<GroupComponent> parts;
    for (std::size_t i = 0; i + 1 < plan.component_starts.size(); ++i) {
      Tree const& tree = plan.trees[plan.component_starts[i]];
      GroupView const& group = definition_.group_views[tree.group];
      std::size_t const channel = i + 1 - plan.trees[plan.group_starts[tree.group]].component;
      parts.push_back({{fmt::format("{}, channel {}",
                                    definition_.subprocess_names[group.subprocesses[0]], channel),
                        ChannelSet::dimension(definition_.view, group, tree)},
                       tree.group});
    }
    return parts;
  }

  std::unique_ptr<Engine> make_engine(Device const& device,
                                      std::vector<GroupView>& /*groups*/) const override {
    return std::make_unique<DiagramEngine>(device, definition_);
  }

  GeneratedDefinition definition_;
};

}  // namespace
}  // namespace generated

std::unique_ptr<Process> make_process(GeneratedProcess const& process,
                                      ProcessSettings const& settings,
                                      std::function<void()> before_batch) {
  return std::make_unique<generated::DiagramProcess>(process, settings, std::move(before_batch));
}

}  // namespace wellspring::processes
