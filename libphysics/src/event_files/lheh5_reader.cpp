#include "wellspring/physics/detail/lheh5_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <utility>

#include "formats.hpp"
#include "lheh5_cells.hpp"
#include "lheh5_layout.hpp"
#include "line_order.hpp"
#include "origin_clues.hpp"
#include "weight_survey.hpp"

namespace wellspring::physics {
namespace {

using lheh5::Cells;
using lheh5::columns;
using lheh5::known_or;
using lheh5::mismatch;
using lheh5::row_at;

constexpr double largest_whole = 0x1p53;

Particle particle_of(lheh5::ParticleRow const& row, Cells const& cells, double lines) {
  int const status = cells.whole<int>("status", row.status, -9, 3);
  if (!is_accord_status(status)) cells.refuse(fmt::format("status is {}", status));
  return {.momentum = {row.e, row.x, row.y, row.z},
          .mass = row.mass,
          .id = cells.whole<std::int32_t>("id", row.id, -INT32_MAX, INT32_MAX),
          .colour = cells.whole<std::int32_t>("color1", row.colour, -INT32_MAX, INT32_MAX),
          .anticolour = cells.whole<std::int32_t>("color2", row.anticolour, -INT32_MAX, INT32_MAX),
          .status = static_cast<Status>(status),
          .mother1 = cells.whole<std::int16_t>("mother1", row.mother1, 0, lines),
          .mother2 = cells.whole<std::int16_t>("mother2", row.mother2, 0, lines),
          .spin = row.spin,
          .lifetime = as_float(row.lifetime)};
}

void fill_unknown_particle_cells(double* values) {
  auto row = row_at<lheh5::ParticleRow>(values);
  row.lifetime = known_or(row.lifetime, 0);
  row.spin = known_or(row.spin, Spin{});
  std::memcpy(values, &row, sizeof row);
}

/// A row that was never filled has no particles, no weights and no trials.
void fill_unknown_event_cells(double* values, std::size_t width) {
  auto row = row_at<lheh5::EventRow>(values);
  row.particles = known_or(row.particles, 0);
  if (row.particles == 0) {
    row.process = known_or(row.process, 0);
    row.start = 0;
    std::replace_if(values, values + width, [](double value) { return std::isnan(value); }, 0);
  }
  row.trials = known_or(row.trials, row.particles == 0 ? 0 : 1);
  row.scale = known_or(row.scale, 0);
  row.fscale = known_or(row.fscale, row.scale);
  row.rscale = known_or(row.rscale, row.scale);
  row.alpha_qed = known_or(row.alpha_qed, 0);
  row.alpha_qcd = known_or(row.alpha_qcd, 0);
  std::memcpy(values, &row, sizeof row);
}

/// Sherpa writes a row of weight 0, with empty particles, for trials that gave no event.
bool is_no_event(ConstEventsView const& rows, std::size_t row) {
  auto const weights = rows.weights(row);
  return rows.headers[row].particle_count == 0 &&
         std::all_of(weights.begin(), weights.end(), [](double weight) { return weight == 0; });
}

EventHeader header_of(lheh5::EventRow const& row, Cells const& cells, std::size_t processes,
                      std::map<double, int> const& process_of_id) {
  auto const named = process_of_id.find(row.process);
  // Some programs write 0 for their only process.
  int const process = named != process_of_id.end()
                          ? named->second
                          : std::max(cells.whole<int>("pid", row.process, 0, processes), 1);
  return {.trials = cells.whole<std::uint64_t>("trials", row.trials, 0, largest_whole),
          .particle_count = cells.whole<std::uint32_t>("nparticles", row.particles, 0,
                                                       EventReader::max_particles),
          .process = process,
          .scale = row.scale,
          .factorisation_scale = row.fscale,
          .renormalisation_scale = row.rscale,
          .alpha_qed = row.alpha_qed,
          .alpha_qcd = row.alpha_qcd};
}

/// The most that one of these events takes in our /particles, with its padding.
std::size_t rows_an_event(SampleInfo const& sample, HostEvents const& events) {
  std::size_t rows = 1;
  for (auto const& process : sample.processes) rows = std::max(rows, process.particles);
  for (auto const& header : events.headers)
    rows = std::max<std::size_t>(rows, header.particle_count);
  return rows;
}

}  // namespace

Lheh5Reader::Lheh5Reader(std::string const& path, ReadFor purpose)
    : Lheh5Reader{path, path, purpose, 0} {}

Lheh5Reader::Lheh5Reader(std::string const& path, std::string const& unpacked, ReadFor purpose,
                         int threads)
    : EventReader{path, "LHEH5", purpose},
      file_{Hdf5File::open(unpacked, path)},
      threads_{reading_threads(unpacked, threads)},
      file_bytes_{std::filesystem::file_size(unpacked)} {
  for (char const* table : {"/events", "/particles", "/version", "/init", "/procInfo"}) {
    if (!file_.contains(table)) refuse(fmt::format("it is no event file, as it lacks {}", table));
  }
  auto const version = file_.read<std::int32_t>("/version");
  if (version.size() != 3 || version[0] != 2) refuse("its layout is not version 2 of LHEH5");
  read_run_tables();
  if (version[1] == 0 && version[2] == 0) sample_.unit_weight *= lheh5::pb_gev2;

  auto const names = file_.read_labels("/events");
  std::size_t const first_variation = columns<lheh5::EventRow> + 1;
  if (names.size() < first_variation || names.size() >= first_variation + max_weights) {
    refuse(fmt::format("/events names {} columns; it needs 9, and from 1 to {} weights",
                       names.size(), max_weights));
  }
  sample_.variation_names.assign(names.begin() + first_variation, names.end());
  sample_.events = event_rows_ = rows_of("/events", names.size());
  particle_rows_ = rows_of("/particles", columns<lheh5::ParticleRow>);

  if (file_.contains("/wellspring")) {
    read_provenance();
    take_matching("");
  } else {
    sample_.foreign.emplace();
    survey();
  }
}

std::string Lheh5Reader::name_of_place(std::uint64_t place) const {
  return fmt::format("row {} of /events", place);
}

void Lheh5Reader::refuse(std::string const& reason) const {
  throw InputError(fmt::format("cannot read events from '{}': {}", file_.name(), reason));
}

std::size_t Lheh5Reader::rows_of(std::string const& table, std::size_t width) const {
  constexpr double best_compression = 100;
  auto const shape = file_.shape(table);
  if (shape.size() != 2 || shape[1] != width) {
    refuse(fmt::format("{} is not a table of {} columns", table, width));
  }
  if (static_cast<double>(shape[0]) * width * sizeof(double) > best_compression * file_bytes_) {
    refuse(fmt::format("{} claims {} rows, which the file cannot hold", table, shape[0]));
  }
  return shape[0];
}

void Lheh5Reader::check_tables() {
  constexpr char const* names[] = {"/wellspring/event_numbers", "/events", "/particles"};
  for (std::size_t i = 0; i < checksums_.size(); ++i) {
    if (checksums_[i].value() != stated_checksums_[i]) report_damage(mismatch(names[i]));
  }
}

std::size_t Lheh5Reader::rows_at_a_time() const {
  std::size_t const values =
      columns<lheh5::EventRow> + sample_.weight_count() +
      columns<lheh5::ParticleRow> * (1 + particle_rows_ / std::max<std::size_t>(event_rows_, 1));
  return std::max<std::size_t>(1, (1 << 18) / values);
}

void Lheh5Reader::survey() {
  WeightSurvey weights{sample_.processes.size()};
  EventClues clues;
  bool has_uneven_trials = false;
  int process = 1;
  std::vector<std::string> faults;
  std::vector<Particle> lines;
  while (next_row_ < event_rows_) {
    HostEvents const batch = read_rows(rows_at_a_time(), faults);
    auto const rows = batch.view();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      EventHeader const& header = rows.headers[i];
      last_trials_ += header.trials;
      if (last_trials_ > INT64_MAX) refuse("its events have over 2^63 trials");
      if (is_no_event(rows, i)) continue;
      process = header.process;
      has_uneven_trials = has_uneven_trials || last_trials_ != 1;
      weights.add(process, rows.weights(i)[0], std::exchange(last_trials_, 0),
                  header.particle_count);
      lines.assign(rows.particles(i).begin(), rows.particles(i).end());
      clues.add(clue_of(lines));
    }
  }
  next_row_ = next_particle_row_ = 0;
  weights.add_trials(process, last_trials_);
  // This format's programs write strategy 1 for weights that are to be divided by all trials.
  bool const counts_trials =
      has_uneven_trials || last_trials_ > 0 || (states_trials_ && std::abs(strategy_) == 1);
  take(weights.normalise(sample_, {strategy_, counts_trials}, path_));
  take_matching(has_nlo_process_ ? unnamed_nlo_matching : clues.matching());
  sample_.numbers = {0, sample_.events};
  if (has_nlo_process_) {
    omissions_.emplace_back("npNLO and the counter-events of NLO matching are not kept");
  }
}

