#include "write_behind.hpp"

#include <fcntl.h>

namespace wellspring {

WriteBehind::WriteBehind(int descriptor)
    : thread_{[this, descriptor](std::stop_token const& stop) { serve(stop, descriptor); }} {}

void WriteBehind::send(std::uint64_t offset, std::uint64_t bytes) {
  std::scoped_lock const lock{mutex_};
  parts_.push_back({offset, bytes});
  has_parts_.notify_one();
}

void WriteBehind::serve(std::stop_token const& stop, int descriptor) {
  std::unique_lock lock{mutex_};
  while (has_parts_.wait(lock, stop, [this] { return !parts_.empty(); })) {
    Part const part = parts_.front();
    parts_.pop_front();
    lock.unlock();
    // This is only a hint to the kernel, so a failure does not matter.
    sync_file_range(descriptor, static_cast<off_t>(part.offset), static_cast<off_t>(part.bytes),
                    SYNC_FILE_RANGE_WRITE);
    lock.lock();
  }
}

}  // namespace wellspring
