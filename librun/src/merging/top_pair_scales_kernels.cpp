#include "top_pair_scales.hpp"

#include "wellspring/processes/user_stage.hpp"

namespace wellspring::run {
namespace {

/// Stable or decayed.
WS_INLINE double mean_transverse_mass_of_tops(processes::HardPoint const& point) {
  auto const transverse_mass = [](physics::FourVector const& p) {
    return std::sqrt((p.e - p.z) * (p.e + p.z));
  };
  int const first_heavy = 2 + point.jet_count() + point.colourless_count();
  int const legs = first_heavy + point.heavy_count();
  double sum = 0;
  unsigned in_decays = 0;
  for (unsigned const products : point.state.top_products) {
    physics::FourVector top{};
    for (int leg = 2; leg < legs; ++leg) {
      if ((products >> leg & 1) != 0) top += point.momenta[leg];
    }
    sum += transverse_mass(top);
    in_decays |= products;
  }
  for (int leg = first_heavy; leg < legs; ++leg) {
    if ((in_decays >> leg & 1) == 0) sum += transverse_mass(point.momenta[leg]);
  }
  return sum / 2;
}

struct TopPairScales {
  double jet_scale, merging_scale, renormalisation_factor;

  WS_HOST_DEVICE processes::HardScales operator()(processes::HardPoint const& point) const {
    double const of_tops = mean_transverse_mass_of_tops(point);
    if (point.jet_count() == 0) return {renormalisation_factor * of_tops, of_tops};

    // The coupling is nearly 1 / ln(scale / lambda), so this gives the geometric mean of all.
    constexpr double lambda = 0.15;
    double product = square(std::log(renormalisation_factor * of_tops / lambda));
    double half_ht = of_tops;
    for (int i = 0; i < point.jet_count(); ++i) {
      double const jet_pt = pt(point.jet(i));
      product *= std::log(jet_scale / lambda) + jet_scale_power * std::log(jet_pt / merging_scale);
      half_ht += jet_pt / 2;
    }
    return {lambda * std::exp(std::pow(product, 1.0 / (2 + point.jet_count()))), half_ht};
  }
};

}  // namespace

std::shared_ptr<processes::UserStage const> top_pair_scales(double jet_scale, double merging_scale,
                                                            double renormalisation_factor) {
  return processes::user_scales(TopPairScales{jet_scale, merging_scale, renormalisation_factor});
}

}  // namespace wellspring::run
