#include "given_points.hpp"

#include <fmt/core.h>

#include "expressions/card_expressions.hpp"
#include "scales.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::processes {
namespace {

using physics::FourVector;

void check_point(std::size_t number, FourVector const* momenta,
                 std::vector<std::size_t> const& places, std::vector<double> const& masses) {
  // Wide enough for momenta that were printed with eight digits.
  double const tolerance = 1e-6 * (momenta[0].e + momenta[1].e);
  FourVector balance{};
  for (std::size_t leg = 0; leg < places.size(); ++leg) {
    FourVector const& p = momenta[leg];
    if (!(p.e > 0 && std::abs(p.e - std::hypot(physics::norm3(p), masses[leg])) <= tolerance)) {
      throw InputError(fmt::format(
          "point {}: particle {} does not have a positive energy and a mass of {} GeV; the order "
          "is E px py pz",
          number, places[leg] + 1, masses[leg]));
    }
    balance += leg < 2 ? p : -p;
  }
  if (!(std::abs(balance.e) + physics::norm3(balance) <= tolerance)) {
    throw InputError(fmt::format("point {} does not conserve momentum", number));
  }
}

}  // namespace

std::size_t point_count(std::vector<FourVector> const& momenta, std::size_t legs) {
  if (momenta.size() % legs == 0) return momenta.size() / legs;
  throw InputError(fmt::format("{} momenta are not a whole number of points of {} particles",
                               momenta.size(), legs));
}

std::vector<FourVector> ordered_points(std::vector<FourVector> const& momenta,
                                       std::vector<std::size_t> const& places,
                                       std::vector<double> const& masses) {
  std::size_t const legs = places.size();
  std::size_t const count = point_count(momenta, legs);
  std::vector<FourVector> ordered;
  for (std::size_t point = 0; point < count; ++point) {
    for (std::size_t const place : places) ordered.push_back(momenta[point * legs + place]);
    check_point(point + 1, &ordered[point * legs], places, masses);
  }
  return ordered;
}

std::vector<double> strong_couplings(ProcessSettings const& settings, FinalState const& state,
                                     std::vector<int> const& ids,
                                     std::vector<FourVector> const& momenta) {
  std::size_t const legs = 2 + state.jets + state.colourless + state.heavy;
  std::vector<double> alpha_s(momenta.size() / legs, settings.model.alpha_s.value_or(0));
  if (settings.model.alpha_s) return alpha_s;
  physics::Pdf const pdf{settings.beams.pdf};
  ProcessSettings completed = settings;
  ScaleSettings const& scales = completed.scales = complete_scales(settings);
  Scale const& wanted = *scales.renormalisation;
  CardExpressions const expressions{completed};
  physics::Beams beams{.energy = {settings.beams.energies[0], settings.beams.energies[1]}};
  if (state.is_dis) beams.id[0] = ids[0];
  for (std::size_t i = 0; i < alpha_s.size(); ++i) {
    HardPoint const point{state, &momenta[i * legs]};
    double const scale = wanted.kind == Scale::Kind::expression
                             ? expressions.evaluate(beams, point, ids.data() + 2 + state.jets)
                                   .outputs[renormalisation_output]
                             : scale_of({wanted.kind, wanted.fixed_value}, point);
    if (!HardValues::is_scale(scale)) {
      throw InputError(fmt::format("point {}: scales.renormalisation is not positive", i + 1));
    }
    alpha_s[i] = pdf.view().alpha_s(square(scale * scales.renormalisation_factor));
  }
  return alpha_s;
}

void refuse_poles(std::vector<double> const& squares) {
  for (std::size_t point = 0; point < squares.size(); ++point) {
    if (std::isfinite(squares[point])) continue;
    throw InputError(fmt::format("point {} lies on a pole of the amplitude", point + 1));
  }
}

}  // namespace wellspring::processes
