#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "event_source.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

/// Gives a rank its batches of an event file. It reads the other events too, as the file's
/// checksums and warnings are of them all.
///
/// The file is read in small parts, whose memory is used again, and a few parts ahead of the
/// device.
class InputEvents final : public EventSource {
 public:
  /// Several files are read as their merge. `options` must outlive this.
  InputEvents(std::vector<std::string> paths, physics::ReadFor purpose,
              physics::ReaderOptions const& reading, Options const& options);

  ~InputEvents() override;

  physics::SampleInfo const& sample() const override { return reader_->sample(); }
  void make(Team::Round const& round, physics::EventBatch& events) override;
  std::vector<std::string> omissions() const override { return reader_->omissions(); }
  Survey survey() override;

  /// What it says of its events holds only after the last round.
  physics::EventReader const& reader() const { return *reader_; }
  /// Starts with the first event, which names the file of another generator. Call it before `make`.
  physics::HostEvents const& first();

  /// Of all events so far.
  std::uint64_t trials() const { return trials_; }
  std::uint64_t failed_events() const { return failed_events_; }

 private:
  void read_ahead();
  /// Moves on by up to `most` events of one part, and returns by how many.
  std::size_t advance(std::uint64_t most);
  void skip_to(std::uint64_t place);

  std::vector<std::string> paths_;
  physics::ReadFor purpose_;
  physics::ReaderOptions reading_;
  Options const& options_;
  std::unique_ptr<physics::EventReader> reader_;
  physics::HostEvents part_;
  std::size_t place_in_part_ = 0;
  std::uint64_t place_ = 0, trials_ = 0, failed_events_ = 0;
  struct Part {
    physics::HostEvents events;
    std::shared_future<void> is_read;
  };
  /// The events of all parts so far, whether they are read yet or not.
  std::uint64_t requested_ = 0;
  std::deque<Part> ahead_;
};

}  // namespace wellspring::run
