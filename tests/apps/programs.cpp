#include "apps/programs.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "wellspring/physics/detail/lheh5_reader.hpp"

namespace wellspring::test {
namespace {

namespace fs = std::filesystem;

std::string shell_word(std::string const& text) {
  std::string word = "'";
  for (char const c : text) word += c == '\'' ? "'\\''" : std::string{c};
  return word + "'";
}

}  // namespace

Outcome Programs::run(std::string const& command) const {
  std::string script =
      "under=; root=" + shell_word(fs::current_path()) + "; cd " + shell_word(folder.path());
  std::string const choice = command.find("--device") != std::string::npos ? ""
                             : device().is_gpu()                           ? " --device gpu"
                                                                           : " --device cpu";
  for (char const* name : {"bases", "spring", "shower", "wellspring"}) {
    auto const program = fs::read_symlink("/proc/self/exe").parent_path() / name;
    script += fmt::format("; {}() {{ $under {} \"$@\"{}; }}", name, shell_word(program), choice);
  }
  script += fmt::format("; {{ {}; }} > {} 2> {}", command, shell_word(logs_ / "out"),
                        shell_word(logs_ / "err"));
  int const status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(logs_ / "out"),
          read_file(logs_ / "err")};
}

Outcome Programs::must(std::string const& command) const {
  Outcome outcome = run(command);
  if (outcome.status != 0) {
    throw Error(fmt::format("{} ended with {}:\n{}", command, outcome.status, outcome.err));
  }
  return outcome;
}

void Programs::expect_refusal(std::string const& command, std::string const& cause) const {
  auto const before = files();
  Outcome const outcome = run(command);
  EXPECT_EQ(outcome.status, 2) << command;
  EXPECT_THAT(outcome.err, testing::HasSubstr(cause)) << command;
  EXPECT_EQ(files(), before) << command;
}

physics::HostEvents Programs::events(std::string const& name) const {
  return physics::Lheh5Reader{folder / name}.read(SIZE_MAX);
}

nlohmann::json Programs::json(std::string const& name) const {
  return nlohmann::json::parse(read_file(folder / name));
}

std::vector<std::string> Programs::files() const {
  std::vector<std::string> names;
  for (auto const& file : fs::directory_iterator{folder.path()}) {
    names.push_back(file.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

bool Programs::are_equal(std::string const& name, std::string const& other) const {
  return read_file(folder / name) == read_file(folder / other);
}

std::string Programs::quick(std::string const& card) {
  return " \"$root\"/grids/" + card +
         ".toml --set integration.precision=0.01 --set integration.overweight_share=0.01 ";
}

}  // namespace wellspring::test
