#pragma once

#include <string>
#include <vector>

// The temporary files of AtomicFile. One is named OUTPUT.partial-TAG-HOST-PID while a process
// writes it, and OUTPUT.partial-TAG while it waits for a run to be resumed. The name tells whether
// its writer lives, which a lock could not: many network file systems have none, or local ones
// only.
namespace wellspring {

struct PartialFile {
  enum class Writer {
    gone,
    running,  ///< on this host
    unknown,  ///< on another host, and it has touched the file within the last day
  };

  std::string path;
  /// What a checkpoint stores of the name.
  std::string tag;
  Writer writer = Writer::gone;
};

/// Those of any process that has written to this output.
std::vector<PartialFile> partial_files_of(std::string const& output);

/// Shows other hosts that this process still needs its files. It does nothing on most calls.
void touch_partial_files();

/// Removes this process's files, except those that are kept for a checkpoint. The caller must then
/// end the process, as any later use of an AtomicFile blocks.
void remove_partial_files_before_exit();

}  // namespace wellspring