HostEvents Lheh5Reader::read(std::size_t count) {
  count = std::min<std::uint64_t>(count, sample_.events - next_event_);
  std::vector<std::string> faults;
  if (!sample_.foreign) {
    HostEvents events = read_rows(count, faults);
    for (std::size_t i = 0; i < count; ++i) sum_of_weights_ += events.view().weights(i)[0];
    next_event_ += count;
    return events;
  }

  HostEvents events{.weight_count = sample_.weight_count()};
  std::vector<Particle> lines;
  while (events.size() < count) {
    if (next_row_ == event_rows_) refuse("it has changed while it was read");
    std::uint64_t const first_row = next_row_;
    HostEvents const batch = read_rows(std::min(count - events.size(), rows_at_a_time()), faults);
    auto const rows = batch.view();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      EventHeader header = rows.headers[i];
      if (!sample_.provenance) {
        waiting_trials_ += header.trials;
        if (is_no_event(rows, i)) continue;
        header.number = next_event_;
        header.trials = std::exchange(waiting_trials_, 0);
      }
      if (++next_event_ == sample_.events) header.trials += last_trials_;
      double const factor = factors_.empty() ? 1 : factors_[header.process - 1];
      for (double const weight : rows.weights(i)) events.weights.push_back(factor * weight);
      lines.assign(rows.particles(i).begin(), rows.particles(i).end());
      EventFindings found{first_row + i, rows.weights(i)[0], std::move(faults[i])};
      if (!header.failed && found.fault.empty()) adopt(header, lines, found);
      judge(header, found);
      append(header, lines, events);
    }
  }
  return events;
}

