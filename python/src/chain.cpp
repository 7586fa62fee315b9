#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "event_columns.hpp"
#include "wellspring/analysis/results.hpp"
#include "wellspring/run/listener.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::python {
namespace {

class SignalListener final : public run::Listener {
 public:
  void on_points() override { check_signals(); }
  void on_events(std::uint64_t /*done*/, std::uint64_t /*total*/) override { check_signals(); }
};

/// Each histogram's path, its weight's index, its edges, and its cells' sums of weights and of
/// their squares, as fractions of the cross section.
nb::list list_of(analysis::Results const& results) {
  nb::list histograms;
  for (std::size_t weight = 0; weight < results.weights.size(); ++weight) {
    for (auto const& histogram : results.weights[weight].shares()) {
      std::vector<double> sums, squares;
      for (auto const& cell : histogram.cells) {
        sums.push_back(cell.sum_w);
        squares.push_back(cell.sum_w2);
      }
      histograms.append(
          nb::make_tuple(histogram.spec.name, weight, histogram.spec.x.edges, sums, squares));
    }
  }
  return histograms;
}

/// The summary as JSON, the events' columns or None, and the histograms.
nb::tuple run_chain(Device const& device, run::Card const& card, std::uint64_t first,
                    std::uint64_t count, std::uint64_t seed, std::size_t batch,
                    nb::bytes const& events_path, nb::bytes const& yoda_path, bool keep_events,
                    bool force) {
  analysis::Results results;
  EventColumns columns;
  run::Outputs outputs{.events = string_of(events_path),
                       .yoda = string_of(yoda_path),
                       .on_histograms = [&](analysis::Results const& found) { results = found; }};
  if (keep_events) {
    outputs.on_batch = [&](physics::EventBatch const& events) { columns.append(events.to_host()); };
  }
  SignalListener listener;
  run::Options const options{
      .device = device, .seed = seed, .batch = batch, .listener = &listener, .force = force};
  run::Summary summary;
  {
    nb::gil_scoped_release const no_gil;
    summary = run::run_chain(card, {.count = count, .first = first}, outputs, options);
  }
  nb::object events = nb::none();
  if (keep_events) events = std::move(columns).release();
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
}

}  // namespace wellspring::python
