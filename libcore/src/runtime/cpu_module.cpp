#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <system_error>
#include <vector>

#include "modules.hpp"
#include "wellspring/core/detail/atomic_file.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

/// A new folder that no other user can enter, and that is removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder() {
    char const* const parent = std::getenv("TMPDIR");
    path_ = fs::absolute(parent != nullptr && *parent != 0 ? parent : "/tmp") / "wellspring-XXXXXX";
    if (mkdtemp(path_.data()) == nullptr) {
      throw Error("cannot make '" + path_ + "' to compile in: " +
                  std::generic_category().message(errno) + "; set TMPDIR to another folder");
    }
    path_ += '/';
  }
  ScratchFolder(ScratchFolder const&) = delete;
  ScratchFolder& operator=(ScratchFolder const&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  /// With a slash at its end.
  std::string const& path() const { return path_; }

  void write(std::string const& name, std::string const& text) const {
    fs::create_directories(fs::path{path_ + name}.parent_path());
    AtomicFile{path_ + name}.commit(text);
  }

 private:
  std::string path_;
};

/// The compilers to try. CXX may hold several words, as in "ccache g++".
std::vector<Command> compilers() {
  char const* const chosen = std::getenv("CXX");
  std::istringstream words{chosen != nullptr ? chosen : ""};
  Command const command{std::istream_iterator<std::string>{words}, {}};
  if (!command.empty()) return {command};
  return {{"c++"}, {"g++"}, {"clang++"}};
}

/// Runs a program, without a shell, and gives its wait status; nothing if it cannot be started.
std::optional<int> run(Command command, std::string const& log_path) {
  std::vector<char*> words;
  for (auto& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log_path.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  int const failure = posix_spawnp(&child, words[0], &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) return std::nullopt;

  // In a process that ignores SIGCHLD the status is lost, and stays 0.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

/// The compiler's messages, with the files named as the program names them.
std::string read_messages(std::string const& log_path, std::string const& folder) {
  std::ifstream log{log_path};
  std::string messages;
  for (std::string line; std::getline(log, line);) {
    for (auto at = line.find(folder); at != std::string::npos; at = line.find(folder, at)) {
      line.erase(at, folder.size());
    }
    bool const is_about_main = line.starts_with("In file included from") ||
                               line.starts_with(std::string{main_file_name} + ": ");
    if (!is_about_main) messages += line + '\n';
  }
  return messages;
}

/// Returns the path of the shared library.
std::string compile_in(ScratchFolder const& folder, Program const& program) {
  for (auto const& header : program.headers) folder.write(header.name, header.text);
  folder.write(main_file_name, program.main);
  std::string library = folder.path() + "kernels.so";
  std::string const log = folder.path() + "messages.txt";

  std::string tried;
  for (Command command : compilers()) {
    tried += (tried.empty() ? "" : ", ") + command.front();
    // Without contraction, the bits are those of the same function compiled with the library.
    command.insert(command.end(),
                   {"-std=c++20", "-O3", "-ffp-contract=off", "-fno-math-errno", "-fPIC",
                    "-fvisibility=hidden", "-shared", "-Wl,-z,defs", "-DNDEBUG",
                    "-Werror=return-type", "-Werror=uninitialized", "-fdiagnostics-color=never",
                    "-I", folder.path(), "-o", library, folder.path() + main_file_name});
#ifdef __x86_64__
    command.emplace_back("-march=native");
#endif
    auto const status = run(command, log);
    if (!status) continue;
    if (WIFSIGNALED(*status)) {
      throw Error("the C++ compiler was stopped by signal " + std::to_string(WTERMSIG(*status)));
    }
    if (*status != 0 || !fs::exists(library)) refuse_program(read_messages(log, folder.path()));
    return library;
  }
  throw InputError("C++ source needs a compiler to run on the CPU, and none can be started (" +
                   tried + "): install g++ or clang++, or name one in the variable CXX");
}

class CpuModule final : public RuntimeModule {
 public:
  explicit CpuModule(std::string const& path) : library_{dlopen(path.c_str(), RTLD_NOW)} {
    if (library_ == nullptr) {
      throw Error(std::string{"cannot load the compiled code: "} + dlerror() +
                  "; TMPDIR must name a folder whose files may be executed");
    }
  }
  CpuModule(CpuModule const&) = delete;
  CpuModule& operator=(CpuModule const&) = delete;
  ~CpuModule() override { dlclose(library_); }

 private:
  void launch_entry(Device const& device, char const* entry, std::size_t count, int /*threads*/,
                    void const* kernel) const override {
    using Entry = void (*)(void const*, std::size_t, std::size_t);
    auto const function = reinterpret_cast<Entry>(dlsym(library_, entry));
    if (function == nullptr) throw Error(std::string{"the compiled code lacks "} + entry);
    device.for_ranges(count,
                      [=](std::size_t begin, std::size_t end) { function(kernel, begin, end); });
  }

  void* library_;
};

}  // namespace

std::shared_ptr<RuntimeModule const> make_cpu_module(Program const& program) {
  ScratchFolder const folder;
  return std::make_shared<CpuModule>(compile_in(folder, program));
}

}  // namespace wellspring
