#include "tree_process.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "estimates.hpp"
#include "expressions/device_expressions.hpp"
#include "result_checks.hpp"
#include "weigh_points.hpp"

namespace wellspring::processes {
namespace {

/// Lists a group's subprocesses, scaled to add up to the group's own, more precise, cross section.
void share_out(ProcessTables const& tables, GroupView const& group, bases::Estimate const& whole,
               bases::Estimate const* parts, CrossSections& found) {
  bases::Estimate sum;
  for (int i = group.subprocesses[0]; i < group.subprocesses[2]; ++i) add(sum, parts[i]);
  double const factor = sum.value != 0 ? whole.value / sum.value : 1;
  for (int i = group.subprocesses[0]; i < group.subprocesses[2]; ++i) {
    found.subprocesses.push_back(
        {tables.subprocess_names[i], {factor * parts[i].value, std::abs(factor) * parts[i].error}});
  }
}

}  // namespace

/// The tables on a device, and the arrays of one batch.
struct TreeProcess::Resident {
  Resident(Device const& on, TreeProcess const& process, ProcessTables const& tables)
      : device{on},
        view{tables.view},
        final_states{on, tables.final_states},
        subprocesses{on, tables.subprocess_views} {
    auto group_views = tables.group_views;
    engine = process.make_engine(on, group_views);
    for (auto const& group : group_views) {
      legs = std::max(legs, group.legs());
      most_terms = std::max(most_terms, group.strong_terms);
    }
    groups.assign(group_views);
    view.groups = groups.data();
    view.subprocesses = subprocesses.data();
    if (tables.pdf) view.pdf = pdf.emplace(on, *tables.pdf).view();
    if (!tables.expressions.program.empty()) {
      expressions.emplace(on, tables.expressions, tables.other_ids);
    }
  }

  BatchView batch_of(bases::PointsView const& points) {
    components.resize(points.size);
    momenta.resize(points.size * legs);
    scales.resize(points.size);
    states.resize(points.size);
    squares.resize(points.size * most_terms);
    return {
        points,
        {points.size, components.data(), final_states.data(), momenta.data(), legs, scales.data()},
        states.data(),
        squares.data(),
        most_terms};
  }

  Device device;
  ProcessView view;
  int legs = 0;
  int most_terms = 1;
  Buffer<GroupView> groups{device};
  Buffer<FinalState> final_states;
  Buffer<SubprocessView> subprocesses;
  std::optional<physics::DevicePdf> pdf;
  std::unique_ptr<Engine> engine;
  std::optional<DeviceExpressions> expressions;
  std::optional<EventBuilder> builder;

