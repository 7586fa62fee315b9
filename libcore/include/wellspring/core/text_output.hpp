#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "wellspring/core/atomic_file.hpp"
#include "wellspring/core/device.hpp"

namespace wellspring {

enum class Compression { none, gzip };

/// gzip for a name that ends in .gz, in any case.
Compression compression_of(std::string const& path);

/// A stream of text into a file that appears at `commit`, into a pipe, or, for the name "-", to
/// standard output. Its bytes do not depend on how the text was cut into calls.
class TextOutput {
 public:
  /// Throws InputError for a path that cannot be written. A named pipe waits here for its reader.
  explicit TextOutput(std::string const& path)
      : TextOutput{path, compression_of(path), Device::cpu(1)} {}
  /// The CPU threads of `packers` share the compression.
  TextOutput(std::string path, Compression compression, Device const& packers);
  TextOutput(TextOutput const&) = delete;
  TextOutput& operator=(TextOutput const&) = delete;
  ~TextOutput();

  std::string const& path() const { return path_; }
  void write(std::string_view text);
  /// Writes the last text, and completes the file.
  void commit(std::string_view text = {});

 private:
  void pack(bool is_last);
  void put(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string path_;
  Compression compression_;
  Device packers_;
  std::optional<AtomicFile> file_;
  int descriptor_ = -1;
  std::string unpacked_;
  std::uint64_t packed_bytes_ = 0;
  std::uint64_t checksum_ = 0;
};

/// Text that stays text in XML or HTML, in an element or in an attribute in double quotes.
std::string markup_escaped(std::string_view text);

}  // namespace wellspring
