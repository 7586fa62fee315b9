#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "formats.hpp"
#include "lheh5_layout.hpp"
#include "sample_keys.hpp"
#include "wellspring/core/detail/hdf5_stream.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/state.hpp"

namespace wellspring::physics {
namespace {

using lheh5::columns;

template <class Row>
void append(std::vector<double>& table, Row const& row) {
  double values[columns<Row>];
  std::memcpy(values, &row, sizeof row);
  table.insert(table.end(), std::begin(values), std::end(values));
}

double real(auto number) { return static_cast<double>(number); }

/// The double that the float's shortest digits give: 0.087, and not 0.08699999749660492.
double as_written(float number) {
  return number == 0 ? 0 : parse_real(fmt::to_string(number)).value_or(0);
}

lheh5::ParticleRow row_of(Particle const& particle) {
  auto const& p = particle.momentum;
  return {real(particle.id),
          real(particle.status),
          real(particle.mother1),
          real(particle.mother2),
          real(particle.colour),
          real(particle.anticolour),
          p.x,
          p.y,
          p.z,
          p.e,
          particle.mass,
          as_written(particle.lifetime),
          particle.spin};
}

template <class T>
void write_value(Hdf5File& file, std::string const& name, T value) {
  file.write<T>("/wellspring/" + name, {value});
}

void name_columns(Hdf5File& file, std::string const& table, std::vector<std::string> const& names) {
  file.write_labels(table, "properties", names);
}

class Lheh5Writer final : public EventWriter {
 public:
  Lheh5Writer(std::string const& path, bool has_resonances)
      : stream_{path}, has_resonances_{has_resonances} {}

  void begin(SampleInfo const& sample) override {
    check_weight_count(sample, EventReader::max_weights, "HDF5");
    sample_ = sample;
    for (auto const& process : sample.processes) {
      most_particles_.push_back(has_resonances_ ? process.particles : 0);
      if (sample.is_showered()) continue;
      padded_particles_ = std::max({padded_particles_, most_particles_.back(), std::size_t{1}});
    }
    using enum Hdf5File::Type;
    // Readers take a file with our group for one of ours.
    stream_.begin(
        {{sample.provenance ? "/wellspring/event_numbers" : "/event_numbers", u64, 0,
          sample.events},
         {"/events", f64, columns<lheh5::EventRow> + sample.weight_count(), sample.events},
         {"/particles", f64, columns<lheh5::ParticleRow>, 0}});
  }

  void write(HostEvents const& events) override {
    check_batch(sample_, events);
    if (events.size() == 0) return;
    if (event_rows_ + events.size() > sample_.events) {
      check_count(sample_, event_rows_ + events.size());
    }
    ConstEventsView const view = events.view();
    std::vector<std::uint64_t> numbers;
    for (std::size_t i = 0; i < view.size(); ++i) {
      EventHeader const& header = view.headers[i];
      numbers.push_back(header.number);
      std::size_t& most = most_particles_[header.process - 1];
      most = std::max<std::size_t>(most, header.particle_count);
      if (header.failed) failed_numbers_.push_back(header.number);
      append(event_table_, lheh5::EventRow{real(header.process), real(header.particle_count),
                                           real(particle_rows_), real(header.trials), header.scale,
                                           header.factorisation_scale, header.renormalisation_scale,
                                           header.alpha_qed, header.alpha_qcd});
      event_table_.insert(event_table_.end(), view.weights(i).begin(), view.weights(i).end());

      for (Particle const& particle : view.particles(i)) append(particle_table_, row_of(particle));
      std::size_t rows = header.particle_count;
      for (; rows < padded_particles_; ++rows) append(particle_table_, lheh5::ParticleRow{});
      particle_rows_ += rows;
      if (particle_table_.size() + event_table_.size() >= staged_values) flush();
    }
    flush();
    stream_.append(lheh5::numbers, bytes_of(numbers));
    if (event_rows_ == 0) ends_.first = numbers.front();
    ends_.end = numbers.back() + 1;
    event_rows_ += view.size();
  }

  std::vector<std::string> omissions() const override {
    if (!sample_.foreign || sample_.foreign->event_tags.empty()) return {};
    return {
        fmt::format("the events' {} are not kept, since LHEH5 has no place for them; Les "
                    "Houches and HepMC3 files have",
                    fmt::join(sample_.foreign->event_tags, ", "))};
  }

  bool transfer(State& state) override {
    if (!stream_.transfer(state)) return false;
    state(event_rows_, particle_rows_, ends_, failed_numbers_, most_particles_);
    return true;
  }

 private:
  /// Rows are converted in pieces that stay in the cache.
  static constexpr std::size_t staged_values = 1 << 17;

