#pragma once

#include <string>
#include <string_view>

#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/detail/output_file.hpp"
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

  std::string const& path() const { return file_.path(); }
  void write(std::string_view text);
  /// Quicker, for a caller that has worked out the text's checksum on another thread.
  void write(std::string_view text, Checksum const& of_text);
  /// Writes the last text, and completes the file.
  void commit(std::string_view text = {});
  /// As for an OutputFile.
  bool transfer(State& state);

 private:
  void pack(bool is_last);
  void append(std::string_view bytes);

  OutputFile file_;
  Compression compression_;
  Device packers_;
  std::string unpacked_;
  /// Of the text that has been packed.
  Checksum packed_;
  /// Of the bytes in the file.
  Checksum written_;
};

/// Text that stays text in XML or HTML, in an element or in an attribute in double quotes.
std::string markup_escaped(std::string_view text);

}  // namespace wellspring