  Buffer<std::uint32_t> components{device};
  Buffer<physics::FourVector> momenta{device};
  Buffer<HardScales> scales{device};
  Buffer<PointState> states{device};
  Buffer<double> squares{device};
  Partition by_group{device};
};

TreeProcess::TreeProcess(ProcessSettings const& settings, std::function<void()> before_batch)
    : user_stages_{settings.user_stages}, before_batch_{std::move(before_batch)} {}

TreeProcess::~TreeProcess() = default;

std::vector<bases::Component> TreeProcess::components() const {
  std::vector<bases::Component> components;
  for (auto& part : group_components()) components.push_back(std::move(part.component));
  return components;
}

std::vector<HistogramSpec> TreeProcess::histograms() const {
  Observables const& observables = tables().observables;
  std::vector<HistogramSpec> specs;
  specs.reserve(observables.count);
  for (int i = 0; i < observables.count; ++i) {
    specs.push_back(histogram_of(observables.kinds[i],
                                 static_cast<int>(tables().subprocess_views.size()),
                                 static_cast<int>(tables().group_views.size())));
  }
  return specs;
}

/// Each further parton makes an amplitude about 11 times as costly.
double TreeProcess::cost() const {
  constexpr double phase_space = 1e4, two_jets = 1e4;
  int const power =
      std::ranges::max(tables().group_views, {}, &GroupView::strong_power).strong_power;
  return phase_space + two_jets * std::pow(11.0, power - 2);
}

void TreeProcess::prepare(Device const& device, std::size_t /*capacity*/) {
  if (resident_ && resident_->device == device) return;
  resident_.reset();
  resident_ = std::make_unique<Resident>(device, *this, tables());
}

void TreeProcess::evaluate(bases::Batch const& batch, bases::ResultsView const& results) {
  if (results.wants_observables() && results.columns < 2 * tables().observables.count) {
    throw Error("an integrand that wraps a process must forward has_histogram_factors()");
  }
  if (before_batch_) before_batch_();
  Resident& resident = *resident_;
  BatchView const points = map_and_group(batch.points);
  resident.engine->square(points, resident.by_group, batch.channel_weights);
  weigh_points(resident.device, resident.view, points, resident.by_group.slots(),
               tables().observables, results);
}

void TreeProcess::describe(bases::Batch const& batch, bases::FeaturesView const& features) {
  if (before_batch_) before_batch_();
  resident_->engine->describe(resident_->view, map_and_cut(batch.points), resident_->by_group,
                              batch.channel_weights, feature_count(), features);
}

void TreeProcess::build_events(AcceptedPoints const& accepted, physics::EventBatch& events) {
  Resident& resident = *resident_;
  if (!resident.builder) {
    resident.builder.emplace(resident.device, tables().resonances,
                             static_cast<int>(std::ranges::max(tables().description.particles)),
                             tables().variations, tables().pdf);
  }
  BatchView const points = map_and_group(accepted.points);
  if (resident.by_group.slots().size() != accepted.size()) {
    throw Error("an accepted point fails the cuts: a cut must depend on the point alone");
  }
  ColourFlows const flows = resident.engine->colour_flows(resident.view, points, resident.by_group);
  resident.builder->build(resident.view, points, flows, accepted, events);
}

std::vector<ResultCheck> TreeProcess::result_checks() {
  std::vector<ResultCheck> checks;
  if (auto check = scale_range_check(tables())) {
    check->evaluate = std::bind_front(&TreeProcess::weigh_scales_outside, this);
    checks.push_back(std::move(*check));
  }
  if (components().front().single_precision) {
    checks.push_back({.evaluate = std::bind_front(&TreeProcess::weigh_rounding, this),
                      .max_fraction = 1e-3,
                      .fault = "is the rounding error of mixed arithmetic",
                      .remedy = R"(Set model.arithmetic = "double", or tighten the cuts)",
                      .is_rare = true});
  }
  return checks;
}

void TreeProcess::weigh_scales_outside(bases::Batch const& batch,
                                       bases::ResultsView const& results) {
  Resident& resident = *resident_;
  BatchView const points = map_and_group(batch.points);
  auto const live = resident.by_group.slots();
  resident.engine->square(points, resident.by_group, batch.channel_weights);
  clamp_scales(resident.device, resident.view, points, live, tables().scale_range, results);
  ProcessView unbiased = resident.view;
  unbiased.bias = {};
  weigh_points(resident.device, unbiased, points, live, {}, results);
  keep_marked(resident.device, batch.points.size, results);
}

void TreeProcess::weigh_rounding(bases::Batch const& batch, bases::ResultsView const& results) {
  Resident& resident = *resident_;
  BatchView const points = map_and_group(batch.points);
  auto const live = resident.by_group.slots();
  resident.engine->square(points, resident.by_group, batch.channel_weights);
  weigh_points(resident.device, resident.view, points, live, {}, results);
  resident.engine->square_in_double(points, resident.by_group);
  weigh_points(resident.device, resident.view, points, live, {},
               {.values = results.values + results.stride});
  keep_difference(resident.device, batch.points.size, results);
}

CrossSections TreeProcess::cross_sections(bases::Result const& result) const {
  ProcessTables const& own = tables();
  CrossSections found;
  found.lines.resize(own.description.particles.size());
  std::vector<bases::Estimate> groups(own.group_views.size());
  auto const parts = group_components();
  for (std::size_t i = 0; i < parts.size(); ++i)
    add(groups[parts[i].group], result.components.at(i));
  bases::Estimate const* subprocesses = nullptr;
  for (int i = 0; i < own.observables.count; ++i) {
    bases::Distribution const& histogram = result.histograms.at(i);
    if (own.observables.kinds[i] == Observable::subprocess) {
      subprocesses = &histogram.cell(1);
    } else if (own.observables.kinds[i] == Observable::group) {
      std::copy_n(&histogram.cell(1), groups.size(), groups.begin());  // free of the bias
    } else {
      found.distributions.push_back(histogram);
    }
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    add(found.total, groups[i]);
    add(found.lines[own.group_views[i].line], groups[i]);
    share_out(own, own.group_views[i], groups[i], subprocesses, found);
  }
  return found;
}

BatchView TreeProcess::map_and_cut(bases::PointsView const& points) {
  Resident& resident = *resident_;
  BatchView batch = resident.batch_of(points);
  resident.engine->map(resident.view, batch);
  if (resident.expressions) resident.expressions->apply(resident.view, batch);
  for (auto const& stage : user_stages_) stage->apply(resident.device, batch.hard);
  return batch;
}

BatchView TreeProcess::map_and_group(bases::PointsView const& points) {
  BatchView const batch = map_and_cut(points);
  resident_->by_group.group(resident_->components.span(), resident_->groups.size());
  return batch;
}

}  // namespace wellspring::processes
