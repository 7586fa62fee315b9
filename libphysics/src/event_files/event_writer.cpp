#include "wellspring/physics/event_writer.hpp"

#include <filesystem>
#include <numeric>
#include <set>
#include <utility>

#include "event_tags.hpp"
#include "formats.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics {
namespace {

template <class T>
void copy_to_host(Buffer<T> const& from, std::vector<T>& to) {
  if (from.size() > to.capacity()) {
    to.clear();
    to.reserve(from.size() + from.size() / 8);  // showered batches vary in size
  }
  to.resize(from.size());
  from.device().copy_to_host(to.data(), from.data(), from.size() * sizeof(T));
}

class WithoutResonances final : public EventWriter {
 public:
  explicit WithoutResonances(std::unique_ptr<EventWriter> writer) : writer_{std::move(writer)} {}

  void begin(SampleInfo const& sample) override { writer_->begin(sample); }

  void write(HostEvents const& events) override {
    bare_ = events;
    std::vector<std::int16_t> new_places;
    for (std::size_t i = 0; i < bare_.size(); ++i) {
      EventHeader& header = bare_.headers[i];
      std::int16_t kept = 0;
      new_places.clear();
      for (Particle line : events.view().particles(i)) {
        new_places.push_back(0);
        if (line.status == Status::resonance) continue;
        if (line.status == Status::outgoing) {
          line.mother1 = 1;
          line.mother2 = 2;
        }
        bare_.pool[header.first_particle + kept] = line;
        new_places.back() = ++kept;
      }
      header.particle_count = kept;
      if (!bare_.tags.empty()) renumber_particles_in(bare_.tags[i], new_places);
    }
    writer_->write(bare_);
  }

  std::vector<std::string> omissions() const override { return writer_->omissions(); }
  bool transfer(State& state) override { return writer_->transfer(state); }

 private:
  void complete(Overweights const& overweights, std::vector<std::string> const& warnings) override {
    writer_->finish(overweights, warnings);
  }

  std::unique_ptr<EventWriter> writer_;
  HostEvents bare_;
};

std::unique_ptr<EventWriter> writer_of_format(std::string const& path,
                                              WriterOptions const& options) {
  std::string name = lower_case(options.format.empty() ? path : "." + options.format);
  TextTarget const target{path, compression_of(name), options.threads};
  std::error_code unreadable;
  if (name.ends_with(".h5") || name.ends_with(".hdf5")) {
    if (path == "-" || std::filesystem::is_fifo(path, unreadable)) {
      throw InputError("cannot write HDF5 to '" + path + "': a pipe takes .hepmc or .lhe");
    }
    return make_lheh5_writer(path, options.resonances);
  }
  if (target.compression == Compression::gzip) name.resize(name.size() - 3);
  if (name.ends_with(".lhe")) return make_lhe_writer(target);
  if (name.ends_with(".hepmc") || name.ends_with(".hepmc3") ||
      (is_stream(path) && options.format.empty())) {
    return make_hepmc_writer(target);
  }
  if (!options.format.empty()) {
    throw InputError("the format is '" + excerpt(options.format) +
                     "'; it must be h5, lhe, lhe.gz, hepmc or hepmc.gz");
  }
  throw InputError("cannot write events to '" + path +
                   "': the name must end in .h5, .hdf5, .lhe, .lhe.gz, .hepmc or .hepmc.gz");
}

}  // namespace

bool is_stream(std::string const& path) {
  std::error_code unreadable;
  return path == "-" || std::filesystem::is_other(path, unreadable);
}

std::unique_ptr<EventWriter> make_event_writer(std::string const& path,
                                               WriterOptions const& options) {
  auto writer = writer_of_format(path, options);
  if (options.resonances) return writer;
  return std::make_unique<WithoutResonances>(std::move(writer));
}

std::vector<int> process_ids(SampleInfo const& sample) {
  std::vector<int> ids;
  for (auto const& process : sample.processes) {
    if (process.id) ids.push_back(*process.id);
  }
  if (std::set(ids.begin(), ids.end()).size() == sample.processes.size()) return ids;
  ids.resize(sample.processes.size());
  std::iota(ids.begin(), ids.end(), 1);
  return ids;
}

void check_weight_count(SampleInfo const& sample, std::size_t limit, char const* format) {
  if (sample.weight_count() <= limit) return;
  throw InputError("the events have " + std::to_string(sample.weight_count()) +
                   " weights; the limit in " + format + " is " + std::to_string(limit));
}

void check_batch(SampleInfo const& sample, HostEvents const& events) {
  if (events.weight_count != sample.weight_count()) {
    throw Error("events have " + std::to_string(events.weight_count) + " weights, but " +
                std::to_string(sample.weight_count()) + " were named");
  }
  if (!events.tags.empty() && events.tags.size() != events.size()) {
    throw Error("a batch does not have the tags of its own events");
  }
  for (auto const& header : events.headers) {
    auto const refuse = [&](std::string const& reason) {
      throw Error("event " + std::to_string(header.number) + " " + reason);
    };
    if (header.process < 1 || std::cmp_greater(header.process, sample.processes.size())) {
      refuse("is of process " + std::to_string(header.process) + ", which was not declared");
    }
    if (!sample.is_showered() &&
        header.particle_count > sample.processes[header.process - 1].particles) {
      refuse("has more particles than its process declared");
    }
  }
}

void check_count(SampleInfo const& sample, std::uint64_t written) {
  if (written != sample.events) {
    throw Error("a file of " + std::to_string(sample.events) + " events was given " +
                std::to_string(written));
  }
}

BackgroundWriter::BackgroundWriter(std::unique_ptr<EventWriter> writer)
    : writer_{std::move(writer)} {}

void BackgroundWriter::begin(SampleInfo const& sample) { writer_->begin(sample); }

void BackgroundWriter::write(EventBatch const& events) {
  copy_to_host(events.headers, next_.headers);
  copy_to_host(events.pool, next_.pool);
  copy_to_host(events.weights, next_.weights);
  next_.weight_count = events.weight_count;
  next_.tags = events.tags;
  write_next();
}

void BackgroundWriter::write(HostEvents events) {
  next_ = std::move(events);
  write_next();
}

void BackgroundWriter::write_next() {
  wait();
  std::swap(next_, current_);
  pending_ = std::async(std::launch::async, [this] { writer_->write(current_); });
}

void BackgroundWriter::finish(Overweights const& overweights,
                              std::vector<std::string> const& warnings) {
  wait();
  writer_->finish(overweights, warnings);
}

bool BackgroundWriter::transfer(State& state) {
  wait();
  return writer_->transfer(state);
}

void BackgroundWriter::wait() {
  if (pending_.valid()) pending_.get();
}

}  // namespace wellspring::physics
