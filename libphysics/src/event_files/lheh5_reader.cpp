#include "wellspring/physics/lheh5_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <numeric>

#include "formats.hpp"
#include "lheh5_layout.hpp"
#include "line_order.hpp"
#include "weight_survey.hpp"

namespace wellspring::physics {
namespace {

using lheh5::columns;

constexpr double largest_whole = 0x1p53;

template <class Row>
Row row_at(double const* values) {
  Row row;
  std::memcpy(&row, values, sizeof row);
  return row;
}

bool all_finite(double const* values, std::size_t count) {
  return std::all_of(values, values + count, [](double value) { return std::isfinite(value); });
}

/// Converts the cells of one row, and names the row if one is out of range.
struct Cells {
  Hdf5File const& file;
  char const* table;
  std::size_t row;

  template <class Integer>
  Integer whole(char const* column, double value, double low, double high) const {
    if (!(value >= low && value <= high) || value != std::floor(value)) {
      refuse(fmt::format("{} is {}; it must be a whole number from {} to {}", column, value, low,
                         high));
    }
    return static_cast<Integer>(value);
  }

  void expect_finite(double const* values, std::size_t count) const {
    if (!all_finite(values, count)) refuse("a number is not finite");
  }

  [[noreturn]] void refuse(std::string const& reason) const {
    throw InputError(fmt::format("'{}', row {} of {}: {}", file.name(), row, table, reason));
  }
};

Particle particle_of(lheh5::ParticleRow const& row, Cells const& cells, double lines) {
  int const status = cells.whole<int>("status", row.status, -9, 3);
  if (!is_accord_status(status)) cells.refuse(fmt::format("status is {}", status));
  return {.momentum = {row.e, row.x, row.y, row.z},
          .mass = row.mass,
          .id = cells.whole<std::int32_t>("id", row.id, -INT32_MAX, INT32_MAX),
          .colour = cells.whole<std::int32_t>("color1", row.colour, 0, INT32_MAX),
          .anticolour = cells.whole<std::int32_t>("color2", row.anticolour, 0, INT32_MAX),
          .status = static_cast<Status>(status),
          .mother1 = cells.whole<std::int16_t>("mother1", row.mother1, 0, lines),
          .mother2 = cells.whole<std::int16_t>("mother2", row.mother2, 0, lines),
          .spin = static_cast<float>(row.spin)};
}

EventHeader header_of(double const* values, Cells const& cells, std::size_t processes) {
  auto const row = row_at<lheh5::EventRow>(values);
  return {.trials = cells.whole<std::uint64_t>("trials", row.trials, 0, largest_whole),
          .particle_count = cells.whole<std::uint32_t>("nparticles", row.particles, 0,
                                                       EventReader::max_particles),
          // Some programs write 0 for their only process.
          .process = std::max(cells.whole<int>("pid", row.process, 0, processes), 1),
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

std::string mismatch(char const* part) {
  return fmt::format(
      "it is damaged, as {} does not match its checksum. If it was changed on purpose, delete "
      "/wellspring/checksums",
      part);
}

template <class T>
T read_value(Hdf5File const& file, std::string const& name) {
  auto const values = file.read<T>("/wellspring/" + name);
  if (values.size() != 1) {
    throw InputError(fmt::format("'{}': /wellspring/{} must be one number", file.name(), name));
  }
  return values.front();
}

}  // namespace

Lheh5Reader::Lheh5Reader(std::string const& path, ReadFor purpose)
    : EventReader{path, "LHEH5", purpose},
      file_{Hdf5File::open(path)},
      file_bytes_{std::filesystem::file_size(path)} {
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
  sample_.events = rows_of("/events", names.size());
  particle_rows_ = rows_of("/particles", columns<lheh5::ParticleRow>);

  if (file_.contains("/wellspring")) {
    read_provenance();
  } else {
    sample_.foreign = {has_nlo_process_ ? "another program's NLO matching" : ""};
    survey();
  }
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

void Lheh5Reader::read_run_tables() {
  auto const init_values = file_.read<double>("/init");
  if (init_values.size() != columns<lheh5::InitRow>) refuse("/init does not have 10 numbers");
  auto const init = row_at<lheh5::InitRow>(init_values.data());
  Cells const init_cells{file_, "/init", 0};
  init_cells.expect_finite(init_values.data(), init_values.size());
  for (int beam : {0, 1}) {
    sample_.beams.id[beam] = init_cells.whole<int>("a beam", init.beam[beam], -1e9, 2e9);
    sample_.beams.energy[beam] = init.energy[beam];
    if (init.energy[beam] <= 0) init_cells.refuse("a beam's energy is not positive");
  }
  sample_.pdf_id = init_cells.whole<int>("PDFsetA", init.pdf_set[0], -1, INT32_MAX);
  sample_.pdf_id = std::max(sample_.pdf_id, 0);
  strategy_ = init_cells.whole<int>("weightingStrategy", init.strategy, -4, 4);

  constexpr std::size_t width = columns<lheh5::ProcessRow>;
  std::size_t const processes = rows_of("/procInfo", width);
  if (processes < 1 || processes > max_processes) {
    refuse(fmt::format("it has {} processes; it may have from 1 to {}", processes, max_processes));
  }
  auto const values = file_.read<double>("/procInfo");
  for (std::size_t i = 0; i < processes; ++i) {
    Cells const cells{file_, "/procInfo", i};
    cells.expect_finite(&values[i * width], width);
    auto const row = row_at<lheh5::ProcessRow>(&values[i * width]);
    double const particles = std::max(row.lo_particles, row.nlo_particles + 1);
    sample_.processes.push_back({row.cross_section, row.error,
                                 cells.whole<std::size_t>("npLO", particles, 0, max_particles)});
    has_nlo_process_ = has_nlo_process_ || row.nlo_particles > 0;
    sample_.cross_section += row.cross_section;
    sample_.error = std::hypot(sample_.error, row.error);
    sample_.unit_weight += row.unit_weight;
  }
}

void Lheh5Reader::read_provenance() {
  auto const format = read_value<std::uint32_t>(file_, "format_version");
  if (format > format_version) refuse(newer_format(format));
  Provenance provenance{.version = file_.read_text("/wellspring/version"),
                        .card = file_.read_text("/wellspring/card"),
                        .integration_seed = read_value<std::uint64_t>(file_, "integration_seed"),
                        .generation_seed = read_value<std::uint64_t>(file_, "generation_seed"),
                        .pdf_hash = read_value<std::uint64_t>(file_, "pdf_hash")};
  if (file_.contains("/wellspring/shower_seed")) {
    provenance.shower_seed = read_value<std::uint64_t>(file_, "shower_seed");
  }
  if (file_.contains("/wellspring/parts")) provenance.parts = file_.read_text("/wellspring/parts");
  if (file_.contains("/wellspring/foreign_matching")) {
    sample_.foreign = {file_.read_text("/wellspring/foreign_matching")};
  }
  sample_.provenance = std::move(provenance);
  sample_.cross_section = read_value<double>(file_, "cross_section");
  sample_.error = read_value<double>(file_, "error");
  sample_.acceptance = read_value<double>(file_, "acceptance");
  if (!(sample_.acceptance > 0) || !std::isfinite(sample_.acceptance)) {
    refuse("/wellspring/acceptance is not a positive number");
  }
  overweights_ = {read_value<std::uint64_t>(file_, "overweight_events"),
                  read_value<double>(file_, "overweight_share")};
  if (file_.shape("/wellspring/event_numbers") != Hdf5File::Shape{sample_.events}) {
    refuse("/wellspring/event_numbers does not have one number an event");
  }
  if (sample_.events > 0) {
    file_.read_rows("/wellspring/event_numbers", 0, 1, &sample_.numbers.first);
    file_.read_rows("/wellspring/event_numbers", sample_.events - 1, 1, &sample_.numbers.end);
    ++sample_.numbers.end;
  }
  if (file_.contains("/wellspring/failed_events")) {
    failed_numbers_ = file_.read<std::uint64_t>("/wellspring/failed_events");
    std::ranges::sort(failed_numbers_);
  }
  if (file_.contains("/wellspring/checksums")) check_run();
}

void Lheh5Reader::check_run() {
  stated_checksums_ = file_.read<std::uint32_t>("/wellspring/checksums");
  if (stated_checksums_.size() != lheh5::part_count) refuse("/wellspring/checksums is damaged");
  if (lheh5::run_checksum(file_, sample_.numbers) != stated_checksums_[lheh5::run]) {
    report_damage(mismatch("the description of its run"));
  }
}

void Lheh5Reader::check_tables() {
  constexpr char const* names[] = {"/wellspring/event_numbers", "/events", "/particles"};
  for (std::size_t i = 0; i < checksums_.size(); ++i) {
    if (checksums_[i].value() != stated_checksums_[i]) report_damage(mismatch(names[i]));
  }
}

void Lheh5Reader::survey() {
  std::size_t const width = columns<lheh5::EventRow> + sample_.weight_count();
  std::size_t const step = std::max<std::size_t>(1, (1 << 18) / width);
  std::vector<double> table(step * width);
  WeightSurvey weights{sample_.processes.size()};
  // This format's programs write strategy 1 for weights that are to be divided by all trials.
  bool counts_trials = std::abs(strategy_) == 1;
  for (std::size_t first = 0; first < sample_.events; first += step) {
    std::size_t const rows = std::min<std::size_t>(step, sample_.events - first);
    file_.read_rows("/events", first, rows, table.data());
    for (std::size_t i = 0; i < rows; ++i) {
      Cells const cells{file_, "/events", first + i};
      cells.expect_finite(&table[i * width], width);
      EventHeader const header = header_of(&table[i * width], cells, sample_.processes.size());
      weights.add(header.process, table[i * width + columns<lheh5::EventRow>], header.trials,
                  header.particle_count);
      counts_trials = counts_trials || header.trials != 1;
    }
  }
  take(weights.normalise(sample_, strategy_, counts_trials, path_));
  sample_.numbers = {0, sample_.events};
}

HostEvents Lheh5Reader::read(std::size_t count) {
  count = std::min<std::uint64_t>(count, sample_.events - next_row_);
  std::size_t const width = columns<lheh5::EventRow> + sample_.weight_count();
  std::vector<double> table(count * width);
  file_.read_rows("/events", next_row_, count, table.data());
  std::vector<std::uint64_t> numbers(count);
  if (sample_.provenance) {
    file_.read_rows("/wellspring/event_numbers", next_row_, count, numbers.data());
  } else {
    std::iota(numbers.begin(), numbers.end(), next_row_);
  }

  HostEvents events{.weight_count = sample_.weight_count()};
  std::vector<std::size_t> starts;
  std::size_t lines = 0;
  for (std::size_t i = 0; i < count; ++i) {
    double const* const values = &table[i * width];
    Cells const cells{file_, "/events", next_row_ + i};
    cells.expect_finite(values, width);
    auto const row = row_at<lheh5::EventRow>(values);
    EventHeader& header =
        events.headers.emplace_back(header_of(values, cells, sample_.processes.size()));
    header.number = numbers[i];
    header.failed = std::ranges::binary_search(failed_numbers_, numbers[i]);
    starts.push_back(cells.whole<std::size_t>("start", row.start, next_particle_row_,
                                              static_cast<double>(particle_rows_) - row.particles));
    next_particle_row_ = starts.back() + header.particle_count;
    lines += header.particle_count;
    double const factor = factors_.empty() ? 1 : factors_[header.process - 1];
    for (std::size_t column = columns<lheh5::EventRow>; column < width; ++column) {
      events.weights.push_back(factor * values[column]);
    }
    sum_of_weights_ += values[columns<lheh5::EventRow>];
  }
  if (lines > UINT32_MAX) refuse("a batch has over 2^32 particles; use a smaller one");
  if (count > 0) read_particles(starts, events);
  next_row_ += count;
  if (stated_checksums_.empty()) return events;
  checksums_[lheh5::numbers].add(bytes_of(numbers));
  checksums_[lheh5::events].add(bytes_of(table));
  if (next_row_ == sample_.events) check_tables();
  return events;
}

void Lheh5Reader::read_particles(std::vector<std::size_t> const& starts, HostEvents& events) {
  constexpr std::size_t width = columns<lheh5::ParticleRow>;
  std::size_t first = starts.front(), end = next_particle_row_;
  if (!stated_checksums_.empty()) {  // which cover the padding too
    first = checksums_[lheh5::particles].bytes() / sizeof(lheh5::ParticleRow);
    if (next_row_ + starts.size() == sample_.events) end = particle_rows_;
  }
  std::size_t const rows = end - first;
  // Damage to a start could otherwise make a batch as large as the file.
  if (!stated_checksums_.empty() && rows > (starts.size() + 1) * rows_an_event(sample_, events)) {
    refuse(mismatch("/events"));
  }
  std::vector<double> table(rows * width);
  file_.read_rows("/particles", first, rows, table.data());
  if (!stated_checksums_.empty()) checksums_[lheh5::particles].add(bytes_of(table));
  events.pool.reserve(rows);
  std::vector<Particle> lines;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    EventHeader& header = events.headers[i];
    auto const place = [&] { return fmt::format("row {} of /events", next_row_ + i); };
    lines.clear();
    try {
      for (std::size_t row = starts[i]; row < starts[i] + header.particle_count; ++row) {
        double const* const values = &table[(row - first) * width];
        Cells const cells{file_, "/particles", row};
        cells.expect_finite(values, width);
        lines.push_back(
            particle_of(row_at<lheh5::ParticleRow>(values), cells, header.particle_count));
      }
    } catch (InputError const& error) {
      if (sample_.provenance) throw;
      lines.clear();
      mark_damaged(header, place(), error.what());
    }
    if (sample_.foreign && !header.failed) adopt(header, lines, place());
    header.first_particle = static_cast<std::uint32_t>(events.pool.size());
    header.particle_count = static_cast<std::uint32_t>(lines.size());
    events.pool.insert(events.pool.end(), lines.begin(), lines.end());
  }
}

}  // namespace wellspring::physics
