#include "wellspring/physics/event_writer.hpp"

#include <filesystem>
#include <utility>

#include "formats.hpp"
#include "wellspring/core/text_input.hpp"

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

}  // namespace

bool is_stream(std::string const& path) {
  std::error_code unreadable;
  return path == "-" || std::filesystem::is_other(path, unreadable);
}

std::unique_ptr<EventWriter> make_event_writer(std::string const& path,
                                               WriterOptions const& options) {
  std::string name = lower_case(options.format.empty() ? path : "." + options.format);
  TextTarget const target{path, compression_of(name), options.threads};
  std::error_code unreadable;
  if (name.ends_with(".h5") || name.ends_with(".hdf5")) {
    if (path == "-" || std::filesystem::is_fifo(path, unreadable)) {
      throw InputError("cannot write HDF5 to '" + path + "': a pipe takes .hepmc or .lhe");
    }
    return make_lheh5_writer(path);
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

void check_batch(SampleInfo const& sample, HostEvents const& events) {
  if (events.weight_count != sample.weight_count()) {
    throw Error("events have " + std::to_string(events.weight_count) + " weights, but " +
                std::to_string(sample.weight_count()) + " were named");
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

void BackgroundWriter::finish(Overweights const& overweights) {
  wait();
  writer_->finish(overweights);
}

bool BackgroundWriter::transfer(State& state) {
  wait();
  return writer_->transfer(state);
}

void BackgroundWriter::wait() {
  if (pending_.valid()) pending_.get();
}

}  // namespace wellspring::physics
