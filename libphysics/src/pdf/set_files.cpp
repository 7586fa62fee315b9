#include "pdf/set_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "pdf/built_in_set.hpp"
#include "pdf/search_path.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::physics {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_info_bytes = 1 << 20;
constexpr std::size_t max_member_bytes = 256 << 20;

bool holds_set(fs::path const& folder, std::string const& name) {
  std::error_code unreadable;
  return fs::is_regular_file(folder / name / (name + ".info"), unreadable);
}

SetFiles set_in(fs::path const& folder, std::string const& name) {
  return {name, (folder / name).string()};
}

std::optional<SetFiles> find_in_any_case(std::string const& name,
                                         std::vector<std::string> const& folders) {
  std::map<std::string, SetFiles> by_spelling;
  for (auto const& folder : folders) {
    std::error_code unreadable;
    for (auto const& entry : fs::directory_iterator{folder, unreadable}) {
      std::string const spelling = entry.path().filename().string();
      if (lower_case(spelling) == lower_case(name) && holds_set(folder, spelling)) {
        by_spelling.emplace(spelling, set_in(folder, spelling));
      }
    }
  }
  if (by_spelling.size() > 1) {
    throw InputError(fmt::format("PDF set '{}' could be {} or {}; spell it as one of them", name,
                                 by_spelling.begin()->second.folder,
                                 by_spelling.rbegin()->second.folder));
  }
  if (by_spelling.empty()) return std::nullopt;
  return by_spelling.begin()->second;
}

std::string member_path(SetFiles const& set, int index) {
  return fmt::format("{}/{}_{:04}.dat", set.folder, set.name, index);
}

std::optional<SetFiles> find_in(std::string const& name, std::vector<std::string> const& folders) {
  for (auto const& folder : folders) {
    if (holds_set(folder, name)) return set_in(folder, name);
  }
  return find_in_any_case(name, folders);
}

std::string first_configuration(std::vector<std::string> const& folders) {
  for (fs::path const folder : folders) {
    std::error_code unreadable;
    if (fs::is_regular_file(folder / "lhapdf.conf", unreadable)) return folder / "lhapdf.conf";
  }
  return "";
}

}  // namespace

std::string how_to_install(std::string_view name) {
  auto const is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-' || c == '.';
  };
  bool const is_one_word = name.size() < 100 && std::ranges::all_of(lower_case(name), is_plain);
  return fmt::format(
      "`lhapdf install {}` installs it; or unpack it into a folder, and put that on "
      "LHAPDF_DATA_PATH",
      is_one_word ? name : "NAME");
}

SetFiles SetFiles::find(std::string_view name, std::vector<std::string> const& folders) {
  bool const is_built_in = lower_case(name) == built_in_set::name;
  auto searched = folders;
  // Grids that were made with the built-in set must not stop working once LHAPDF is installed.
  if (is_built_in) {
    for (auto const& folder : installed_pdf_folders()) std::erase(searched, folder);
  }
  if (auto set = find_in(std::string{name}, searched)) {
    set->configuration = first_configuration(folders);
    return *set;
  }
  if (is_built_in) return {built_in_set::name};

  std::string const places = folders.empty() ? "LHAPDF_DATA_PATH names no folder"
                                             : fmt::format("looked for {0}/{0}.info in {1}",
                                                           excerpt(name), fmt::join(folders, ", "));
  throw InputError(fmt::format("PDF set '{}' was not found: {}, and the built-in set is {}. {}",
                               excerpt(name), places, built_in_set::name, how_to_install(name)));
}

NamedText SetFiles::defaults() const {
  return {configuration,
          configuration.empty() ? "" : read_text_file(configuration, max_info_bytes)};
}

NamedText SetFiles::info() const {
  if (folder.empty()) return {"the built-in " + name, std::string{built_in_set::info()}};
  std::string const path = fmt::format("{}/{}.info", folder, name);
  return {path, read_text_file(path, max_info_bytes)};
}

NamedText SetFiles::member(int index) const {
  if (folder.empty()) return {"the built-in " + name, std::string{built_in_set::member()}};
  std::string const path = member_path(*this, index);
  return {path, read_text_file(path, max_member_bytes)};
}

int SetFiles::count_members() const {
  if (folder.empty()) return 1;
  int count = 0;
  std::error_code unreadable;
  while (count < Pdf::max_members && fs::exists(member_path(*this, count), unreadable)) ++count;
  return count;
}

}  // namespace wellspring::physics
