#include "toy_process.hpp"

#include <algorithm>
#include <utility>

#include "toy_diagrams.hpp"
#include "wellspring/processes/generated/diagram_lanes.hpp"

namespace wellspring::test {
namespace {

using namespace processes::generated;

constexpr char const* lines[] = {"toy > line"};
constexpr char const* inputs[] = {"mass 25", "decay 25", "toy 1", "toy 2"};
constexpr Species species[] = {
    {11, "e-", 2, false, false, false, -3, 0, 0},  {-11, "e+", 1, false, false, false, 3, 0, 0},
    {13, "mu-", 1, false, false, false, -3, 0, 0}, {-13, "mu+", 1, false, false, false, 3, 0, 0},
    {12, "ve", 1, false, false, false, 0, 0, 0},   {21, "g", 1, true, true, true, 0, 0, 0},
    {22, "a", 1, true, false, true, 0, 0, 0},      {23, "z", 1, true, false, true, 0, 5, 6},
    {25, "h", 1, true, false, true, 0, 1, 2}};
constexpr int powers[] = {0};
constexpr double colour_matrix[] = {1};
constexpr std::uint8_t leading[] = {1};
constexpr DiagramLaunches kernels[] = {{launch_on_cpu<ToyDiagrams>, launch_toy_on_gpu}};

void derive(double const* values, std::complex<double>* constants) {
  std::copy_n(values, std::size(inputs), constants + 1);
  constants[5] = 91;
  constants[6] = 2.5;
}

}  // namespace

ToyProcess::ToyProcess(std::vector<std::uint16_t> legs, std::vector<Diagram> const& diagrams)
    : legs_{std::move(legs)}, colour_lines_(2 * legs_.size()) {
  for (Diagram diagram : diagrams) {
    diagram.resize(legs_.size() - 3);
    propagators_.insert(propagators_.end(), diagram.begin(), diagram.end());
  }
  element_ = {.legs = static_cast<int>(legs_.size()),
              .divisor = 1,
              .subprocesses = legs_,
              .strong_powers = powers,
              .colour_matrix = colour_matrix,
              .colour_lines = colour_lines_,
              .leading_partials = leading,
              .propagators = propagators_,
              .kernels = kernels};
  process_ = {"toy 0123", lines, species, {&element_, 1}, inputs, 7, 0, derive};
}

processes::ProcessSettings ToyProcess::settings() const {
  processes::ProcessSettings settings{.lines = {lines[0]}};
  settings.beams.type = legs_[0] == gluon ? processes::BeamType::pp : processes::BeamType::ee;
  settings.beams.energies = {250, 250};
  settings.generated.parameters = {"mass 25 = 125", "decay 25 = 0.004", "toy 1 = 1", "toy 2 = 0"};
  return settings;
}

}  // namespace wellspring::test
