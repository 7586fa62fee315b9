#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/bases/detail/fused_kernels.hpp"
#include "wellspring/bases/integrand.hpp"
#include "wellspring/core/buffer.hpp"
#include "wellspring/core/detail/runtime_module.hpp"

namespace wellspring::bases {

inline constexpr std::size_t max_source_bytes = 1 << 20;

/// A function as C++ text. It is code, and runs with all the rights of the program.
struct Source {
  /// An expression, or the body of a function with its `return`. It sees `x[axis]`,
  /// `p[parameter]`, `dim`, `pi`, `square` and the functions of <cmath>.
  std::string code;
  /// Constants and functions for the code to use.
  std::string preamble = {};
  /// New values need no new compilation.
  std::vector<double> parameters = {};
  /// With several integrands, the code gives `{first, second, ...}`.
  int value_count = 1;
};

/// Source that is compiled at run time into the kernels that draw and add up its points: by NVRTC
/// for a GPU, and by the system's C++ compiler for the CPU. A process compiles each text once.
class SourceIntegrand final : public Integrand, private FusedKernels {
 public:
  /// With `single_precision`, `x[axis]` is a float.
  SourceIntegrand(Source source, Component component);

  std::vector<Component> components() const override { return {component_}; }
  int value_count() const override { return source_.value_count; }
  /// Throws InputError with the compiler's messages.
  void prepare(Device const& device, std::size_t capacity) override;
  void evaluate(Batch const& batch, ResultsView const& results) override;
  FusedKernels const* fused() const override { return is_fused() ? this : nullptr; }

  /// All that is compiled.
  Program program() const;

 private:
  bool is_fused() const;
  void accumulate(Device const& device, detail::IterationView const& iteration,
                  std::uint64_t first_chunk, std::size_t chunks) const override;
  void weigh_trials(Device const& device, detail::TrialView const& trials,
                    detail::TrialRange const& range, double* ratios) const override;

  Source source_;
  Component component_;
  std::shared_ptr<RuntimeModule const> module_;
  std::optional<Buffer<double>> parameters_;
};

}  // namespace wellspring::bases
