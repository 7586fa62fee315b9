#pragma once

#include <memory>
#include <optional>
#include <string>

#include "hard_process.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/bases/grid.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/run/detail/replacement.hpp"
#include "wellspring/run/summary.hpp"

// Opens our kinds of file for the tools that only read them.
namespace wellspring::run {

/// By the contents. Whatever is not known counts as events, whose reader says what is wrong.
FileKind kind_of(std::string const& path);

/// Refuses grids and histograms by name. `command` is for that message.
std::unique_ptr<physics::EventReader> open_events(
    std::string const& path, char const* command, physics::ReaderOptions const& options,
    physics::ReadFor purpose = physics::ReadFor::copy);

/// How many events take about 16 MB.
std::size_t events_at_a_time(physics::SampleInfo const& sample);
/// That many, unless the options give a batch size.
std::size_t reading_batch(physics::SampleInfo const& sample, Options const& options);

/// The seed, the card, the cross section and the names of the weights.
Summary summary_of(physics::SampleInfo const& sample, Options const& options);

/// The sample behind one of our YODA files; nothing for another program's, or one without a record.
std::optional<physics::SampleInfo> sample_of(analysis::YodaFile const& file,
                                             std::string const& path);

struct StoredGrid {
  bases::Grid grid;
  /// Nothing for the grid of a user's own function.
  std::optional<Card> card;
  /// Nothing if it cannot be set up here; `obstacle` then says why.
  std::optional<HardProcess> hard;
  std::string obstacle;
  /// Without the process, these are the integrand's own, with any bias that it has.
  processes::CrossSections cross_sections;
};

StoredGrid open_grid(std::string const& path, Options const& options);

}  // namespace wellspring::run
