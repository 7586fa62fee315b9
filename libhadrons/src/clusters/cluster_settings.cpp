#include "wellspring/hadrons/cluster_settings.hpp"

#include <fmt/core.h>

#include <iterator>

#include "wellspring/core/error.hpp"

namespace wellspring::hadrons {
namespace {

using S = ClusterSettings;

constexpr ClusterParameter parameters[] = {
    {"gluon_mass", &S::gluon_mass, 0.84, 0.66, 3},
    {"fission_mass", &S::fission_mass, 2.2, 1, 10},
    {"fission_mass_charm", &S::fission_mass_charm, 2.3, 1, 10},
    {"fission_mass_bottom", &S::fission_mass_bottom, 4.7, 1, 10},
    {"fission_exponent", &S::fission_exponent, 1.57, 0.05, 5},
    {"fission_exponent_soft", &S::fission_exponent_soft, 0.57, 0.05, 5},
    {"fission_exponent_bottom", &S::fission_exponent_bottom, 0.15, 0.05, 5},
    {"strange_fission", &S::strange_fission, 0.39, 0, 10},
    {"baryon_fission", &S::baryon_fission, 0.14, 0, 0.9},
    {"strange_decay", &S::strange_decay, 0.67, 0.001, 10},
    {"baryon_decay", &S::baryon_decay, 0.24, 0, 1},
    {"baryon_leading", &S::baryon_leading, 0.03, 0, 1},
    {"smearing", &S::smearing, 0.56, 0.001, 1000},
    {"smearing_soft", &S::smearing_soft, 1.46, 0.001, 1000},
    {"smearing_bottom", &S::smearing_bottom, 0.043, 0.001, 1000},
    {"vector_weight", &S::vector_weight, 0.68, 0, 10},
    {"strange_vector", &S::strange_vector, 1.17, 0, 10},
    {"excited_weight", &S::excited_weight, 0.46, 0, 10},
    {"eta_weight", &S::eta_weight, 0.95, 0.001, 10},
    {"vector_diquark", &S::vector_diquark, 0.58, 0, 10},
    {"strange_diquark", &S::strange_diquark, 0.4, 0, 10},
    {"double_strange_diquark", &S::double_strange_diquark, 0.053, 0, 10},
    {"decuplet_weight", &S::decuplet_weight, 0.38, 0.001, 10},
    {"reconnection_probability", &S::reconnection_probability, 0.41, 0, 1},
};
static_assert(std::size(parameters) * sizeof(double) == sizeof(ClusterSettings));

}  // namespace

ClusterSettings::ClusterSettings() {
  for (ClusterParameter const& parameter : parameters) this->*parameter.member = parameter.tuned;
}

std::span<ClusterParameter const> cluster_parameters() { return parameters; }

void validate(ClusterSettings const& settings) {
  for (auto const& [name, member, tuned, lowest, highest] : parameters) {
    double const value = settings.*member;
    if (value >= lowest && value <= highest) continue;
    throw InputError(
        fmt::format("hadrons.{} is {}; it must be from {} to {}", name, value, lowest, highest));
  }
}

}  // namespace wellspring::hadrons
