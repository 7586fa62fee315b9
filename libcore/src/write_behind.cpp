#include "wellspring/core/write_behind.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace wellspring {
namespace {

/// This is only a hint to the kernel, so a failure just ends it.
void follow(std::stop_token const& stop, std::string const& path) {
  constexpr off_t step = 8 << 20;
  int const file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) return;
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any never;
  for (off_t sent = 0; !stop.stop_requested();) {
    // The last step is left alone, since its pages may still be written to.
    if (lseek(file, 0, SEEK_END) < sent + 2 * step) {
      never.wait_for(lock, stop, std::chrono::milliseconds{5}, [] { return false; });
    } else if (sync_file_range(file, sent, step, SYNC_FILE_RANGE_WRITE) == 0) {
      sent += step;
    } else {
      break;
    }
  }
  close(file);
}

}  // namespace

WriteBehind::WriteBehind(std::string const& path) : thread_{follow, path} {}

}  // namespace wellspring
