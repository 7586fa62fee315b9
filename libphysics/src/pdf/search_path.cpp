#include "pdf/search_path.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "wellspring/physics/pdf.hpp"

namespace wellspring::physics {
namespace {

namespace fs = std::filesystem;

std::string_view variable(char const* name) {
  char const* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string_view named_path() {
  return variable(std::getenv("LHAPDF_DATA_PATH") != nullptr ? "LHAPDF_DATA_PATH" : "LHAPATH");
}

std::vector<std::string> folders_of(std::string_view path) {
  std::vector<std::string> folders{""};
  for (char const c : path) {
    if (c == ':') {
      folders.emplace_back();
    } else {
      folders.back() += c;
    }
  }
  std::erase(folders, "");
  return folders;
}

/// LHAPDF has its own prefix compiled in. We take that of its programs, and then the usual ones.
std::vector<fs::path> likely_prefixes() {
  std::vector<fs::path> prefixes;
  auto const add_prefix_of = [&](fs::path const& program) {
    std::error_code absent;
    fs::path const file = fs::canonical(program, absent);
    if (!absent) prefixes.push_back(file.parent_path().parent_path());
  };
  for (fs::path const folder : folders_of(variable("PATH"))) {
    add_prefix_of(folder / "lhapdf-config");
  }
  if (auto const conda = variable("CONDA_PREFIX"); !conda.empty()) prefixes.emplace_back(conda);
  add_prefix_of("/proc/self/exe");
  prefixes.insert(prefixes.end(), {"/usr/local", "/usr"});
  return prefixes;
}

}  // namespace

std::vector<std::string> installed_pdf_folders() {
  if (named_path().ends_with("::")) return {};  // LHAPDF's sign to look nowhere else
  auto known = folders_of(named_path());
  auto const named = std::ssize(known);
  for (fs::path const& prefix : likely_prefixes()) {
    fs::path const folder = prefix / "share/LHAPDF";
    std::error_code absent;
    auto const is_it = [&](std::string const& other) {
      return fs::equivalent(folder, other, absent);
    };
    if (fs::is_directory(folder, absent) && std::ranges::none_of(known, is_it)) {
      known.push_back(folder);
    }
  }
  return {known.begin() + named, known.end()};
}

std::vector<std::string> pdf_search_path() {
  auto folders = folders_of(named_path());
  std::ranges::move(installed_pdf_folders(), std::back_inserter(folders));
  return folders;
}

}  // namespace wellspring::physics
