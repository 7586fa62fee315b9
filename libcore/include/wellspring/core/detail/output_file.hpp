#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/core/detail/atomic_file.hpp"
#include "wellspring/core/detail/checksum.hpp"

namespace wellspring {

class State;
class WriteBehind;

/// An open AtomicFile, or for the name "-", standard output. A failed write throws Error.
class OutputFile {
 public:
  /// Throws InputError for a path that cannot be written. A named pipe waits here for its reader.
  explicit OutputFile(std::string path);
  OutputFile(OutputFile const&) = delete;
  OutputFile& operator=(OutputFile const&) = delete;
  ~OutputFile();

  std::string const& path() const { return path_; }
  bool is_regular() const { return file_ && !file_->is_direct(); }
  int descriptor() const { return descriptor_; }

  void append(std::string_view bytes);
  /// Not for a pipe.
  void write_at(std::uint64_t offset, std::string_view bytes);
  /// The file ends with the furthest byte that was written.
  void commit();

  /// Bytes that were written one after another.
  struct Stretch {
    std::uint64_t offset = 0;
    Checksum checksum;
  };
  /// Saving waits for the disk, and keeps the unfinished file. Restoring goes on with that file,
  /// and returns false, with nothing changed, if it is gone, or differs from what was `written`.
  bool transfer(State& state, std::vector<Stretch> const& written);

 private:
  void open_descriptor();
  [[noreturn]] void fail() const;

  std::string path_;
  std::optional<AtomicFile> file_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
  /// Only once the file is large.
  std::unique_ptr<WriteBehind> write_behind_;
};

}  // namespace wellspring
