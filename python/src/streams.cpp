#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <optional>

#include "event_columns.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/run/event_generator.hpp"

namespace wellspring::python {
namespace {

using physics::EventColumns;

/// Batches of events on a device, from a generator or from a file.
class EventStream {
 public:
  EventStream(Device const& device, run::EventGenerator generator)
      : device_{device}, generator_{std::move(generator)} {}
  EventStream(Device const& device, std::unique_ptr<physics::EventReader> reader, std::size_t batch)
      : device_{device}, reader_{std::move(reader)}, batch_{batch} {}

  physics::SampleInfo const& sample() const {
    return reader_ ? reader_->sample() : generator_->sample();
  }

  std::vector<std::string> warnings() {
    nb::gil_scoped_release const no_gil;
    std::scoped_lock const lock{mutex_};
    if (!reader_) return generator_->warnings();
    auto all = reader_->file_warnings();
    for (auto const& warning : reader_->event_warnings()) all.push_back(warning);
    return all;
  }

  /// The fields of the next batch, cut to `most` events; None at a file's end.
  nb::object next(std::uint64_t most, bool final_only, bool on_host) {
    std::optional<EventColumns> columns;
    {
      nb::gil_scoped_release const no_gil;
      std::scoped_lock const lock{mutex_};
      device_.bind_thread();
      physics::EventBatch events{device_};
      if (reader_) {
        events.assign(reader_->read(batch_));
      } else {
        events = generator_->next_batch();
      }
      if (events.size() > 0) {
        columns.emplace(events, std::min<std::uint64_t>(most, events.size()),
                        final_only ? EventColumns::Particles::final : EventColumns::Particles::all);
        if (on_host) move_to_host(*columns);
      }
    }
    return columns ? nb::object{fields_of(std::move(*columns))} : nb::none();
  }

 private:
  Device device_;
  std::optional<run::EventGenerator> generator_;
  std::unique_ptr<physics::EventReader> reader_;
  std::size_t batch_ = 0;
  std::mutex mutex_;
};

/// A name in a file need not be UTF-8.
nb::list texts_of(std::vector<std::string> const& texts) {
  nb::list list;
  for (auto const& text : texts) {
    list.append(nb::steal(
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace")));
  }
  return list;
}

}  // namespace

void bind_streams(nb::module_& module) {
  nb::class_<EventStream>(module, "EventStream")
      .def_static(
          "generate",
          [](Device const& device, nb::bytes const& grid, std::vector<std::string> const& changes,
             std::uint64_t first, std::uint64_t seed, std::size_t batch, bool force) {
            std::string const path = string_of(grid);
            run::Options const options{
                .device = device, .seed = seed, .batch = batch, .force = force};
            nb::gil_scoped_release const no_gil;
            return std::make_unique<EventStream>(
                device, run::EventGenerator{path, options, changes, first});
          })
      .def_static("read",
                  [](Device const& device, nb::bytes const& file, std::size_t batch) {
                    std::string const path = string_of(file);
                    nb::gil_scoped_release const no_gil;
                    return std::make_unique<EventStream>(
                        device, physics::open_event_file(path, physics::ReadFor::copy), batch);
                  })
      .def("next", &EventStream::next)
      .def("warnings", [](EventStream& stream) { return texts_of(stream.warnings()); })
      .def_prop_ro("cross_section", [](EventStream const& of) { return of.sample().cross_section; })
      .def_prop_ro("error", [](EventStream const& of) { return of.sample().error; })
      .def_prop_ro("variation_names",
                   [](EventStream const& of) { return texts_of(of.sample().variation_names); });
}

}  // namespace wellspring::python
