#include "checkpoint_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/detail/output_file.hpp"
#include "wellspring/core/version.hpp"

namespace wellspring::run {
namespace {

constexpr std::string_view first_line = "wellspring checkpoint\n";
/// Raise it with any change to a `transfer` or a `visit_totals`.
constexpr int layout = 3;

std::string version_line() { return fmt::format("{} layout {}\n", version(), layout); }
std::string checksum_line(std::string_view bytes) {
  return fmt::format("{:08x}\n", Checksum{}.add(bytes).value());
}

std::string read_part(std::string const& path, std::uintmax_t offset, std::uintmax_t most) {
  std::string bytes(std::min(most, std::filesystem::file_size(path) - offset), '\0');
  std::ifstream file{path, std::ios::binary};
  if (!file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) {
    throw InputError("cannot read '" + path + "'");
  }
  return bytes;
}

}  // namespace

void save_checkpoint(Checkpoint checkpoint, std::string const& path) {
  State state;
  state(checkpoint);
  OutputFile file{path};
  file.append(std::string{first_line} + version_line() + checksum_line(state.bytes()));
  file.append(state.bytes());
  file.commit();
}

bool has_checkpoint(std::string const& path) {
  std::error_code unreadable;
  if (path != "-" && !std::filesystem::exists(path, unreadable)) return false;
  if (!std::filesystem::is_regular_file(path) ||
      read_part(path, 0, first_line.size()) != first_line) {
    throw InputError("'" + path +
                     "' is not a checkpoint, or is damaged; remove it, or name another");
  }
  return true;
}

std::string read_checkpoint(std::string const& path) {
  auto const refuse = [&](char const* reason) {
    throw InputError(fmt::format("the checkpoint '{}' {}; remove it to start anew", path, reason));
  };
  std::string const version = version_line();
  if (read_part(path, first_line.size(), version.size()) != version) {
    refuse("is from another version of Wellspring");
  }
  std::string bytes = read_part(path, first_line.size() + version.size(), UINTMAX_MAX);
  std::string const stated = bytes.substr(0, checksum_line("").size());
  bytes.erase(0, stated.size());
  if (stated != checksum_line(bytes)) refuse("is damaged");
  return bytes;
}

std::string fingerprint(std::string const& path) {
  std::uintmax_t const size = std::filesystem::file_size(path);
  std::uintmax_t const length = std::min<std::uintmax_t>(size, 1 << 20);
  return fmt::format(
      "{} {}", size,
      checksum_line(read_part(path, 0, length) + read_part(path, size - length, length)));
}

}  // namespace wellspring::run
