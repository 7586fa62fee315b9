#include "stored_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "sample_record.hpp"

namespace wellspring::run {

FileKind kind_of(std::string const& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    throw InputError(fmt::format("cannot read '{}': {}", path,
                                 error ? error.message() : "it is not a regular file"));
  }
  FileKind const kind = kind_of_contents(path);
  return kind == FileKind::grid || kind == FileKind::histograms ? kind : FileKind::events;
}

std::unique_ptr<physics::EventReader> open_events(std::string const& path, char const* command,
                                                  physics::ReaderOptions const& options,
                                                  physics::ReadFor purpose) {
  if (FileKind const kind = kind_of(path); kind != FileKind::events) {
    throw InputError(fmt::format("'{}' holds {}, and {} needs events", path,
                                 kind == FileKind::grid ? "a grid" : "histograms", command));
  }
  return physics::open_event_file(path, purpose, options);
}

std::size_t reading_batch(physics::SampleInfo const& sample, Options const& options) {
  return options.batch > 0 ? options.batch : events_at_a_time(sample);
}

std::size_t events_at_a_time(physics::SampleInfo const& sample) {
  constexpr std::size_t most_values = 1 << 21, values_a_particle = 8;
  std::size_t particles = sample.is_showered() ? 32 : 0;
  for (auto const& process : sample.processes) particles = std::max(particles, process.particles);
  return std::max<std::size_t>(
      1, most_values / (sample.weight_count() + values_a_particle * (particles + 1)));
}

Summary summary_of(physics::SampleInfo const& sample, Options const& options) {
  Summary summary{
      .device = options.device.name(),
      .cross_section = bases::Estimate{sample.cross_section, sample.error},
      .sample = SampleSummary{.events = sample.events, .weight_names = weight_names(sample)}};
  if (sample.provenance) {
    summary.seed = sample.provenance->shower_seed.value_or(sample.provenance->generation_seed);
    summary.card = sample.provenance->card;
  }
  return summary;
}

std::optional<physics::SampleInfo> sample_of(analysis::YodaFile const& file,
                                             std::string const& path) {
  auto sample = sample_in_yoda(file.settings, path);
  if (!sample || !file.results) return std::nullopt;
  auto const& weights = file.results->weights;
  sample->events = file.results->events + file.results->failed_events;
  sample->cross_section = weights.front().cross_section_pb;
  sample->error = weights.front().error_pb;
  for (std::size_t i = 1; i < weights.size(); ++i) {
    sample->variation_names.push_back(weights[i].name);
  }
  return sample;
}

StoredGrid open_grid(std::string const& path, Options const& options) {
  StoredGrid stored{bases::load_grid(path)};
  bases::Result const& result = stored.grid.result;
  try {
    if (stored.grid.settings.empty()) throw InputError("it is the grid of a user's own function");
    stored.card = stored_card(card_text_of(stored.grid), "its card");
    Card plain = *stored.card;
    plain.process.variations = {};  // they would load every member of the PDF set
    HardProcess hard{plain, {.device = Device::cpu(1), .generated = options.generated}};
    hard.check_pdf_of(stored.grid, path);
    if (hard.process().components().size() != stored.grid.components.size()) {
      throw InputError("its components are not those of this version's process");
    }
    stored.cross_sections = hard.process().cross_sections(result);
    stored.hard.emplace(std::move(hard));
  } catch (InputError const& error) {
    stored.obstacle = error.what();
    stored.cross_sections = {result.integral, {result.integral}, {}, result.histograms};
    for (std::size_t i = 0; i < stored.grid.components.size(); ++i) {
      stored.cross_sections.subprocesses.push_back(
          {stored.grid.components[i].name, result.components.at(i)});
    }
  }
  return stored;
}

}  // namespace wellspring::run
