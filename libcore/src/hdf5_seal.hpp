#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// The HDF5 library trusts the structures in a file, and can crash or hang on damaged ones. So a
// seal follows the end of our files, where other readers ignore it: see docs/files.md.
namespace wellspring {

struct ByteRange {
  std::uint64_t offset = 0, bytes = 0;
};

/// Those that a seal leaves out, as they are too large to read first. They rise; some may be empty.
using UnsealedRanges = std::array<ByteRange, 3>;

struct FilePiece {
  std::uint64_t offset;
  std::string bytes;
};

/// What a closed HDF5 file has outside those ranges, and last its seal.
std::vector<FilePiece> sealed_pieces(std::string const& path, UnsealedRanges const& unsealed);

/// Nothing for a file that matches its seal, or has none.
std::optional<std::string> fault_by_seal(std::string const& path);

}  // namespace wellspring
