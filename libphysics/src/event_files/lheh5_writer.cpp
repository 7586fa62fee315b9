#include <algorithm>
#include <cstring>

#include "formats.hpp"
#include "lheh5_layout.hpp"
#include "wellspring/core/atomic_file.hpp"
#include "wellspring/core/hdf5.hpp"
#include "wellspring/core/write_behind.hpp"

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
          0,
          particle.spin};
}

class Lheh5Writer final : public EventWriter {
 public:
  explicit Lheh5Writer(std::string const& path)
      : target_{path}, file_{Hdf5File::create(target_.temporary_path(), path)} {}

  void begin(SampleInfo const& sample) override {
    sample_ = sample;
    std::size_t hard_particles = 1;
    for (auto const& process : sample.processes) {
      hard_particles = std::max(hard_particles, process.particles);
    }
    padded_particles_ = sample.is_showered() ? 0 : hard_particles;
    write_run_tables();
    create_event_tables(hard_particles);
    if (sample.provenance) write_provenance(*sample.provenance);
    constexpr std::uint64_t many_events = 100'000;
    if (sample.events >= many_events) write_behind_.emplace(target_.temporary_path());
  }

  void write(HostEvents const& events) override {
    check_batch(sample_, events);
    ConstEventsView const view = events.view();
    std::vector<std::uint64_t> numbers;
    std::vector<std::uint64_t> failed;
    for (std::size_t i = 0; i < view.size(); ++i) {
      EventHeader const& header = view.headers[i];
      numbers.push_back(header.number);
      if (header.failed) failed.push_back(header.number);
      append(event_table_, lheh5::EventRow{real(header.process), real(header.particle_count),
                                           real(particle_rows_), real(header.trials), header.scale,
                                           header.factorisation_scale, header.renormalisation_scale,
                                           header.alpha_qed, header.alpha_qcd});
      event_table_.insert(event_table_.end(), view.weights(i).begin(), view.weights(i).end());

      for (Particle const& particle : view.particles(i)) append(particle_table_, row_of(particle));
      std::size_t rows = header.particle_count;
      for (; rows < padded_particles_; ++rows) append(particle_table_, lheh5::ParticleRow{});
      particle_rows_ += rows;
      if (particle_table_.size() >= staged_values) flush_particles();
    }
    flush_particles();
    file_.append_rows("/events", event_table_.data(), view.size());
    event_table_.clear();
    if (sample_.provenance) {
      file_.append_rows("/wellspring/event_numbers", numbers.data(), numbers.size());
      append_failed(failed);
    }
    event_rows_ += view.size();
  }

  void finish(Overweights const& overweights) override {
    check_count(sample_, event_rows_);
    if (sample_.provenance) {
      write_value("overweight_events", overweights.events);
      write_value("overweight_share", overweights.share);
    }
    file_.close();
    write_behind_.reset();
    target_.commit();
  }

 private:
  /// Rows are converted in pieces that stay in the cache.
  static constexpr std::size_t staged_values = 1 << 19;

  void flush_particles() {
    file_.append_rows("/particles", particle_table_.data(),
                      particle_table_.size() / columns<lheh5::ParticleRow>);
    particle_table_.clear();
  }

  /// Without failures there is no table, since h5diff cannot compare empty ones.
  void append_failed(std::vector<std::uint64_t> const& numbers) {
    std::string const table = "/wellspring/failed_events";
    if (numbers.empty()) return;
    if (!file_.contains(table)) create_table<std::uint64_t>(table, 0, 1024);
    file_.append_rows(table, numbers.data(), numbers.size());
  }

  void name_columns(std::string const& table, std::vector<std::string> const& names) {
    file_.write_labels(table, "properties", names);
  }

