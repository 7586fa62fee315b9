#include "hdf5_seal.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

constexpr std::string_view seal_name = "wellspring seal\n";

/// How our files start, and where such a superblock has the end of the HDF5 file. Release 0.1
/// wrote version 2 if it was built with HDF5 2.
constexpr std::string_view superblock_0{"\x89HDF\r\n\x1a\n\0", 9};
constexpr std::string_view superblock_2{"\x89HDF\r\n\x1a\n\2", 9};
constexpr std::uint64_t place_of_end_0 = 40, place_of_end_2 = 28;

struct Seal {
  /// Of the HDF5 file before it.
  std::uint64_t size;
  UnsealedRanges unsealed;
  std::uint64_t checksum;
  char name[seal_name.size()];
};

class FileBytes {
 public:
  explicit FileBytes(std::string const& path) : path_{path}, file_{path, std::ios::binary} {}

  std::string read(std::uint64_t offset, std::size_t count) {
    std::string bytes(count, '\0');
    if (!file_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) {
      throw InputError("cannot read '" + path_ + "'");
    }
    return bytes;
  }

  template <class T>
  T read(std::uint64_t offset) {
    T value;
    std::memcpy(&value, read(offset, sizeof value).data(), sizeof value);
    return value;
  }

  /// Gives `take(offset, bytes)` all that the seal covers. False if its ranges are impossible.
  template <class Take>
  bool read_sealed(Seal const& seal, Take const& take) {
    constexpr std::uint64_t piece = 1 << 20;
    std::uint64_t next = 0;
    auto const read_up_to = [&](std::uint64_t end) {
      for (; next < end; next = std::min(end, next + piece)) {
        take(next, read(next, std::min(piece, end - next)));
      }
    };
    for (auto const& [offset, bytes] : seal.unsealed) {
      if (bytes == 0) continue;
      if (offset < next || offset > seal.size || bytes > seal.size - offset) return false;
      read_up_to(offset);
      next += bytes;
    }
    read_up_to(seal.size);
    return true;
  }

 private:
  std::string path_;
  std::ifstream file_;
};

bool matches_seal(FileBytes& file, std::uint64_t place) {
  auto const seal = file.read<Seal>(place);
  Checksum checksum;
  auto const add = [&](std::uint64_t /*offset*/, std::string const& bytes) { checksum.add(bytes); };
  return seal.size == place && file.read_sealed(seal, add) && checksum.value() == seal.checksum;
}

}  // namespace

std::vector<FilePiece> sealed_pieces(std::string const& path, UnsealedRanges const& unsealed) {
  Seal seal{.size = std::filesystem::file_size(path), .unsealed = unsealed};
  std::vector<FilePiece> pieces;
  Checksum checksum;
  bool const fits = FileBytes{path}.read_sealed(seal, [&](std::uint64_t offset, std::string bytes) {
    checksum.add(bytes);
    pieces.push_back({offset, std::move(bytes)});
  });
  if (!fits) throw Error("HDF5 has put the tables of '" + path + "' out of order");
  seal.checksum = checksum.value();
  std::ranges::copy(seal_name, seal.name);
  pieces.push_back({seal.size, std::string{bytes_of(std::span{&seal, 1})}});
  return pieces;
}

std::optional<std::string> fault_by_seal(std::string const& path) {
  std::error_code unreadable;
  std::uint64_t const size = std::filesystem::file_size(path, unreadable);
  if (unreadable || size < 2 * sizeof(Seal)) return std::nullopt;
  FileBytes file{path};
  if (file.read(size - seal_name.size(), seal_name.size()) == seal_name) {
    if (matches_seal(file, size - sizeof(Seal))) return std::nullopt;
    return "it is damaged, as its bytes do not match their checksum";
  }

  // The library cuts a file at its end on closing it. So any bytes after that end are taken for
  // a seal, however little of one the damage has left.
  std::string const start = file.read(0, superblock_0.size());
  if (start != superblock_0 && start != superblock_2) return std::nullopt;
  auto const end =
      file.read<std::uint64_t>(start == superblock_0 ? place_of_end_0 : place_of_end_2);
  if (end >= size || (size - end >= sizeof(Seal) && matches_seal(file, end))) return std::nullopt;
  return "it is truncated or damaged, as the " + std::to_string(size - end) +
         " bytes after HDF5's end are not its checksum. If another program put them there, "
         "h5repack makes a copy without them";
}

}  // namespace wellspring
