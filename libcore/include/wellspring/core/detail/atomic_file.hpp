#pragma once

#include <functional>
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

  /// Whether it is a device or a pipe.
  bool is_direct() const { return temporary_path_ == path_; }
  /// Leaves the temporary file for a later run, unless it is committed. Returns its tag.
  std::string keep();
  /// Goes on with a file that was kept. False, with nothing changed, if it is gone, is still
  /// written by a process of this host, or fails the test, which is given its path.
  bool adopt(std::string const& tag, std::function<bool(std::string const&)> const& is_whole);

 private:
  std::string path_;
  std::string target_;  // the path, with a symbolic link followed
  std::string tag_;
  std::string temporary_path_;
  bool pending_ = false;
};

}  // namespace wellspring
