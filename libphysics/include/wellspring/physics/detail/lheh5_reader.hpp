#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {

/// Reads an LHEH5 2.0 file, ours or another program's, a batch at a time.
/// Whatever is wrong with the file is an InputError, but for a particle of another program's.
class Lheh5Reader final : public EventReader {
 public:
  explicit Lheh5Reader(std::string const& path, ReadFor purpose = ReadFor::shower);
  /// Reads `unpacked`, and calls it `path`.
  Lheh5Reader(std::string const& path, std::string const& unpacked, ReadFor purpose, int threads);

  HostEvents read(std::size_t count) override;

 private:
  std::string name_of_place(std::uint64_t place) const override;
  void read_run_tables();
  void read_provenance();
  void check_run();
  void check_tables();
  void survey();
  /// The next rows of /events as they are, with the reason for each whose particles are damaged.
  HostEvents read_rows(std::size_t count, std::vector<std::string>& faults);
  void read_particles(std::vector<std::size_t> const& starts, HostEvents& events,
                      std::vector<std::string>& faults);
  void convert_particles(double* rows, std::size_t first_row, EventHeader& header,
                         Particle* particles, std::string& fault) const;
  std::size_t rows_at_a_time() const;
  std::size_t rows_of(std::string const& table, std::size_t width) const;
  [[noreturn]] void refuse(std::string const& reason) const;

  Hdf5File file_;
  Device threads_;
  std::uintmax_t file_bytes_ = 0;
  int strategy_ = 0;
  bool has_nlo_process_ = false;
  /// For each procId, the place of that process, from 1. Otherwise an event's pid is that place.
  std::map<double, int> process_of_id_;
  std::size_t event_rows_ = 0, particle_rows_ = 0;
  /// Rows without an event pass their trials on to the next one; the last event also takes those
  /// that follow it.
  std::uint64_t waiting_trials_ = 0, last_trials_ = 0;
  bool states_trials_ = false;
  std::vector<std::uint64_t> failed_numbers_;
  std::uint64_t next_row_ = 0, next_event_ = 0;
  std::size_t next_particle_row_ = 0;
  /// Empty if the file has none.
  std::vector<std::uint32_t> stated_checksums_;
  /// Of the large tables, as far as they are read.
  std::array<Checksum, 3> checksums_;
};

}  // namespace wellspring::physics
