#include "result_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "wellspring/bases/integrate.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::run {
namespace {

/// Enough to measure a fraction of 1% to a sixth of itself.
constexpr std::uint64_t usual_calls = 1 << 12;
constexpr std::uint64_t most_calls = 1 << 14;

class CheckIntegrand final : public bases::Integrand {
 public:
  CheckIntegrand(processes::Process& process, processes::ResultCheck const& check)
      : process_{process}, check_{check} {}

  std::vector<bases::Component> components() const override { return process_.components(); }
  double cost() const override { return process_.cost(); }
  int value_count() const override { return 2; }
  bool has_channels() const override { return process_.has_channels(); }
  void prepare(Device const& device, std::size_t capacity) override {
    process_.prepare(device, capacity);
  }
  void evaluate(bases::Batch const& batch, bases::ResultsView const& results) override {
    check_.evaluate(batch, results);
  }

 private:
  processes::Process& process_;
  processes::ResultCheck const& check_;
};

std::string why_negative(processes::ProcessSettings const& settings) {
  if (settings.order == processes::Order::lo) {
    return "The PDF set is negative where the cuts select: name another in beams.pdf, or loosen "
           "the cuts";
  }
  double const lepton_pt = settings.cuts.lepton_pt.value_or(0);
  double const missing_pt = settings.cuts.missing_pt.value_or(0);
  if (lepton_pt > 0 && missing_pt > 0) {
    return fmt::format(
        "NLO fails with equal or nearly equal cuts on the two leptons, here cuts.lepton_pt = {} "
        "and cuts.missing_pt = {}, as soft emissions decide whether they pass. Loosen one of "
        "them, and cut the showered events",
        lepton_pt, missing_pt);
  }
  if (lepton_pt > 0 || missing_pt > 0) {
    return fmt::format(
        "NLO fails where soft emissions decide whether the leptons pass, as with equal cuts on "
        "both or a cut near half the boson's mass; here cuts.{} = {}. Loosen it, and cut the "
        "showered events",
        lepton_pt > 0 ? "lepton_pt" : "missing_pt", std::max(lepton_pt, missing_pt));
  }
  return "The NLO correction outweighs the leading order: take [scales] near the boson's mass, and "
         "loosen the cuts";
}

}  // namespace

void run_result_checks(processes::Process& process, bases::Grid const& grid, Device const& device) {
  for (processes::ResultCheck const& check : process.result_checks()) {
    std::uint64_t const calls =
        std::clamp(check.is_rare ? grid.result.calls / 4 : 0, usual_calls, most_calls);
    CheckIntegrand integrand{process, check};
    bases::Options const options{
        .seed = grid.seed,
        .goal = bases::Goal::integral,
        .precision = 0,
        .iterations = 1,
        .calls = std::max(calls, bases::min_calls_a_component * grid.components.size()),
        .adapt_iterations = 0,
        .start = &grid,
        .skip_non_finite = true,
        .batch = usual_calls};
    auto const integrals = bases::integrate(device, integrand, options).result.integrals;
    double const whole = integrals[0].value, at_fault = integrals[1].value;
    if (at_fault <= check.max_fraction * whole) continue;
    throw InputError(fmt::format("{:.3g}% of the cross section {}; the limit is {:g}%. {}",
                                 100 * at_fault / whole, check.fault, 100 * check.max_fraction,
                                 check.remedy));
  }
}

void refuse_negative(processes::CrossSections const& found,
                     processes::ProcessSettings const& settings) {
  auto const check = [&](bases::Estimate const& estimate, std::string const& whose) {
    if (estimate.value >= -3 * estimate.error) return;
    throw InputError(fmt::format("the cross section{} is negative: {:.4g} +- {:.2g} pb. {}", whose,
                                 estimate.value, estimate.error, why_negative(settings)));
  };
  check(found.total, "");
  for (std::size_t i = 0; i < found.lines.size(); ++i) {
    check(found.lines[i], " of '" + excerpt(settings.lines.at(i)) + "'");
  }
}

}  // namespace wellspring::run
