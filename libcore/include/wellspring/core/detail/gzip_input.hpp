#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "wellspring/core/error.hpp"

namespace wellspring {

/// The bytes of a file, unpacked if they are gzipped.
class GzipInput {
 public:
  /// Throws InputError if the file cannot be opened.
  explicit GzipInput(std::string const& path);
  GzipInput(GzipInput const&) = delete;
  GzipInput& operator=(GzipInput const&) = delete;
  ~GzipInput();

  /// Adds up to `count` bytes to the text. False if there were none.
  bool append(std::string& text, unsigned count) {
    std::size_t const before = text.size();
    text.resize(before + count);
    text.resize(before + read(text.data() + before, count));
    return text.size() > before;
  }

  bool is_packed() const;
  /// Whether the bytes ended early, or failed their checksum.
  bool is_damaged() const;

 private:
  struct Stream;

  /// Gives fewer bytes only at the end.
  std::size_t read(char* bytes, unsigned count);

  std::unique_ptr<Stream> stream_;
};

}  // namespace wellspring
