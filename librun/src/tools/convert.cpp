#include "bookkeeping.hpp"
#include "copy_events.hpp"
#include "final_states.hpp"
#include "sample_record.hpp"
#include "stored_file.hpp"

namespace wellspring::run {

std::unique_ptr<physics::EventWriter> open_target(Target const& target, Options const& options) {
  require_replaceable(target.path, FileKind::events, options);
  return physics::make_event_writer(target.path,
                                    writer_options(target.format, target.resonances, options));
}

Summary copy_events(physics::EventReader& reader, physics::BackgroundWriter& writer,
                    Options const& options) {
  physics::SampleInfo sample = reader.sample();
  physics::HostEvents batch = reader.read(final_state_witnesses);
  name_foreign_source(sample, batch);
  Summary summary = summary_of(sample, options);
  warn(reader.file_warnings(), options, summary);
  warn(reader.omissions(), options, summary);

  writer.begin(sample);
  warn(writer.omissions(), options, summary);
  if (options.listener != nullptr) options.listener->on_events(0, sample.events);
  for (std::uint64_t done = 0; batch.size() > 0;) {
    for (auto const& header : batch.headers) summary.sample->trials += header.trials;
    done += batch.size();
    writer.write(std::move(batch));
    if (options.listener != nullptr) options.listener->on_events(done, sample.events);
    batch = reader.read(reading_batch(sample, options));
  }
  warn(reader.event_warnings(), options, summary);
  writer.finish(reader.overweights(), summary.warnings);
  summary.sample->overweights = reader.overweights();
  summary.sample->failed_events = reader.damaged_events();
  return summary;
}

Summary convert_events(std::string const& path, Target const& target, Options const& options) {
  physics::BackgroundWriter writer{open_target(target, options)};
  return copy_events(*open_events(path, "convert", {.threads = file_threads(options)}), writer,
                     options);
}

}  // namespace wellspring::run
