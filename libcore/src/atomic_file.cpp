#include "wellspring/core/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

std::string cannot_write(std::string const& path) {
  return "cannot write '" + path + "': " + std::generic_category().message(errno);
}

}  // namespace

AtomicFile::AtomicFile(std::string path) : path_{std::move(path)}, target_{path_} {
  namespace fs = std::filesystem;
  if (path_.empty()) throw InputError("the name of an output file is empty");
  std::error_code ignored;
  auto const status = fs::status(path_, ignored);
  if (fs::is_directory(status)) throw InputError("cannot write '" + path_ + "': it is a folder");
  if (fs::is_other(status)) {
    temporary_path_ = path_;
    return;
  }
  if (fs::exists(status)) target_ = fs::canonical(path_).string();

  for (int attempt = 0; !pending_; ++attempt) {
    temporary_path_ =
        target_ + ".partial-" + std::to_string(getpid()) + "-" + std::to_string(attempt);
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
  if (pending_) unlink(temporary_path_.c_str());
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
