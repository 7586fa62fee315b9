#include "wellspring/run/detail/replacement.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/detail/gzip_input.hpp"
#include "wellspring/core/detail/hdf5.hpp"

namespace wellspring::run {
namespace {

char const* name_of(FileKind kind) {
  constexpr char const* names[] = {"a grid",     "events",    "histograms",
                                   "a web page", "a summary", "something else"};
  return names[static_cast<int>(kind)];
}

FileKind kind_of_hdf5(std::string const& path) {
  try {
    auto const file = Hdf5File::open(path);
    return file.contains("/events")       ? FileKind::events
           : file.contains("/components") ? FileKind::grid
                                          : FileKind::other;
  } catch (InputError const&) {
    return FileKind::other;
  }
}

}  // namespace

FileKind kind_of_contents(std::string const& path) {
  std::string start;
  GzipInput{path}.append(start, 4096);
  auto const has = [&](char const* text) { return start.find(text) != std::string::npos; };
  if (start.starts_with("\x89HDF")) return kind_of_hdf5(path);
  if (analysis::is_yoda_file(path)) return FileKind::histograms;
  if (start.starts_with("<!DOCTYPE html>") || start.starts_with("<svg xmlns")) {
    return FileKind::page;
  }
  if (start.starts_with('{') && has("\n  \"device\": ")) return FileKind::summary;
  if (has("<LesHouchesEvents") || has("-START_EVENT_LISTING")) return FileKind::events;
  return FileKind::other;
}

bool has_contents(std::string const& path) {
  std::error_code error;
  return path != "-" && std::filesystem::is_regular_file(path, error) &&
         !std::filesystem::is_empty(path, error);
}

void require_replaceable(std::string const& path, FileKind kind, Options const& options) {
  if (options.force || !has_contents(path)) return;
  if (FileKind const found = kind_of_contents(path); found != kind) {
    throw InputError(
        fmt::format("the output '{}' holds {}, and would be replaced by {}. Name another output, "
                    "or give --force",
                    path, name_of(found), name_of(kind)));
  }
}

}  // namespace wellspring::run
