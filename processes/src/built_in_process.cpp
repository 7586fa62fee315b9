#include <algorithm>
#include <utility>

#include "definition.hpp"
#include "estimates.hpp"
#include "nlo/matched_process.hpp"
#include "point_features.hpp"
#include "weigh_points.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::processes {
namespace {

std::vector<AmplitudeSpec> amplitude_specs(std::vector<SubprocessGroup> const& groups) {
  std::vector<AmplitudeSpec> specs;
  specs.reserve(groups.size());
  for (auto const& group : groups) specs.push_back(group.amplitude);
  return specs;
}

/// Lists a group's subprocesses, scaled to add up to the group's own, more precise, cross section.
void share_out(SubprocessGroup const& group, bases::Estimate const& whole,
               bases::Estimate const* parts, CrossSections& found) {
  bases::Estimate sum;
  for (std::size_t i = 0; i < group.members.size(); ++i) add(sum, parts[i]);
  double const factor = sum.value != 0 ? whole.value / sum.value : 1;
  for (std::size_t i = 0; i < group.members.size(); ++i) {
    found.subprocesses.push_back({subprocess_name(group.members[i], group.jets),
                                  {factor * parts[i].value, std::abs(factor) * parts[i].error}});
  }
}

/// A definition's tables on a device, and the arrays of one batch.
struct Resident {
  Resident(Device const& on, Definition const& definition)
      : device{on},
        view{definition.view},
        orders{on, definition.orders},
        groups{on},
        final_states{on, definition.final_states},
        subprocesses{on, definition.subprocess_views},
        amplitudes{on, amplitude_specs(definition.groups), definition.model} {
    auto group_views = definition.group_views;
    JetOrder const* next = orders.data();
    for (auto& group : group_views) {
      group.channel.orders = std::exchange(next, next + group.channel.order_count);
      legs = std::max(legs, group.legs());
    }
    groups.assign(group_views);
    view.groups = groups.data();
    view.subprocesses = subprocesses.data();
    if (definition.pdf) view.pdf = pdf.emplace(on, *definition.pdf).view();
  }

  BatchView batch_of(bases::PointsView const& points) {
    components.resize(points.size);
    momenta.resize(points.size * legs);
    scales.resize(points.size);
    states.resize(points.size);
    squares.resize(points.size);
    return {
        points,
        {points.size, components.data(), final_states.data(), momenta.data(), legs, scales.data()},
        states.data()};
  }

  Device device;
  ProcessView view;
  int legs = 0;
  Buffer<JetOrder> orders;
  Buffer<GroupView> groups;
  Buffer<FinalState> final_states;
  Buffer<SubprocessView> subprocesses;
  std::optional<physics::DevicePdf> pdf;
  AmplitudeSet amplitudes;
  std::optional<EventBuilder> builder;

  Buffer<std::uint32_t> components{device};
  Buffer<physics::FourVector> momenta{device};
  Buffer<HardScales> scales{device};
  Buffer<PointState> states{device};
  Buffer<double> squares{device};
  Partition by_group{device};
};

/// Each group of subprocesses is a component. Points that fail the cuts are dropped before any
/// PDF or amplitude is computed.
class BuiltInProcess final : public Process {
 public:
  BuiltInProcess(ProcessSettings const& settings, std::function<void()> before_batch)
      : definition_{settings},
        user_stages_{settings.user_stages},
        before_batch_{std::move(before_batch)} {}

  Description description() const override { return definition_.description; }

  std::vector<bases::Component> components() const override {
    std::vector<bases::Component> components;
    for (std::size_t i = 0; i < definition_.groups.size(); ++i) {
      SubprocessGroup const& group = definition_.groups[i];
      components.push_back({subprocess_name(group.members.front(), group.jets),
                            dimension_of(definition_.view, definition_.group_views[i])});
      components.back().single_precision = definition_.model.arithmetic == Arithmetic::mixed;
    }
    return components;
  }

  std::vector<HistogramSpec> histograms() const override {
    std::vector<HistogramSpec> specs;
    specs.reserve(definition_.observables.count);
    for (int i = 0; i < definition_.observables.count; ++i) {
      specs.push_back(histogram_of(definition_.observables.kinds[i],
                                   static_cast<int>(definition_.subprocess_views.size()),
                                   static_cast<int>(definition_.groups.size())));
    }
    return specs;
  }

  bool has_histogram_factors() const override { return true; }

  void prepare(Device const& device, std::size_t /*capacity*/) override {
    if (!resident_ || resident_->device != device) resident_.emplace(device, definition_);
  }

  void evaluate(bases::Batch const& batch, bases::ResultsView const& results) override {
    if (results.wants_observables() && results.columns < 2 * definition_.observables.count) {
      throw Error("an integrand that wraps a process must forward has_histogram_factors()");
    }
    if (before_batch_) before_batch_();
    Resident& resident = *resident_;
    BatchView const points = map_and_group(batch.points);
    resident.amplitudes.evaluate(resident.by_group,
                                 {points.hard.momenta, points.hard.legs, resident.squares.data()});
    weigh_points(resident.device, resident.view, points, resident.by_group.slots(),
                 resident.squares.data(), definition_.observables, results);
  }

  int feature_count() const override { return feature_count_for(definition_.group_views); }

  void describe(bases::Batch const& batch, bases::FeaturesView const& features) override {
    if (before_batch_) before_batch_();
    describe_points(resident_->device, resident_->view, map_and_cut(batch.points), feature_count(),
                    features);
  }

  void build_events(AcceptedPoints const& accepted, physics::EventBatch& events) override {
    Resident& resident = *resident_;
    if (!resident.builder) {
      resident.builder.emplace(resident.device, definition_.groups, definition_.model,
                               definition_.variations, definition_.pdf);
    }
    BatchView const points = map_and_group(accepted.points);
    resident.builder->build(resident.view, points, resident.by_group, accepted, events);
  }

  CrossSections cross_sections(bases::Result const& result) const override {
    CrossSections found;
    found.lines.resize(definition_.description.particles.size());
    std::vector<bases::Estimate> groups = result.components;
    bases::Estimate const* subprocesses = nullptr;
    for (int i = 0; i < definition_.observables.count; ++i) {
      bases::Distribution const& histogram = result.histograms.at(i);
      if (definition_.observables.kinds[i] == Observable::subprocess) {
        subprocesses = &histogram.cell(1);
      } else if (definition_.observables.kinds[i] == Observable::group) {
        std::copy_n(&histogram.cell(1), groups.size(), groups.begin());  // free of the bias
      } else {
        found.distributions.push_back(histogram);
      }
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
      add(found.total, groups[i]);
      add(found.lines[definition_.groups[i].line], groups[i]);
      share_out(definition_.groups[i], groups[i], subprocesses + found.subprocesses.size(), found);
    }
    return found;
  }

 private:
  BatchView map_and_cut(bases::PointsView const& points) {
    Resident& resident = *resident_;
    BatchView const batch = resident.batch_of(points);
    map_points(resident.device, resident.view, batch);
    for (auto const& stage : user_stages_) stage->apply(resident.device, batch.hard);
    return batch;
  }

  /// Also sorts the points that pass into `by_group`.
  BatchView map_and_group(bases::PointsView const& points) {
    BatchView const batch = map_and_cut(points);
    resident_->by_group.group(resident_->components.span(), definition_.groups.size());
    return batch;
  }

  Definition definition_;
  std::vector<std::shared_ptr<UserStage const>> user_stages_;
  std::function<void()> before_batch_;
  std::optional<Resident> resident_;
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
