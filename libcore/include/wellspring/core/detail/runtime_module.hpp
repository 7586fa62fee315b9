#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "wellspring/core/detail/launch_bounds.hpp"
#include "wellspring/core/device.hpp"

namespace wellspring {

struct SourceFile {
  /// As it is included: a relative path.
  std::string name;
  std::string text;
};

/// C++20 with its own headers. Functions need no WS_HOST_DEVICE. For a GPU there is only a small
/// part of the standard library: see standard_headers.cpp.
struct Program {
  std::string main;
  std::vector<SourceFile> headers;
};

/// Kernels that are compiled at run time: by NVRTC for a GPU, and else by the system's compiler.
class RuntimeModule {
 public:
  /// The process keeps the programs that it last used, and does not compile them again. Throws
  /// InputError with the compiler's messages, or if there is no compiler.
  static std::shared_ptr<RuntimeModule const> compile(Device const& device, Program const& program);

  virtual ~RuntimeModule() = default;

  /// As `launch`, for the program's WS_RUNTIME_ENTRY of that name. Its kernel gets the bytes of
  /// this one, so both types must have the same layout and launch bounds.
  template <class Kernel>
  void launch(Device const& device, char const* entry, std::size_t count,
              Kernel const& kernel) const {
    static_assert(std::is_trivially_copyable_v<Kernel> && sizeof(Kernel) <= 4000);
    if (count > 0) launch_entry(device, entry, count, gpu::index_threads<Kernel>, &kernel);
  }

 private:
  virtual void launch_entry(Device const& device, char const* entry, std::size_t count, int threads,
                            void const* kernel) const = 0;
};

/// Why NVRTC cannot be loaded; nothing if it can.
std::optional<std::string> nvrtc_obstacle();
/// One more place to look for NVRTC, such as the folder of a Python package.
void add_nvrtc_folder(std::string folder);
/// A cubin for a compute capability, such as 90; or PTX, for one that NVRTC does not know yet.
/// It needs neither a GPU nor a driver.
std::string compile_for_gpu(Program const& program, int capability);

}  // namespace wellspring
