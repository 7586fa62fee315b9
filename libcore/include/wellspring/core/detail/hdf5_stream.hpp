#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/core/detail/output_file.hpp"

namespace wellspring {

/// Writes a sealed HDF5 file with up to three large tables of 8-byte numbers.
///
/// The library cannot go on with a file whose writer was killed. So the tables are written straight
/// to their places, and the library's structures are put around them at the end.
class Hdf5Stream {
 public:
  struct Table {
    std::string path;
    Hdf5File::Type type;
    /// 0 for one dimension.
    std::size_t columns;
    /// The last table may come to have any number.
    std::uint64_t rows;
  };

  /// Throws InputError for a path that cannot be written.
  explicit Hdf5Stream(std::string const& path) : file_{path} {}

  void begin(std::vector<Table> tables);
  void append(std::size_t table, std::string_view rows);
  /// Of the rows so far.
  std::uint32_t checksum(std::size_t table) const { return written_[table].value(); }
  /// `write_rest` adds the other datasets, and the attributes. It cannot read the tables.
  void finish(std::function<void(Hdf5File&)> const& write_rest);

  /// After `begin`, and as for an OutputFile.
  bool transfer(State& state);

 private:
  /// Another file with the same structures, whose tables are holes.
  AtomicFile make_twin() const;
  std::vector<std::uint64_t> reserve_tables(Hdf5File& twin) const;

  OutputFile file_;
  std::vector<Table> tables_;
  std::vector<std::uint64_t> offsets_;
  std::vector<Checksum> written_;
};

}  // namespace wellspring
