#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>

namespace wellspring {

/// Sends the finished parts of a file on to the disk. Linux would otherwise let gigabytes gather
/// in the page cache, and the disk's work would follow the run's, and not overlap it.
class WriteBehind {
 public:
  /// The file must stay open while this lives.
  explicit WriteBehind(int descriptor);

  /// Returns at once, even if the disk is busy.
  void send(std::uint64_t offset, std::uint64_t bytes);

 private:
  struct Part {
    std::uint64_t offset, bytes;
  };

  void serve(std::stop_token const& stop, int descriptor);

  std::mutex mutex_;
  std::condition_variable_any has_parts_;
  std::deque<Part> parts_;
  std::jthread thread_;
};

}  // namespace wellspring
