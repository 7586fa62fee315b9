#pragma once

#include <string>
#include <string_view>

namespace wellspring {

/// Makes a file appear under its name only when it is complete, and on the disk.
///
/// Write to `temporary_path()`, close it, and commit. Until then an older file of that name stays
/// whole; without a commit the temporary file is removed. A device or a pipe is written directly.
class AtomicFile {
 public:
  /// Creates the temporary file, so that an unwritable path throws InputError before any work.
  explicit AtomicFile(std::string path);
  AtomicFile(AtomicFile const&) = delete;
  AtomicFile& operator=(AtomicFile const&) = delete;
  ~AtomicFile();

  std::string const& path() const { return path_; }
  std::string const& temporary_path() const { return temporary_path_; }
  void commit();
  /// Writes the whole file and commits it.
  void commit(std::string_view contents);

 private:
  std::string path_;
  std::string target_;  // the path, with a symbolic link followed
  std::string temporary_path_;
  bool pending_ = false;
};

}  // namespace wellspring
