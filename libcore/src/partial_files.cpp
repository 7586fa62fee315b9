#include "wellspring/core/detail/partial_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>

#include "own_partial_files.hpp"
#include "wellspring/core/detail/hash.hpp"

namespace wellspring {
namespace {

namespace fs = std::filesystem;
using Writer = PartialFile::Writer;

constexpr char const* marker = ".partial-";
constexpr std::size_t tag_digits = 12, host_digits = 12;
constexpr std::chrono::minutes touch_interval{10};
/// Far longer than that interval, since a batch system may suspend a job for hours.
constexpr std::chrono::hours longest_silence{24};

bool is_hex(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == text.npos;
}

std::string first_line_of(std::string const& path) {
  std::string line;
  std::getline(std::ifstream{path}, line);
  return line;
}

/// Processes have the same one only if their process numbers mean the same: on one host, since one
/// boot, and in one container.
std::string const& this_host() {
  static std::string const host = [] {
    std::error_code absent;
    std::string const identity = first_line_of("/proc/sys/kernel/hostname") +
                                 first_line_of("/proc/sys/kernel/random/boot_id") +
                                 fs::read_symlink("/proc/self/ns/pid", absent).string();
    return fmt::format("{:016x}", mix_bits(fnv_hash(identity))).substr(0, host_digits);
  }();
  return host;
}

bool is_running(pid_t process) {
  if (kill(process, 0) != 0 && errno == ESRCH) return false;
  // A killed process is still listed, with the state Z, until its parent has waited for it.
  std::string const status = first_line_of(fmt::format("/proc/{}/stat", process));
  std::size_t const end_of_name = status.rfind(')');
  return end_of_name == status.npos || status.compare(end_of_name, 3, ") Z") != 0;
}

/// From what follows the tag in the file's name. Nothing if that is not of our making.
std::optional<Writer> writer_of(fs::path const& file, std::string_view ending) {
  if (ending.empty()) return Writer::gone;
  if (ending.size() < host_digits + 3 || ending[0] != '-' || ending[host_digits + 1] != '-') {
    return std::nullopt;
  }
  std::string_view const host = ending.substr(1, host_digits);
  char const* const end = ending.data() + ending.size();
  pid_t process = 0;
  if (!is_hex(host, host_digits) ||
      std::from_chars(&ending[host_digits + 2], end, process).ptr != end || process <= 0) {
    return std::nullopt;
  }
  if (host == this_host()) return is_running(process) ? Writer::running : Writer::gone;
  std::error_code unreadable;
  auto const touched = fs::last_write_time(file, unreadable);
  bool const is_silent =
      !unreadable && fs::file_time_type::clock::now() - touched > longest_silence;
  return is_silent ? Writer::gone : Writer::unknown;
}

}  // namespace

OwnPartialFiles& own_partial_files() {
  // Never destroyed, since a signal may come while the program ends.
  static auto* const files = new OwnPartialFiles;
  return *files;
}

std::string new_partial_tag() {
  std::random_device random;
  return fmt::format("{:08x}{:04x}", random(), random() & 0xFFFF);
}

std::string waiting_partial_name(std::string const& target, std::string const& tag) {
  return target + marker + tag;
}

std::string own_partial_name(std::string const& target, std::string const& tag) {
  return fmt::format("{}-{}-{}", waiting_partial_name(target, tag), this_host(), getpid());
}

std::string with_link_followed(std::string const& path) {
  std::error_code absent;
  auto const target = fs::canonical(path, absent);
  return absent ? path : target.string();
}

std::vector<PartialFile> partial_files_of(std::string const& output) {
  fs::path const target = fs::absolute(with_link_followed(output));
  std::string const start = target.filename().string() + marker;
  std::vector<PartialFile> files;
  std::error_code unreadable;
  for (auto const& entry : fs::directory_iterator{target.parent_path(), unreadable}) {
    std::string const name = entry.path().filename();
    if (!name.starts_with(start)) continue;
    std::string const tag = name.substr(start.size(), tag_digits);
    if (!is_hex(tag, tag_digits)) continue;
    if (auto const writer = writer_of(entry, name.substr(start.size() + tag_digits))) {
      files.push_back({entry.path(), tag, *writer});
    }
  }
  return files;
}

void touch_partial_files() {
  OwnPartialFiles& own = own_partial_files();
  std::scoped_lock const lock{own.mutex};
  auto const now = std::chrono::steady_clock::now();
  if (now - own.last_touch < touch_interval) return;
  own.last_touch = now;
  for (auto const& file : own.is_kept) utimensat(AT_FDCWD, file.first.c_str(), nullptr, 0);
}

void remove_partial_files_before_exit() {
  OwnPartialFiles& own = own_partial_files();
  own.mutex.lock();
  for (auto const& [path, is_kept] : own.is_kept) {
    if (!is_kept) unlink(path.c_str());
  }
}

}  // namespace wellspring
