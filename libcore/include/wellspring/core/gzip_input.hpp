#pragma once

#include <zlib.h>

#include <cstddef>
#include <memory>
#include <string>

#include "wellspring/core/error.hpp"

namespace wellspring {

/// The bytes of a file, unpacked if they are gzipped.
class GzipInput {
 public:
  explicit GzipInput(std::string const& path) : file_{gzopen(path.c_str(), "rb")} {
    if (!file_) throw InputError("cannot open '" + path + "' for reading");
    gzbuffer(file_.get(), 1 << 16);
  }

  /// Adds up to `count` bytes to the text. False if there were none.
  bool append(std::string& text, unsigned count) {
    std::size_t const before = text.size();
    text.resize(before + count);
    int const got = gzread(file_.get(), text.data() + before, count);
    text.resize(before + (got > 0 ? got : 0));
    return got > 0;
  }

  bool is_packed() const { return gzdirect(file_.get()) == 0; }

  /// Whether the bytes ended early, or failed their checksum.
  bool is_damaged() const {
    int code = Z_OK;
    gzerror(file_.get(), &code);
    return code != Z_OK;
  }

 private:
  struct Close {
    void operator()(gzFile file) const { gzclose(file); }
  };
  std::unique_ptr<gzFile_s, Close> file_;
};

}  // namespace wellspring
