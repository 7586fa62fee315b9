#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

#include "built_in/definition.hpp"
#include "common/estimates.hpp"
#include "matched_process.hpp"
#include "menlops_parts.hpp"
#include "wellspring/processes/built_in.hpp"
#include "wellspring/processes/detail/merging.hpp"

namespace wellspring::processes {
namespace nlo {
namespace {

template <class T>
void append(std::vector<T>& list, std::vector<T> more) {
  std::ranges::move(more, std::back_inserter(list));
}

/// The tree-level components come first, so that they keep their numbers.
class MenlopsProcess final : public Process {
 public:
  MenlopsProcess(ProcessSettings const& lowest, ProcessSettings const& trees,
                 std::function<void()> const& before_batch)
      : trees_{make_process(trees, before_batch)},
        tree_count_{static_cast<std::uint32_t>(trees_->components().size())},
        matched_{make_matched_process(lowest, before_batch, tree_count_)},
        first_tree_line_{static_cast<int>(lowest.lines.size())} {
    auto const factors = k_factors(lowest);
    Definition const definition{trees};
    // Each group of subprocesses is a component.
    for (SubprocessGroup const& group : definition.groups) {
      component_factors_.push_back(factors[group.line % factors.size()].front());
    }
    for (std::size_t line = 0; line < trees.lines.size(); ++line) {
      auto const& own = factors[line % factors.size()];
      for (double const varied : own) weight_factors_.push_back(varied / own.front());
    }
  }

  Description description() const override {
    Description joined = matched_->description();
    append(joined.particles, trees_->description().particles);
    append(joined.warnings, trees_->description().warnings);
    return joined;
  }

  std::vector<bases::Component> components() const override {
    auto joined = trees_->components();
    append(joined, matched_->components());
    return joined;
  }

  /// The NLO part has the factor 0 in all of them.
  std::vector<HistogramSpec> histograms() const override { return trees_->histograms(); }
  bool has_histogram_factors() const override { return true; }
  double cost() const override { return trees_->cost(); }
  int feature_count() const override { return trees_->feature_count(); }

  void prepare(Device const& device, std::size_t capacity) override {
    trees_->prepare(device, capacity);
    matched_->prepare(device, capacity);
    if (!resident_ || resident_->device != device) resident_.emplace(device, *this);
  }

  void evaluate(bases::Batch const& batch, bases::ResultsView const& results) override {
    Device const& device = resident_->device;
    auto const [tree_part, nlo_part] = split(batch);
    if (tree_part.batch.points.size > 0) {
      trees_->evaluate(tree_part.batch, results);
      scale_values(device, tree_part.batch.points, resident_->component_factors.data(),
                   results.values);
    }
    if (nlo_part.batch.points.size == 0) return;
    matched_->evaluate(nlo_part.batch, nlo_part.of(results));
    for (int column = 0; results.wants_observables() && column < results.columns; ++column) {
      device.zero(results.observables + column * results.stride + nlo_part.first,
                  nlo_part.batch.points.size * sizeof(double));
    }
  }

  void describe(bases::Batch const& batch, bases::FeaturesView const& features) override {
    auto const [tree_part, nlo_part] = split(batch);
    if (tree_part.batch.points.size > 0) trees_->describe(tree_part.batch, features);
    describe_as_live(
        resident_->device, nlo_part.batch.points.size, feature_count(),
        {features.is_live + nlo_part.first, features.features + nlo_part.first, features.stride});
  }

  void build_events(AcceptedPoints const& accepted, physics::EventBatch& events) override {
    resident_->events.build(accepted, events);
  }

  std::vector<ResultCheck> result_checks() override {
    std::vector<ResultCheck> checks;
    for (int const side : {0, 1}) {
      for (ResultCheck check : (side == 0 ? trees_ : matched_)->result_checks()) {
        check.evaluate = [this, side, evaluate = check.evaluate](
                             bases::Batch const& batch, bases::ResultsView const& results) {
          Stretch const part = split(batch)[side];
          if (part.batch.points.size > 0) evaluate(part.batch, part.of(results));
        };
        checks.push_back(std::move(check));
      }
    }
    return checks;
  }

  CrossSections cross_sections(bases::Result const& result) const override {
    bases::Result own;
    own.components.assign(result.components.begin() + tree_count_, result.components.end());
    CrossSections joined = matched_->cross_sections(own);
    CrossSections trees = trees_->cross_sections(result);
    add(joined.total, trees.total);
    append(joined.lines, std::move(trees.lines));
    append(joined.subprocesses, std::move(trees.subprocesses));
    return joined;
  }

 private:
  struct Resident {
    Resident(Device const& on, MenlopsProcess const& process)
        : device{on},
          component_factors{on, process.component_factors_},
          weight_factors{on, process.weight_factors_},
          events{on,
                 {process.trees_.get(), process.first_tree_line_, weight_factors.data()},
                 {process.matched_.get(), 0, nullptr},
                 process.tree_count_,
                 std::ranges::max(process.components(), {}, &bases::Component::dimension).dimension,
                 std::ranges::max(process.description().particles),
                 1 + process.description().variation_names.size()} {}

    Device device;
    Buffer<double> component_factors, weight_factors;
    JoinedEvents events;
  };

  /// The slots of a batch from `first` on.
  struct Stretch {
    std::size_t first;
    bases::Batch batch;

    bases::ResultsView of(bases::ResultsView const& results) const {
      return {.values = results.values + first, .stride = results.stride};
    }
  };

  /// The tree-level points and the NLO ones. Only the first have segments, which the others do not
  /// need.
  std::array<Stretch, 2> split(bases::Batch const& batch) const {
    auto const end =
        std::ranges::lower_bound(batch.segments, tree_count_, {}, &bases::Segment::component);
    std::size_t const size = end == batch.segments.end() ? batch.points.size : end->first;
    bases::PointsView first = batch.points, second = batch.points;
    first.size = size;
    second.size -= size;
    second.coordinates += size;
    second.components += size;
    second.ids += size;
    return {Stretch{0, {first, {batch.segments.begin(), end}}}, Stretch{size, {second, {}}}};
  }

  std::unique_ptr<Process> trees_;
  std::uint32_t tree_count_;
  std::unique_ptr<Process> matched_;
  int first_tree_line_;
  std::vector<double> component_factors_, weight_factors_;
  std::optional<Resident> resident_;
};

}  // namespace
}  // namespace nlo

std::unique_ptr<Process> make_menlops_process(ProcessSettings const& lowest,
                                              ProcessSettings const& trees,
                                              std::function<void()> const& before_batch) {
  return std::make_unique<nlo::MenlopsProcess>(lowest, trees, before_batch);
}

}  // namespace wellspring::processes
