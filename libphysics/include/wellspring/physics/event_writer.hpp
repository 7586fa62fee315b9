#pragma once

#include <future>
#include <memory>
#include <string>
#include <vector>

#include "wellspring/physics/event.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring {
class State;
}

namespace wellspring::physics {

/// Streams a sample into a file, in fixed memory: begin, write each batch, finish.
/// The file appears under its name in `finish`; until then an older one stays whole.
class EventWriter {
 public:
  virtual ~EventWriter() = default;
  virtual void begin(SampleInfo const& sample) = 0;
  virtual void write(HostEvents const& events) = 0;
  /// `warnings` are those that arose after `begin`. The file keeps them with the sample's.
  void finish(Overweights const& overweights, std::vector<std::string> const& warnings = {}) {
    complete(overweights, warnings);
  }
  /// After `begin`: what the events have that this format has no place for, a sentence each.
  virtual std::vector<std::string> omissions() const { return {}; }
  /// After `begin`, and before the last batch. Saving keeps the unfinished file for a later run.
  /// Restoring goes on with that file, and returns false, with nothing changed, if it is gone.
  virtual bool transfer(State& state) = 0;

 private:
  virtual void complete(Overweights const& overweights,
                        std::vector<std::string> const& warnings) = 0;
};

struct WriterOptions {
  /// Such as "lhe.gz": it takes the place of the name's extension.
  std::string format = {};
  /// The threads that format and compress text; 0 takes every core.
  int threads = 0;
  /// False leaves decayed particles out, since Sherpa's LHEH5 reader takes each for a leg.
  bool resonances = true;
};

/// The writer for a name that ends in .h5, .hdf5, .lhe, .hepmc or .hepmc3; the text formats may
/// add .gz. The name "-" is standard output. It gets HepMC3, as does a pipe with no such ending.
/// Throws InputError for any other name, and for a path that cannot be written.
std::unique_ptr<EventWriter> make_event_writer(std::string const& path,
                                               WriterOptions const& options = {});

/// Whether the name is that of standard output, a pipe or a device, which cannot be written again.
bool is_stream(std::string const& path);

/// Lets another thread write one batch while the caller computes the next.
class BackgroundWriter {
 public:
  explicit BackgroundWriter(std::unique_ptr<EventWriter> writer);
  BackgroundWriter(BackgroundWriter const&) = delete;
  BackgroundWriter& operator=(BackgroundWriter const&) = delete;

  void begin(SampleInfo const& sample);
  /// Each waits for the batch before, and throws if that could not be written.
  void write(EventBatch const& events);
  void write(HostEvents events);
  void finish(Overweights const& overweights, std::vector<std::string> const& warnings = {});
  std::vector<std::string> omissions() const { return writer_->omissions(); }
  bool transfer(State& state);

 private:
  void write_next();
  void wait();

  std::unique_ptr<EventWriter> writer_;
  /// The two take turns, since fresh memory costs more than the copy into it.
  HostEvents next_, current_;
  std::future<void> pending_;  // last, so that its destructor waits before the rest goes
};

}  // namespace wellspring::physics
