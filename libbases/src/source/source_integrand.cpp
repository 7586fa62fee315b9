#include "wellspring/bases/source_integrand.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <utility>

#include "checks.hpp"
#include "kernel_headers.hpp"
#include "wellspring/bases/detail/source_function.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::bases {
namespace {

using namespace detail;

/// Beyond this, a point leaves the registers, and unrolling its axes only slows the compiler.
constexpr int most_fused_axes = 32;

/// Has the layout of every SourceFunction, and so gives the compiled kernels their arguments.
struct StandIn {
  [[maybe_unused]] static constexpr int dim = 1;
  double const* parameters;

  [[maybe_unused]] double operator()(Point<dim> const& /*x*/) const { return 0; }
};

constexpr char const* program_text = R"(#include <math.h>
#include <stdlib.h>
#include "wellspring/bases/detail/source_function.hpp"
#include "wellspring/core/detail/runtime_entry.hpp"

namespace user {{
using std::max;
using std::min;
using wellspring::pi;
using wellspring::square;
using wellspring::bases::Values;
constexpr int dim = {dimension};
#line 1 "preamble"
{preamble}

#line 1 "wellspring"
struct Text {{
  using Real = {real};
  static constexpr int dim = user::dim;
  static constexpr int values = {values};
  static WS_INLINE {returned} evaluate(wellspring::bases::detail::CheckedArray<Real, dim> x,
                                       wellspring::bases::detail::CheckedArray<double, {parameters}> p) {{
    {opening}
#line 1 "code"
{code}
;}}
}};
}}
#line 1 "wellspring"
using Function = wellspring::bases::detail::SourceFunction<user::Text>;
)";

template <class Kernel>
std::string entry(char const* name, char const* type) {
  return fmt::format(
      "using {0} = wellspring::bases::detail::{0}<Function>;\n"
      "static_assert(sizeof({0}) == {2});\nWS_RUNTIME_ENTRY({1}, {0})\n",
      type, name, sizeof(Kernel));
}

bool is_expression(std::string const& code) {
  return code.find("return") == std::string::npos &&
         code.find(';') > code.find_last_not_of("; \t\r\n");
}

/// At run time such an index gives NaN, which would not name the cause.
void check_literal_indices(std::string const& code, char array, std::size_t size,
                           char const* items) {
  std::string const opening{array, '['};
  for (auto at = code.find(opening); at != std::string::npos; at = code.find(opening, at + 1)) {
    auto const before = static_cast<unsigned char>(at > 0 ? code[at - 1] : ' ');
    if (std::isalnum(before) != 0 || before == '_' || before == '.') continue;
    std::size_t index = 0;
    auto const [end, failure] = std::from_chars(&code[at + 2], code.data() + code.size(), index);
    if (failure == std::errc{} && *end == ']' && index >= size) {
      throw InputError(fmt::format("the code reads {}[{}], but there are {} {}, counted from 0",
                                   array, index, size, items));
    }
  }
}

}  // namespace

SourceIntegrand::SourceIntegrand(Source source, Component component)
    : source_{std::move(source)}, component_{std::move(component)} {
  check_components({component_});
  check_value_count(source_.value_count);
  if (std::size_t const bytes = source_.code.size() + source_.preamble.size();
      bytes > max_source_bytes) {
    throw InputError(
        fmt::format("the source has {} bytes; the limit is {}", bytes, max_source_bytes));
  }
  for (std::string* text : {&source_.code, &source_.preamble}) {
    text->erase(0, byte_order_mark_size(*text));
    if (text->find('\0') != std::string::npos)
      throw InputError("the source holds a null character");
  }
  check_literal_indices(source_.code, 'x', component_.dimension, "axes");
  check_literal_indices(source_.code, 'p', source_.parameters.size(), "parameters");
}

bool SourceIntegrand::is_fused() const {
  return source_.value_count == 1 && component_.dimension <= most_fused_axes;
}

Program SourceIntegrand::program() const {
  int const values = source_.value_count;
  std::string main = fmt::format(program_text, fmt::arg("dimension", component_.dimension),
                                 fmt::arg("preamble", source_.preamble),
                                 fmt::arg("real", component_.single_precision ? "float" : "double"),
                                 fmt::arg("values", values),
                                 fmt::arg("returned", values > 1 ? "Values<values>" : "double"),
                                 fmt::arg("parameters", source_.parameters.size()),
                                 fmt::arg("opening", is_expression(source_.code) ? "return" : ""),
                                 fmt::arg("code", source_.code));
  main += entry<EvaluateFunction<StandIn>>("evaluate", "EvaluateFunction");
  if (is_fused()) {
    main += entry<AccumulateFunction<StandIn>>("accumulate", "AccumulateFunction");
    main += entry<WeighFunctionTrial<StandIn>>("weigh_trial", "WeighFunctionTrial");
  }
  return {std::move(main), kernel_headers()};
}

void SourceIntegrand::prepare(Device const& device, std::size_t /*capacity*/) {
  module_ = RuntimeModule::compile(device, program());
  parameters_.emplace(device, source_.parameters);
}

void SourceIntegrand::evaluate(Batch const& batch, ResultsView const& results) {
  module_->launch(parameters_->device(), "evaluate", batch.points.size,
                  EvaluateFunction<StandIn>{{{parameters_->data()}}, batch.points, results});
}

void SourceIntegrand::accumulate(Device const& device, IterationView const& iteration,
                                 std::uint64_t first_chunk, std::size_t chunks) const {
  module_->launch(device, "accumulate", chunks,
                  AccumulateFunction<StandIn>{{{parameters_->data()}}, iteration, first_chunk});
}

void SourceIntegrand::weigh_trials(Device const& device, TrialView const& trials,
                                   TrialRange const& range, double* ratios) const {
  module_->launch(device, "weigh_trial", range.size,
                  WeighFunctionTrial<StandIn>{{{parameters_->data()}}, trials, range, ratios});
}

}  // namespace wellspring::bases