HostEvents Lheh5Reader::read_rows(std::size_t count, std::vector<std::string>& faults) {
  count = std::min<std::uint64_t>(count, event_rows_ - next_row_);
  std::size_t const width = columns<lheh5::EventRow> + sample_.weight_count();
  std::vector<double> table(count * width);
  file_.read_rows("/events", next_row_, count, table.data());
  std::vector<std::uint64_t> numbers(count);
  if (sample_.provenance) {
    file_.read_rows("/wellspring/event_numbers", next_row_, count, numbers.data());
  }

  HostEvents events{.weight_count = sample_.weight_count()};
  faults.assign(count, {});
  events.headers.reserve(count);
  events.weights.reserve(count * events.weight_count);
  std::vector<std::size_t> starts;
  starts.reserve(count);
  std::size_t lines = 0;
  for (std::size_t i = 0; i < count; ++i) {
    double* const values = &table[i * width];
    Cells const cells{file_, "/events", next_row_ + i};
    if (!sample_.provenance) {
      states_trials_ = states_trials_ || row_at<lheh5::EventRow>(values).trials > 0;
      fill_unknown_event_cells(values, width);
      for (std::size_t column = columns<lheh5::EventRow> + 1; column < width; ++column) {
        if (!std::isnan(values[column])) continue;
        values[column] = values[columns<lheh5::EventRow>];
        faults[i] = "one of its weights is missing";
      }
    }
    cells.expect_finite(values, width);
    auto const row = row_at<lheh5::EventRow>(values);
    EventHeader& header = events.headers.emplace_back(
        header_of(row, cells, sample_.processes.size(), process_of_id_));
    header.number = numbers[i];
    header.failed = std::ranges::binary_search(failed_numbers_, numbers[i]);
    starts.push_back(
        !sample_.provenance && header.particle_count == 0
            ? next_particle_row_
            : cells.whole<std::size_t>("start", row.start, next_particle_row_,
                                       static_cast<double>(particle_rows_) - row.particles));
    next_particle_row_ = starts.back() + header.particle_count;
    header.first_particle = static_cast<std::uint32_t>(lines);
    lines += header.particle_count;
    events.weights.insert(events.weights.end(), values + columns<lheh5::EventRow>, values + width);
  }
  if (lines > UINT32_MAX) refuse("a batch has over 2^32 particles; use a smaller one");
  events.pool.resize(lines);
  if (count > 0) read_particles(starts, events, faults);
  next_row_ += count;
  if (stated_checksums_.empty()) return events;
  checksums_[lheh5::numbers].add(bytes_of(numbers));
  checksums_[lheh5::events].add(bytes_of(table));
  if (next_row_ == event_rows_) check_tables();
  return events;
}

