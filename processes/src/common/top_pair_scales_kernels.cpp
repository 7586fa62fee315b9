#include "scales.hpp"
#include "wellspring/processes/detail/merging.hpp"
#include "wellspring/processes/user_stage.hpp"

namespace wellspring::processes {
namespace {

struct TopPairScales {
  double jet_scale, merging_scale, renormalisation_factor;

  WS_HOST_DEVICE HardScales operator()(HardPoint const& point) const {
    double of_tops = 0;
    visit_heavy(point, [&](physics::FourVector const& top) {
      of_tops += std::sqrt(transverse_mass2(top)) / 2;
    });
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

std::shared_ptr<UserStage const> top_pair_scales(double jet_scale, double merging_scale,
                                                 double renormalisation_factor) {
  return user_scales(TopPairScales{jet_scale, merging_scale, renormalisation_factor});
}

}  // namespace wellspring::processes
