#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "event_source.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::run {

/// Gives a rank its batches of an event file. It reads the other events too, as the file's
/// checksums and warnings are of them all.
class InputEvents final : public EventSource {
 public:
  InputEvents(std::string path, physics::ReadFor purpose);

  physics::SampleInfo const& sample() const override { return reader_->sample(); }
  void make(Team::Round const& round, physics::EventBatch& events) override;
  std::vector<std::string> omissions() const override { return reader_->omissions(); }
  Survey survey() override;

  physics::EventReader const& reader() const { return *reader_; }
  /// The first event, which names the file of another generator. Call it before `make`.
  physics::HostEvents const& first();

  /// Of all events so far.
  std::uint64_t trials() const { return trials_; }
  std::uint64_t failed_events() const { return failed_events_; }

 private:
  physics::HostEvents next(std::uint64_t count);
  void skip_to(std::uint64_t place);

  std::string path_;
  physics::ReadFor purpose_;
  std::unique_ptr<physics::EventReader> reader_;
  physics::HostEvents first_;
  std::uint64_t place_ = 0, trials_ = 0, failed_events_ = 0;
};

}  // namespace wellspring::run
