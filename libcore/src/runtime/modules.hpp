#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "wellspring/core/detail/runtime_module.hpp"

namespace wellspring {

inline constexpr char const* main_file_name = "kernels.cpp";

std::shared_ptr<RuntimeModule const> make_cpu_module(Program const& program);
std::shared_ptr<RuntimeModule const> make_gpu_module(Program const& program);
/// Of the current GPU, such as 90.
int compute_capability();

/// What stands in for the standard library, which NVRTC lacks.
std::vector<SourceFile> const& standard_headers();

/// Throws InputError with the start of a compiler's messages.
[[noreturn]] void refuse_program(std::string_view messages);

}  // namespace wellspring
