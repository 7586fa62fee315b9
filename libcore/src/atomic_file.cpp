#include "wellspring/core/detail/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "own_partial_files.hpp"
#include "wellspring/core/detail/partial_files.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

namespace fs = std::filesystem;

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
  std::scoped_lock const lock{own_partial_files().mutex};
  while (!pending_) {
    tag_ = new_partial_tag();
    temporary_path_ = own_partial_name(target_, tag_);
    int const file = open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0) {
      close(file);
      own_partial_files().is_kept[temporary_path_] = false;
      pending_ = true;
    } else if (errno != EEXIST) {
      throw InputError(cannot_write(path_));
    }
  }
}

AtomicFile::~AtomicFile() {
  if (!pending_) return;
  OwnPartialFiles& own = own_partial_files();
  std::scoped_lock const lock{own.mutex};
  if (own.is_kept.extract(temporary_path_).mapped()) {
    std::rename(temporary_path_.c_str(), waiting_partial_name(target_, tag_).c_str());
  } else {
    unlink(temporary_path_.c_str());
  }
}

std::string AtomicFile::keep() {
  std::scoped_lock const lock{own_partial_files().mutex};
  if (pending_) own_partial_files().is_kept[temporary_path_] = true;
  return tag_;
}

bool AtomicFile::adopt(std::string const& tag,
                       std::function<bool(std::string const&)> const& is_whole) {
  if (!pending_) return false;
  for (PartialFile const& file : partial_files_of(path_)) {
    if (file.tag != tag || file.writer == PartialFile::Writer::running) continue;
    if (!is_whole(file.path)) return false;
    OwnPartialFiles& own = own_partial_files();
    std::scoped_lock const lock{own.mutex};
    std::string const adopted = own_partial_name(target_, tag);
    if (std::rename(file.path.c_str(), adopted.c_str()) != 0) return false;
    // Its last change may be so long ago that another host would take it for abandoned.
    utimensat(AT_FDCWD, adopted.c_str(), nullptr, 0);
    own.is_kept.erase(temporary_path_);
    unlink(std::exchange(temporary_path_, adopted).c_str());
    own.is_kept[adopted] = true;
    tag_ = tag;
    return true;
  }
  return false;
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
  std::scoped_lock const lock{own_partial_files().mutex};
  if (std::rename(temporary_path_.c_str(), target_.c_str()) != 0) throw Error(cannot_write(path_));
  own_partial_files().is_kept.erase(temporary_path_);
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
