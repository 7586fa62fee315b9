#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "bookkeeping.hpp"
#include "merge_target.hpp"
#include "tools/stored_file.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/detail/text_output.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::run {
namespace {

using analysis::Results;
using analysis::WeightResults;

analysis::YodaFile read_own(std::string const& path) {
  if (kind_of(path) != FileKind::histograms) {
    throw InputError("'" + path + "' is no YODA file; a merge takes either events or histograms");
  }
  auto file = analysis::read_yoda(path);
  if (!file.results) {
    throw InputError(fmt::format(
        "cannot merge '{}': it lacks Wellspring's raw sums and trials, or some of them. For "
        "Rivet's files, use rivet-merge",
        path));
  }
  if (file.results->trials == 0 || file.results->events == 0) {
    throw InputError("cannot merge '" + path + "': it has no events");
  }
  return file;
}

/// A user's own analysis writes no record of its run, and is taken as another generator's.
physics::SampleInfo sample_without_record(Results const& results) {
  WeightResults const& nominal = results.weights.front();
  std::uint64_t const events = results.events + results.failed_events;
  physics::SampleInfo sample{
      .events = events,
      .cross_section = nominal.cross_section_pb,
      .error = nominal.error_pb,
      .acceptance = static_cast<double>(events) / static_cast<double>(results.trials),
      .foreign = physics::ForeignOrigin{}};
  for (std::size_t i = 1; i < results.weights.size(); ++i) {
    sample.variation_names.push_back(results.weights[i].name);
  }
  double moments = nominal.sum_w;
  for (auto const& histogram : nominal.histograms) {
    for (auto const& cell : histogram.cells) moments += cell.sum_wx;
  }
  name_foreign_source(sample, {.headers = {{.salt = std::bit_cast<std::uint64_t>(moments)}}});
  return sample;
}

/// The histograms, and both halves of each profile.
template <class Weight>
auto all_histograms(Weight& weight) {
  std::vector<decltype(&weight.histograms.front())> all;
  all.reserve(weight.histograms.size() + 2 * weight.profiles.size());
  for (auto& histogram : weight.histograms) all.push_back(&histogram);
  for (auto& profile : weight.profiles) all.insert(all.end(), {&profile.x, &profile.y});
  return all;
}

/// `factors` has one for each weight. The cross sections are left to the caller.
void add(Results& sum, Results const& part, std::vector<double> const& factors,
         std::string const& path) {
  auto const have_same_bins = [](Histogram const* a, Histogram const* b) {
    return a->spec.name == b->spec.name && a->spec.x.edges == b->spec.x.edges;
  };
  bool const is_first = sum.weights.empty();
  if (is_first) sum.labels = part.labels;
  sum.events += part.events;
  sum.failed_events += part.failed_events;
  sum.trials += part.trials;
  sum.sum_abs_w += std::abs(factors[0]) * part.sum_abs_w;
  for (std::size_t w = 0; w < part.weights.size(); ++w) {
    WeightResults const& from = part.weights[w];
    if (is_first) {
      sum.weights.push_back(
          {.name = from.name, .histograms = from.histograms, .profiles = from.profiles});
      for (Histogram* histogram : all_histograms(sum.weights[w])) {
        std::ranges::fill(histogram->cells, HistogramCell{});
      }
    }
    WeightResults& to = sum.weights.at(w);
    auto const sums = all_histograms(to);
    auto const terms = all_histograms(from);
    if (!std::ranges::equal(sums, terms, have_same_bins)) {
      throw InputError("cannot merge '" + path + "': its histograms are not the other files'");
    }
    to.sum_w += factors[w] * from.sum_w;
    to.sum_w2 += square(factors[w]) * from.sum_w2;
    to.sum_w_nominal += factors[w] * factors[0] * from.sum_w_nominal;
    for (std::size_t h = 0; h < sums.size(); ++h) {
      for (std::size_t i = 0; i < sums[h]->cells.size(); ++i) {
        analysis::add_scaled(sums[h]->cells[i], terms[h]->cells[i], factors[w]);
      }
    }
  }
}

/// The files are read again, one at a time, so that memory does not grow with their number.
Results join(MergePlan::Process const& process) {
  Results sum;
  double trials = 0;
  for (auto const& [input, factor] : process.runs) {
    Results const part = *read_own(input->path).results;
    add(sum, part, std::vector<double>(part.weights.size(), factor), input->path);
    trials += factor * static_cast<double>(part.trials);
    // Each weight's cross section, times the trials, as the events themselves give it.
    WeightResults const& nominal = part.weights.front();
    double const scale =
        nominal.cross_section_pb != 0 ? nominal.sum_w / nominal.cross_section_pb : 0;
    for (std::size_t w = 0; w < part.weights.size(); ++w) {
      sum.weights[w].cross_section_pb += factor * scale * part.weights[w].cross_section_pb;
    }
  }
  // The factors only say how much each run counts: the sums over the trials must remain pb.
  Results joined;
  add(joined, sum,
      std::vector<double>(sum.weights.size(), static_cast<double>(sum.trials) / trials), "");
  for (std::size_t w = 0; w < sum.weights.size(); ++w) {
    joined.weights[w].cross_section_pb = sum.weights[w].cross_section_pb;
  }
  joined.set_cross_section(process.cross_section.value, process.cross_section.error);
  return joined;
}

/// Scales each process to its cross section, so that in pb the histograms add up exactly.
Results stack(MergePlan const& plan) {
  double const trials = std::ceil(static_cast<double>(plan.sample.events) / plan.sample.acceptance);
  Results sum;
  for (auto const& process : plan.processes) {
    Results const part = join(process);
    std::vector<double> factors;
    factors.reserve(part.weights.size());
    for (auto const& weight : part.weights) {
      factors.push_back(trials * weight.cross_section_pb * weight.share_per_weight());
    }
    add(sum, part, factors, process.runs.front().input->path);
    for (std::size_t w = 0; w < part.weights.size(); ++w) {
      WeightResults& weight = sum.weights[w];
      weight.cross_section_pb += part.weights[w].cross_section_pb;
      weight.error_pb = std::hypot(weight.error_pb, part.weights[w].error_pb);
      weight.total_weight = trials * weight.cross_section_pb;
    }
  }
  sum.trials = static_cast<std::uint64_t>(trials);
  return sum;
}

}  // namespace

