#include "bookkeeping.hpp"
#include "merge_target.hpp"
#include "merged_reader.hpp"
#include "tools/copy_events.hpp"

namespace wellspring::run {

Summary merge_events(std::vector<std::string> const& paths, Target const& target, MergeMode mode,
                     Options const& options) {
  physics::BackgroundWriter writer{open_target(target, options)};
  auto const [reader, plan] =
      open_merged(paths, mode, physics::ReadFor::copy, {.threads = file_threads(options)}, options);
  require_merge_at(target.path, *plan, options);
  return copy_events(*reader, writer, options);
}

}  // namespace wellspring::run
