#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "event_columns.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/run/listener.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::python {
namespace {

class SignalListener final : public run::Listener {
 public:
  void on_points() override { check_signals(); }
  void on_events(std::uint64_t /*done*/, std::uint64_t /*total*/) override { check_signals(); }
};

/// `cell(i)` gives a cell's value and its variance.
template <class Cell>
nb::dict bins_of(Histogram const& bins, analysis::Results const& results, Cell const& cell) {
  std::vector<double> values, variances, counts;
  for (std::size_t i = 0; i < bins.cells.size(); ++i) {
    auto const [value, variance] = cell(i);
    values.push_back(value);
    variances.push_back(variance);
    counts.push_back(bins.cell(i).sum_w2 > 0 ? square(bins.cell(i).sum_w) / bins.cell(i).sum_w2
                                             : 0);
  }
  auto const labels = results.labels.find(bins.spec.name);
  nb::dict fields;
  fields["path"] = bins.spec.name;
  fields["edges"] = bins.spec.x.edges;
  fields["values"] = values;
  fields["variances"] = variances;
  fields["counts"] = counts;
  fields["title"] = labels != results.labels.end() ? labels->second.title : "";
  fields["label"] = labels != results.labels.end() ? labels->second.x : "";
  return fields;
}

/// For each weight its name, its cross section, its histograms as fractions of that, and its
/// profiles.
nb::list list_of(analysis::Results const& results) {
  nb::list weights;
  for (auto const& weight : results.weights) {
    nb::list histograms, profiles;
    for (auto const& histogram : weight.shares()) {
      histograms.append(bins_of(histogram, results, [&](std::size_t i) {
        return std::pair{histogram.cell(i).sum_w, histogram.cell(i).sum_w2};
      }));
    }
    for (auto const& profile : weight.profiles) {
      profiles.append(bins_of(profile.x, results, [&](std::size_t i) {
        return std::pair{profile.mean(i), square(profile.error(i))};
      }));
    }
    weights.append(nb::make_tuple(weight.name, weight.cross_section_pb, histograms, profiles));
  }
  return weights;
}

nb::list read_histograms(nb::bytes const& path) {
  auto const file = analysis::read_yoda(string_of(path));
  if (file.results) return list_of(*file.results);
  throw InputError("'" + string_of(path) + "' is not one of Wellspring's YODA files");
}

void integrate_card(Device const& device, run::Card const& card, nb::bytes const& grid,
                    std::uint64_t seed, bool force) {
  std::string const path = string_of(grid);
  SignalListener listener;
  nb::gil_scoped_release const no_gil;
  run::run_bases(card, path,
                 {.device = device, .seed = seed, .listener = &listener, .force = force});
}

/// The summary as JSON, the fields of each batch of events, and the histograms.
nb::tuple run_chain(Device const& device, run::Card const& card, std::uint64_t first,
                    std::uint64_t count, std::uint64_t seed, std::size_t batch,
                    nb::bytes const& events_path, nb::bytes const& yoda_path, bool keep_events,
                    bool force) {
  analysis::Results results;
  std::vector<physics::EventColumns> batches;
  run::Outputs outputs{.events = string_of(events_path),
                       .yoda = string_of(yoda_path),
                       .on_histograms = [&](analysis::Results const& found) { results = found; }};
  if (keep_events) {
    outputs.on_batch = [&](physics::EventBatch const& events) {
      move_to_host(batches.emplace_back(events, events.size()));
    };
  }
  SignalListener listener;
  run::Options const options{
      .device = device, .seed = seed, .batch = batch, .listener = &listener, .force = force};
  run::Summary summary;
  {
    nb::gil_scoped_release const no_gil;
    summary = run::run_chain(card, {.count = count, .first = first}, outputs, options);
  }
  nb::list events;
  for (auto& columns : batches) events.append(fields_of(std::move(columns)));
  return nb::make_tuple(run::to_json(summary), events, list_of(results));
}

}  // namespace

void bind_chain(nb::module_& module) {
  using Changes = std::vector<std::string>;
  nb::class_<run::Card>(module, "Card")
      .def_static("read",
                  [](nb::bytes const& path, Changes const& changes) {
                    return run::read_card(string_of(path), changes);
                  })
      .def_static("parse", [](std::string const& text, Changes const& changes) {
        return run::parse_card(text, "the card", changes);
      });
  module.def("run_chain", run_chain);
  module.def("integrate_card", integrate_card);
  module.def("read_histograms", read_histograms);
}

}  // namespace wellspring::python
