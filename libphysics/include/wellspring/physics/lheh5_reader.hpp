#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "wellspring/core/checksum.hpp"
#include "wellspring/core/hdf5.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {

/// Reads an LHEH5 2.0 file, ours or another program's, a batch at a time.
/// Whatever is wrong with the file is an InputError, but for a particle of another program's.
class Lheh5Reader final : public EventReader {
 public:
  explicit Lheh5Reader(std::string const& path, ReadFor purpose = ReadFor::shower);

  HostEvents read(std::size_t count) override;

 private:
  void read_run_tables();
  void read_provenance();
  void check_run();
  void check_tables();
  void survey();
  void read_particles(std::vector<std::size_t> const& starts, HostEvents& events);
  std::size_t rows_of(std::string const& table, std::size_t width) const;
  [[noreturn]] void refuse(std::string const& reason) const;

  Hdf5File file_;
  std::uintmax_t file_bytes_ = 0;
  int strategy_ = 0;
  bool has_nlo_process_ = false;
  std::size_t particle_rows_ = 0;
  std::vector<std::uint64_t> failed_numbers_;
  std::uint64_t next_row_ = 0;
  std::size_t next_particle_row_ = 0;
  /// Empty if the file has none.
  std::vector<std::uint32_t> stated_checksums_;
  /// Of the large tables, as far as they are read.
  std::array<Checksum, 3> checksums_;
};

}  // namespace wellspring::physics
