#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace wellspring {

/// The temporary files that this process is writing.
struct OwnPartialFiles {
  /// Is held while a file is made, renamed or removed.
  std::mutex mutex;
  /// By path: whether a checkpoint refers to it.
  std::map<std::string, bool> is_kept;
  std::chrono::steady_clock::time_point last_touch = std::chrono::steady_clock::now();
};

OwnPartialFiles& own_partial_files();

std::string new_partial_tag();
/// The name of a file that no process writes.
std::string waiting_partial_name(std::string const& target, std::string const& tag);
/// The name of a file that this process writes.
std::string own_partial_name(std::string const& target, std::string const& tag);

std::string with_link_followed(std::string const& path);

}  // namespace wellspring
