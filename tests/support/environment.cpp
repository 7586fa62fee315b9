#include "support/environment.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace wellspring::test {
namespace {

std::string variable(char const* name, char const* fallback) {
  char const* const value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

}  // namespace

Device device() {
  static Device const device = [] {
    std::string const choice = variable("WELLSPRING_TEST_DEVICE", "auto");
    if (choice == "auto") return Device{};
    return choice == "gpu" ? Device::gpu() : Device::cpu();
  }();
  return device;
}

Device new_device() { return device().is_gpu() ? Device::gpu() : Device::cpu(1); }

std::optional<std::string> mpiexec() {
#ifdef WELLSPRING_MPIEXEC
  return WELLSPRING_MPIEXEC;
#else
  return std::nullopt;
#endif
}

std::uint64_t statistics(double quick) {
  return static_cast<std::uint64_t>(quick * std::stod(variable("WELLSPRING_TEST_STATISTICS", "1")));
}

bool is_reduced() { return statistics(1) == 0; }

std::uint64_t irreducible(double quick) {
  return is_reduced() ? static_cast<std::uint64_t>(quick) : statistics(quick);
}

int reducible(int usual) {
  return is_reduced() ? std::max(static_cast<int>(statistics(usual)), (usual + 19) / 20) : usual;
}

bool runs_long_tests() { return device().is_gpu() || variable("WELLSPRING_TEST_LONG", "0") == "1"; }

std::optional<std::string> shared_path(std::string const& relative) {
  auto const path =
      std::filesystem::absolute(variable("WELLSPRING_SHARED", "../shared")) / relative;
  if (!std::filesystem::exists(path)) return std::nullopt;
  return path.string();
}

void report(std::string const& line) {
  std::printf("[ FIGURE   ] %s\n", line.c_str());
  std::fflush(stdout);
}

TemporaryFolder::TemporaryFolder()
    : path_{(std::filesystem::temp_directory_path() / "wellspring-XXXXXX").string()} {
  if (mkdtemp(path_.data()) == nullptr) throw Error("cannot make the folder " + path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

ScopedVariable::ScopedVariable(std::string name, std::string const& value)
    : name_{std::move(name)} {
  if (char const* const before = std::getenv(name_.c_str())) before_ = before;
  setenv(name_.c_str(), value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (before_) {
    setenv(name_.c_str(), before_->c_str(), 1);
  } else {
    unsetenv(name_.c_str());
  }
}

std::string read_file(std::string const& path) {
  std::ifstream const file{path, std::ios::binary};
  if (!file) throw Error("cannot read " + path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

void write_file(std::string const& path, std::string const& contents) {
  std::ofstream file{path, std::ios::binary};
  if (!(file << contents << std::flush)) throw Error("cannot write " + path);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  EXPECT_NE(text.find(from), std::string_view::npos) << from;
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

}  // namespace wellspring::test