  void complete(Overweights const& overweights, std::vector<std::string> const& warnings) override {
    check_count(sample_, event_rows_);
    stream_.finish([&](Hdf5File& file) {
      write_run_tables(file);
      name_event_columns(file);
      if (sample_.provenance) write_our_group(file, overweights, warnings);
    });
  }

  void flush() {
    stream_.append(lheh5::events, bytes_of(event_table_));
    stream_.append(lheh5::particles, bytes_of(particle_table_));
    event_table_.clear();
    particle_table_.clear();
  }

  void write_run_tables(Hdf5File& file) const {
    file.write<std::int32_t>("/version", {2, 0, 0});

    auto const& beams = sample_.beams;
    std::size_t const processes = sample_.processes.size();
    std::vector<double> table;
    append(table, lheh5::InitRow{{real(beams.id[0]), real(beams.id[1])},
                                 {beams.energy[0], beams.energy[1]},
                                 {0, 0},
                                 {real(sample_.pdf_id), real(sample_.pdf_id)},
                                 weight_strategy,
                                 real(processes)});
    file.write("/init", table);
    name_columns(file, "/init",
                 {"beamA", "beamB", "energyA", "energyB", "PDFgroupA", "PDFgroupB", "PDFsetA",
                  "PDFsetB", "weightingStrategy", "numProcesses"});

    // Readers add up the unit weights of all rows.
    double const unit_weight = sample_.unit_weight / lheh5::pb_gev2 / real(processes);
    table.clear();
    for (std::size_t i = 0; i < processes; ++i) {
      auto const& process = sample_.processes[i];
      append(table, lheh5::ProcessRow{real(i + 1), real(most_particles_[i]), -1,
                                      process.cross_section, process.error, unit_weight});
    }
    file.write("/procInfo", table, {processes, columns<lheh5::ProcessRow>});
    name_columns(file, "/procInfo", {"procId", "npLO", "npNLO", "xSection", "error", "unitWeight"});
  }

  void name_event_columns(Hdf5File& file) const {
    std::vector<std::string> names{"pid",    "nparticles", "start", "trials", "scale",
                                   "fscale", "rscale",     "aqed",  "aqcd",   "NOMINAL"};
    names.insert(names.end(), sample_.variation_names.begin(), sample_.variation_names.end());
    name_columns(file, "/events", names);
    name_columns(file, "/particles",
                 {"id", "status", "mother1", "mother2", "color1", "color2", "px", "py", "pz", "e",
                  "m", "lifetime", "spin"});
  }

  void write_our_group(Hdf5File& file, Overweights const& overweights,
                       std::vector<std::string> const& warnings) const {
    SampleKeys keys = keys_of(sample_);
    for (auto const& [key, value] : late_keys(sample_, warnings)) keys[key] += value;
    keys.erase("foreign_event_tags");  // the events lose them
    std::string names = "format_version";
    write_value(file, "format_version", format_version);
    for (auto const& [key, value] : keys) {
      names += ' ' + key;
      if (auto const number = whole_number(value); number && std::to_string(*number) == value) {
        write_value(file, key, *number);
      } else {
        file.write_text("/wellspring/" + key, value);
      }
    }
    file.write_text("/wellspring/keys", names);
    write_value(file, "cross_section", sample_.cross_section);
    write_value(file, "error", sample_.error);
    write_value(file, "acceptance", sample_.acceptance);
    write_value(file, "overweight_events", overweights.events);
    write_value(file, "overweight_share", overweights.share);
    // Without failures there is no table, since h5diff cannot compare empty ones.
    if (!failed_numbers_.empty()) file.write("/wellspring/failed_events", failed_numbers_);
    file.write<std::uint32_t>(
        "/wellspring/checksums",
        {stream_.checksum(lheh5::numbers), stream_.checksum(lheh5::events),
         stream_.checksum(lheh5::particles), lheh5::run_checksum(file, ends_)});
  }

  Hdf5Stream stream_;
  bool has_resonances_;
  SampleInfo sample_;
  std::size_t padded_particles_ = 0;
  /// npLO. Pythia and Sherpa load that many rows an event, and trust that they hold all particles.
  std::vector<std::size_t> most_particles_;
  std::uint64_t event_rows_ = 0;
  std::uint64_t particle_rows_ = 0;
  NumberRange ends_;
  std::vector<std::uint64_t> failed_numbers_;
  std::vector<double> event_table_;
  std::vector<double> particle_table_;
};

}  // namespace

std::unique_ptr<EventWriter> make_lheh5_writer(std::string const& path, bool has_resonances) {
  return std::make_unique<Lheh5Writer>(path, has_resonances);
}

}  // namespace wellspring::physics
