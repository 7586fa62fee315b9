#pragma once

#include <string>
#include <thread>

namespace wellspring {

/// Sends a growing file on to the disk while it lives. Linux would otherwise let gigabytes gather
/// in the page cache, and the disk's work would follow the run's, and not overlap it.
class WriteBehind {
 public:
  explicit WriteBehind(std::string const& path);

 private:
  std::jthread thread_;
};

}  // namespace wellspring
