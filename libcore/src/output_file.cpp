#include "wellspring/core/detail/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "wellspring/core/error.hpp"
#include "wellspring/core/state.hpp"
#include "write_behind.hpp"

namespace wellspring {
namespace {

bool holds(std::string const& path, OutputFile::Stretch const& stretch) {
  constexpr std::uint64_t piece_bytes = 1 << 20;
  std::ifstream file{path, std::ios::binary};
  file.seekg(static_cast<std::streamoff>(stretch.offset));
  Checksum found;
  std::string piece;
  while (found.bytes() < stretch.checksum.bytes()) {
    piece.resize(std::min(piece_bytes, stretch.checksum.bytes() - found.bytes()));
    if (!file.read(piece.data(), std::ssize(piece))) return false;
    found.add(piece);
  }
  return found.value() == stretch.checksum.value();
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_{std::move(path)} {
  if (path_ != "-") file_.emplace(path_);
  open_descriptor();
}

OutputFile::~OutputFile() {
  write_behind_.reset();
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::open_descriptor() {
  descriptor_ = file_ ? open(file_->temporary_path().c_str(), O_WRONLY | O_CLOEXEC)
                      : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  if (descriptor_ < 0) {
    throw InputError("cannot write '" + path_ + "': " + std::generic_category().message(errno));
  }
}

void OutputFile::append(std::string_view bytes) {
  if (is_regular()) return write_at(size_, bytes);
  while (!bytes.empty()) {
    ssize_t const written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::write_at(std::uint64_t offset, std::string_view bytes) {
  constexpr std::uint64_t step = 8 << 20;
  std::uint64_t const first_step = offset / step;
  while (!bytes.empty()) {
    ssize_t const written =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno != EINTR) fail();
    if (written <= 0) continue;
    bytes.remove_prefix(written);
    offset += written;
    size_ = std::max(size_, offset);
  }
  if (offset / step == first_step) return;
  if (!write_behind_) write_behind_ = std::make_unique<WriteBehind>(descriptor_);
  write_behind_->send(first_step * step, (offset / step - first_step) * step);
}

void OutputFile::commit() {
  write_behind_.reset();
  // A run that was killed may have gone further, on a device that rounds otherwise.
  if (is_regular() && ftruncate(descriptor_, static_cast<off_t>(size_)) != 0) fail();
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (file_) file_->commit();
}

bool OutputFile::transfer(State& state, std::vector<Stretch> const& written) {
  if (!is_regular()) throw InputError("'" + path_ + "' is no file that a later run can go on with");
  std::string tag;
  std::uint64_t size = size_;
  if (!state.is_restoring()) {
    if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail();
    tag = file_->keep();
  }
  state(tag, size);
  if (!state.is_restoring()) return true;
  auto const is_whole = [&](std::string const& kept) {
    return std::ranges::all_of(written, [&](Stretch const& part) { return holds(kept, part); });
  };
  if (!file_->adopt(tag, is_whole)) return false;
  write_behind_.reset();
  close(descriptor_);
  open_descriptor();
  size_ = size;
  return true;
}

void OutputFile::fail() const {
  std::string const reason =
      errno == EPIPE ? "its reader has closed the pipe" : std::generic_category().message(errno);
  throw Error("cannot write " + (file_ ? "'" + path_ + "'" : "to standard output") + ": " + reason);
}

}  // namespace wellspring