void Lheh5Reader::read_particles(std::vector<std::size_t> const& starts, HostEvents& events,
                                 std::vector<std::string>& faults) {
  constexpr std::size_t width = columns<lheh5::ParticleRow>;
  std::size_t first = starts.front(), end = next_particle_row_;
  if (!stated_checksums_.empty()) {  // which cover the padding too
    first = checksums_[lheh5::particles].bytes() / sizeof(lheh5::ParticleRow);
    if (next_row_ + starts.size() == event_rows_) end = particle_rows_;
  }
  std::size_t const rows = end - first;
  // Damage to a start could otherwise make a batch as large as the file.
  if (!stated_checksums_.empty() && rows > (starts.size() + 1) * rows_an_event(sample_, events)) {
    refuse(mismatch("/events"));
  }

  // Each piece has the rows from its first event's to the next piece's.
  constexpr std::size_t rows_a_piece = 1 << 13;
  std::vector<std::size_t> first_events{0}, first_rows{first};
  for (std::size_t i = 1; i < starts.size(); ++i) {
    if (starts[i] < first_rows.back() + rows_a_piece) continue;
    first_events.push_back(i);
    first_rows.push_back(starts[i]);
  }
  std::vector<Checksum> checksums(first_events.size());
  first_events.push_back(starts.size());
  first_rows.push_back(end);
  threads_.for_ranges(checksums.size(), [&](std::size_t begin, std::size_t stop) {
    std::vector<double> table;
    for (std::size_t piece = begin; piece < stop; ++piece) {
      table.resize((first_rows[piece + 1] - first_rows[piece]) * width);
      file_.read_rows("/particles", first_rows[piece], table.size() / width, table.data());
      if (!stated_checksums_.empty()) checksums[piece].add(bytes_of(table));
      for (std::size_t i = first_events[piece]; i < first_events[piece + 1]; ++i) {
        EventHeader& header = events.headers[i];
        convert_particles(table.data() + (starts[i] - first_rows[piece]) * width, starts[i], header,
                          events.pool.data() + header.first_particle, faults[i]);
      }
    }
  });
  for (Checksum const& checksum : checksums) checksums_[lheh5::particles].add(checksum);
}

void Lheh5Reader::convert_particles(double* rows, std::size_t first_row, EventHeader& header,
                                    Particle* particles, std::string& fault) const {
  constexpr std::size_t width = columns<lheh5::ParticleRow>;
  try {
    for (std::size_t i = 0; i < header.particle_count; ++i) {
      double* const values = rows + i * width;
      Cells const cells{file_, "/particles", first_row + i};
      if (!sample_.provenance) fill_unknown_particle_cells(values);
      cells.expect_finite(values, width);
      particles[i] = particle_of(row_at<lheh5::ParticleRow>(values), cells, header.particle_count);
    }
  } catch (InputError const& error) {
    if (sample_.provenance) throw;
    header.particle_count = 0;
    fault = error.what();
  }
}

}  // namespace wellspring::physics
