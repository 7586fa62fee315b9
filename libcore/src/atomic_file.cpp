#include "wellspring/core/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

namespace fs = std::filesystem;

constexpr char const* marker = ".partial-";
constexpr std::size_t tag_digits = 12;

/// Not the process's number, which a job in a container has again when it is resumed.
std::string new_tag() {
  std::random_device random;
  return fmt::format("{:08x}{:04x}", random(), random() & 0xFFFF);
}

bool is_tag(std::string_view text) {
  return text.size() == tag_digits && text.find_first_not_of("0123456789abcdef") == text.npos;
}

std::string with_link_followed(std::string const& path) {
  std::error_code absent;
  auto const target = fs::canonical(path, absent);
  return absent ? path : target.string();
}

std::string cannot_write(std::string const& path) {
  return "cannot write '" + path + "': " + std::generic_category().message(errno);
}

}  // namespace

AtomicFile::AtomicFile(std::string path)
    : path_{std::move(path)}, target_{with_link_followed(path_)} {
  if (path_.empty()) throw InputError("the name of an output file is empty");
  std::error_code ignored;
  auto const status = fs::status(path_, ignored);
  if (fs::is_directory(status)) throw InputError("cannot write '" + path_ + "': it is a folder");
  if (fs::is_other(status)) {
    temporary_path_ = path_;
    return;
  }
  while (!pending_) {
    temporary_path_ = target_ + marker + new_tag();
    int const file = open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0) {
      close(file);
      pending_ = true;
    } else if (errno != EEXIST) {
      throw InputError(cannot_write(path_));
    }
  }
}

AtomicFile::~AtomicFile() {
  if (pending_ && !is_kept_) unlink(temporary_path_.c_str());
}

std::string AtomicFile::keep() {
  is_kept_ = true;
  return temporary_path_.substr(temporary_path_.size() - tag_digits);
}

bool AtomicFile::adopt(std::string const& tag, std::uint64_t bytes) {
  std::string const kept = target_ + marker + tag;
  std::error_code absent;
  if (!pending_ || !is_tag(tag) || fs::file_size(kept, absent) < bytes || absent) return false;
  unlink(std::exchange(temporary_path_, kept).c_str());
  is_kept_ = true;
  return true;
}

void AtomicFile::remove_leftovers(std::string const& path) {
  fs::path const target = fs::absolute(with_link_followed(path));
  std::string const start = target.filename().string() + marker;
  std::error_code ignored;
  for (auto const& entry : fs::directory_iterator{target.parent_path(), ignored}) {
    std::string const name = entry.path().filename();
    if (name.starts_with(start) && is_tag(name.substr(start.size()))) fs::remove(entry, ignored);
  }
}

void AtomicFile::commit() {
  if (!pending_) return;
  // A network file system may report a full disk only now, and a node that dies must not leave the
  // name on data that never reached the disk. EINVAL is from a file system that cannot wait.
  int const file = open(temporary_path_.c_str(), O_RDONLY | O_CLOEXEC);
  int const failure = file < 0 || fsync(file) != 0 ? errno : 0;
  if (file >= 0) close(file);
  errno = failure;
  if (failure != 0 && failure != EINVAL) throw Error(cannot_write(path_));
  if (std::rename(temporary_path_.c_str(), target_.c_str()) != 0) throw Error(cannot_write(path_));
  pending_ = false;
}

void AtomicFile::commit(std::string_view contents) {
  std::FILE* const file = std::fopen(temporary_path_.c_str(), "wb");
  if (file == nullptr) throw Error(cannot_write(path_));
  bool const written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) != 0 || !written) throw Error(cannot_write(path_));
  commit();
}

}  // namespace wellspring
