#include "hdf5_seal.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "wellspring/core/checksum.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

constexpr std::string_view seal_name = "wellspring seal\n";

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
  std::uint64_t place = size - sizeof(Seal);
  if (!file.read(place, sizeof(Seal)).ends_with(seal_name)) {
    // A superblock of version 0 has the end of the HDF5 file here, and a seal begins with it too.
    constexpr std::uint64_t place_of_end = 40;
    place = file.read<std::uint64_t>(place_of_end);
    if (place >= size) return std::nullopt;
    std::string const start = file.read(place, std::min(size - place, sizeof place));
    bool const is_seal =
        size - place == sizeof(Seal) || bytes_of(std::span{&place, 1}).starts_with(start);
    if (!is_seal) return std::nullopt;
    if (size - place < sizeof(Seal)) return "it is truncated";
  }

  auto const seal = file.read<Seal>(place);
  Checksum checksum;
  auto const add = [&](std::uint64_t /*offset*/, std::string const& bytes) { checksum.add(bytes); };
  if (seal.size == place && file.read_sealed(seal, add) && checksum.value() == seal.checksum) {
    return std::nullopt;
  }
  return "it is damaged, as its bytes do not match their checksum";
}

}  // namespace wellspring
