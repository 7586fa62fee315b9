#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "formats.hpp"
#include "lhe_reader.hpp"
#include "wellspring/core/detail/atomic_file.hpp"
#include "wellspring/core/detail/gzip_input.hpp"
#include "wellspring/physics/detail/lheh5_reader.hpp"

namespace wellspring::physics {
namespace {

namespace fs = std::filesystem;

/// HDF5 seeks all over its file, which a gzip stream cannot do.
std::unique_ptr<EventReader> open_packed_lheh5(std::string const& path, ReadFor purpose,
                                               ReaderOptions const& options) {
  // It is never committed, and stays readable to HDF5 after it is removed.
  AtomicFile const scratch{fs::temp_directory_path() / "wellspring-unpacked"};
  GzipInput input{path};
  std::ofstream output{scratch.temporary_path(), std::ios::binary};
  for (std::string piece; output && input.append(piece, 1 << 20); piece.clear()) output << piece;
  if (!output.flush())
    throw Error(
        fmt::format("cannot unpack '{}' to '{}'", path, fs::temp_directory_path().string()));
  if (input.is_damaged()) {
    throw InputError(
        fmt::format("cannot read events from '{}': its gzip stream is cut off or damaged", path));
  }
  return std::make_unique<Lheh5Reader>(path, scratch.temporary_path(), purpose, options.threads);
}

}  // namespace

std::unique_ptr<EventReader> open_event_file(std::string const& path, ReadFor purpose,
                                             ReaderOptions const& options) {
  if (std::error_code error; !fs::is_regular_file(path, error)) {
    throw InputError(
        fmt::format("cannot read events from '{}': {}", path,
                    error ? error.message() : "it is not a regular file, which is read twice"));
  }
  GzipInput input{path};
  std::string start;
  input.append(start, 256);
  if (start.starts_with("\x89HDF")) {
    if (input.is_packed()) return open_packed_lheh5(path, purpose, options);
    return std::make_unique<Lheh5Reader>(path, path, purpose, options.threads);
  }
  if (start.find("HepMC::") < start.find('<')) return make_hepmc_reader(path, purpose, options);
  return std::make_unique<LheReader>(path, purpose, options);
}

}  // namespace wellspring::physics
