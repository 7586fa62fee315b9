#include "wellspring/run/detail/leftovers.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "wellspring/core/detail/partial_files.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::run {
namespace {

namespace fs = std::filesystem;

std::string link_name(std::string const& output) { return output + ".checkpoint-link"; }

bool refers_to(std::string const& checkpoint, PartialFile const& file) {
  if (std::error_code absent; !fs::is_regular_file(checkpoint, absent)) return false;
  std::ostringstream bytes;
  bytes << std::ifstream{checkpoint, std::ios::binary}.rdbuf();
  return bytes.view().find(file.tag) != std::string_view::npos;
}

}  // namespace

void remove_leftovers(std::string const& output, std::string const& checkpoint) {
  if (output.empty() || physics::is_stream(output)) return;
  std::string const link = link_name(output);
  std::error_code ignored;
  for (PartialFile const& file : partial_files_of(output)) {
    if (file.writer != PartialFile::Writer::gone) continue;
    bool const is_needed = refers_to(checkpoint, file) ||
                           refers_to(default_checkpoint(output), file) || refers_to(link, file);
    if (!is_needed) fs::remove(file.path, ignored);
  }
  if (fs::is_symlink(link, ignored) && !fs::exists(link, ignored)) fs::remove(link, ignored);
}

std::string default_checkpoint(std::string const& output) { return output + ".checkpoint"; }

void link_to_checkpoint(std::string const& output, std::string const& checkpoint) {
  std::error_code ignored;
  if (fs::equivalent(checkpoint, default_checkpoint(output), ignored)) return;
  auto const is_referred_to = [&](PartialFile const& file) { return refers_to(checkpoint, file); };
  if (std::ranges::none_of(partial_files_of(output), is_referred_to)) return;
  fs::path const link = fs::absolute(link_name(output));
  if (fs::is_symlink(link, ignored)) fs::remove(link, ignored);
  // It is relative, so that a job can be moved. Without it, at worst, events are made again.
  fs::create_symlink(fs::relative(checkpoint, link.parent_path(), ignored), link, ignored);
}

}  // namespace wellspring::run
