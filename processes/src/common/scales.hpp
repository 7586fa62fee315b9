#pragma once

#include "cuts.hpp"
#include "wellspring/processes/hard_point.hpp"
#include "wellspring/processes/settings.hpp"

// The scales and the bias of a point.
namespace wellspring::processes {

/// A Scale without its expression, which a kernel of its own evaluates.
struct ScaleView {
  Scale::Kind kind = Scale::Kind::half_ht;
  double fixed_value = 0;
};

/// Likewise for BiasSettings.
struct BiasView {
  BiasVariable variable = BiasVariable::none;
  double power = 0, scale = 1;
};

WS_INLINE double transverse_mass2(physics::FourVector const& p) {
  return larger((p.e - p.z) * (p.e + p.z), 0.0);
}

WS_HOST_DEVICE inline double scale_of(ScaleView const& scale, HardPoint const& point) {
  if (scale.kind == Scale::Kind::fixed) return scale.fixed_value;
  if (scale.kind == Scale::Kind::sqrt_shat) return std::sqrt(point.shat());
  double sum = 0;
  for (int i = 0; i < point.jet_count(); ++i) sum += physics::pt(point.jet(i));
  for (int i = 0; i < point.heavy_count(); ++i) sum += std::sqrt(transverse_mass2(point.heavy(i)));
  physics::FourVector leptons{};
  for (int i = 0; i < point.colourless_count(); ++i) {
    physics::FourVector const& p = point.colourless(i);
    if (scale.kind == Scale::Kind::half_ht_prime &&
        physics::pdg::is_lepton(point.state.colourless_ids[i])) {
      leptons += p;
    } else {
      sum += std::sqrt(point.is_massive(i) ? transverse_mass2(p) : physics::pt2(p));
    }
  }
  return (sum + std::sqrt(transverse_mass2(leptons))) / 2;
}

/// Calls `visit` with the momentum of each heavy coloured particle, before any decay.
template <class Visit>
WS_INLINE void visit_heavy(HardPoint const& point, Visit const& visit) {
  unsigned products = 0;
  for (DecayedParticle const& decayed : point.state.decayed) {
    products |= decayed.products;
    if (!decayed.is_coloured) continue;
    physics::FourVector sum{};
    for (int leg = 0; decayed.products >> leg != 0; ++leg) {
      if ((decayed.products >> leg & 1) != 0) sum += point.momenta[leg];
    }
    visit(sum);
  }
  int const first = 2 + point.jet_count() + point.colourless_count();
  for (int i = 0; i < point.heavy_count(); ++i) {
    if ((products >> (first + i) & 1) == 0) visit(point.heavy(i));
  }
}

/// The smallest kT-clustering scale, so that the shower adds no jet harder than those given. A
/// process with no radiation to cluster starts at sqrt(shat), or in deep inelastic scattering at Q.
WS_HOST_DEVICE inline double shower_scale(HardPoint const& point, bool hadronic) {
  if (point.state.is_dis && point.jet_count() == 1) return std::sqrt(point.q2());
  double least = point.shat();
  if (!hadronic && point.jet_count() + point.heavy_count() <= 2) return std::sqrt(least);
  for (int i = 0; i < point.jet_count(); ++i) {
    Direction const jet = Direction::of(point.jet(i));
    if (hadronic) least = smaller(least, square(jet.pt));
    for (int j = 0; j < i; ++j) {
      Direction const other = Direction::of(point.jet(j));
      least = smaller(least, hadronic ? square(smaller(jet.pt, other.pt)) * distance2(jet, other)
                                      : durham_kt2(point, point.jet(i), point.jet(j)));
    }
  }
  visit_heavy(point, [&](physics::FourVector const& heavy) {
    if (hadronic) least = smaller(least, transverse_mass2(heavy));
    for (int i = 0; i < point.jet_count() && !hadronic; ++i) {
      least = smaller(least, durham_kt2(point, point.jet(i), heavy));
    }
  });
  return std::sqrt(least);
}

/// `given` points to the variable, if that is an expression.
WS_HOST_DEVICE inline double bias_of(BiasView const& bias, HardPoint const& point,
                                     double const* given) {
  if (bias.variable == BiasVariable::none) return 1;
  double const variable = bias.variable == BiasVariable::expression ? *given
                          : bias.variable == BiasVariable::boson_pt ? physics::pt(point.boson())
                                                                    : point.leading_jet_pt();
  return std::pow(1 + variable / bias.scale, bias.power);
}

}  // namespace wellspring::processes