  void write_run_tables() {
    file_.write<std::int32_t>("/version", {2, 0, 0});

    auto const& beams = sample_.beams;
    std::size_t const processes = sample_.processes.size();
    std::vector<double> table;
    append(table, lheh5::InitRow{{real(beams.id[0]), real(beams.id[1])},
                                 {beams.energy[0], beams.energy[1]},
                                 {0, 0},
                                 {real(sample_.pdf_id), real(sample_.pdf_id)},
                                 weight_strategy,
                                 real(processes)});
    file_.write("/init", table);
    name_columns("/init", {"beamA", "beamB", "energyA", "energyB", "PDFgroupA", "PDFgroupB",
                           "PDFsetA", "PDFsetB", "weightingStrategy", "numProcesses"});

    // Readers add up the unit weights of all rows.
    double const unit_weight = sample_.unit_weight / lheh5::pb_gev2 / real(processes);
    table.clear();
    for (std::size_t i = 0; i < processes; ++i) {
      auto const& process = sample_.processes[i];
      append(table, lheh5::ProcessRow{real(i + 1), real(process.particles), -1,
                                      process.cross_section, process.error, unit_weight});
    }
    file_.write("/procInfo", table, {processes, columns<lheh5::ProcessRow>});
    name_columns("/procInfo", {"procId", "npLO", "npNLO", "xSection", "error", "unitWeight"});
  }

  void create_event_tables(std::size_t hard_particles) {
    std::vector<std::string> names{"pid",    "nparticles", "start", "trials", "scale",
                                   "fscale", "rscale",     "aqed",  "aqcd",   "NOMINAL"};
    names.insert(names.end(), sample_.variation_names.begin(), sample_.variation_names.end());
    create_table<double>("/events", names.size(), sample_.events);
    name_columns("/events", names);

    create_table<double>("/particles", columns<lheh5::ParticleRow>,
                         sample_.events * hard_particles);
    name_columns("/particles", {"id", "status", "mother1", "mother2", "color1", "color2", "px",
                                "py", "pz", "e", "m", "lifetime", "spin"});
  }

  /// Chunks fit a reader's cache, and are no larger than a small sample needs.
  template <class T>
  void create_table(std::string const& path, std::size_t width, std::uint64_t expected_rows) {
    constexpr std::size_t chunk_values = 1 << 15;
    std::uint64_t const rows = chunk_values / std::max<std::size_t>(width, 1);
    file_.create_table<T>(path, width, std::min(rows, expected_rows));
  }

  void write_provenance(Provenance const& provenance) {
    write_value("format_version", lheh5::format_version);
    file_.write_text("/wellspring/version", provenance.version);
    file_.write_text("/wellspring/card", provenance.card);
    write_value("integration_seed", provenance.integration_seed);
    write_value("generation_seed", provenance.generation_seed);
    if (provenance.shower_seed) write_value("shower_seed", *provenance.shower_seed);
    if (sample_.foreign)
      file_.write_text("/wellspring/foreign_matching", sample_.foreign->matching);
    if (!provenance.parts.empty()) file_.write_text("/wellspring/parts", provenance.parts);
    write_value("pdf_hash", provenance.pdf_hash);
    write_value("cross_section", sample_.cross_section);
    write_value("error", sample_.error);
    write_value("acceptance", sample_.acceptance);
    create_table<std::uint64_t>("/wellspring/event_numbers", 0, sample_.events);
  }

  template <class T>
  void write_value(std::string const& name, T value) {
    file_.write<T>("/wellspring/" + name, {value});
  }

  AtomicFile target_;
  Hdf5File file_;
  std::optional<WriteBehind> write_behind_;
  SampleInfo sample_;
  std::size_t padded_particles_ = 0;
  std::uint64_t event_rows_ = 0;
  std::uint64_t particle_rows_ = 0;
  std::vector<double> event_table_;
  std::vector<double> particle_table_;
};

}  // namespace

std::unique_ptr<EventWriter> make_lheh5_writer(std::string const& path) {
  return std::make_unique<Lheh5Writer>(path);
}

}  // namespace wellspring::physics