Summary merge_histograms(std::vector<std::string> const& paths, Target const& target,
                         MergeMode mode, Options const& options) {
  std::string const name = lower_case(target.path);
  if (!target.format.empty() ||
      !(name == "-" || name.ends_with(".yoda") || name.ends_with(".yoda.gz"))) {
    throw InputError("cannot write histograms to '" + target.path +
                     "': the name must end in .yoda or .yoda.gz, and no format can be given");
  }
  require_replaceable(target.path, FileKind::histograms, options);
  TextOutput output{target.path};
  std::vector<MergeInput> inputs;
  for (auto const& path : paths) {
    auto const file = read_own(path);
    auto sample = sample_of(file, path);
    inputs.emplace_back(path, sample ? std::move(*sample) : sample_without_record(*file.results));
    if (inputs.back().card.analysis != inputs.front().card.analysis) {
      refuse_merge(inputs.front(), inputs.back(), "their cards differ in [analysis]");
    }
  }
  MergePlan const plan = plan_merge(inputs, mode, options);
  require_merge_at(target.path, plan, options);
  Results const results = plan.processes.size() == 1 ? join(plan.processes.front()) : stack(plan);

  Summary summary = summary_of(plan.sample, options);
  summary.sample->trials = results.trials;
  warn(plan.sample.warnings, options, summary);
  if (results.failed_events > 0) {
    warn({fmt::format("{} failed events are in no histogram", results.failed_events)}, options,
         summary);
  }
  output.commit(analysis::to_yoda(results, yoda_settings(plan.sample)));
  return summary;
}

}  // namespace wellspring::run
