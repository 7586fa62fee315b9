#include "wellspring/hadrons/cluster_settings.hpp"

#include <fmt/core.h>

#include <iterator>

#include "wellspring/core/error.hpp"

namespace wellspring::hadrons {
namespace {

using S = ClusterSettings;

constexpr ClusterParameter parameters[] = {
    {"gluon_mass", &S::gluon_mass, 0.95, 0.66, 3},
    {"fission_mass", &S::fission_mass, 3, 1, 10},
    {"fission_mass_charm", &S::fission_mass_charm, 2.8, 1, 10},
    {"fission_mass_bottom", &S::fission_mass_bottom, 3, 1, 10},
    {"fission_exponent", &S::fission_exponent, 0.8, 0.05, 5},
    {"fission_exponent_charm", &S::fission_exponent_charm, 0.6, 0.05, 5},
    {"fission_exponent_bottom", &S::fission_exponent_bottom, 0.6, 0.05, 5},
    {"smearing", &S::smearing, 0.7, 0.001, 100},
    {"smearing_charm", &S::smearing_charm, 0.3, 0.001, 100},
    {"smearing_bottom", &S::smearing_bottom, 0.1, 0.001, 100},
    {"strange_fission", &S::strange_fission, 0.45, 0, 10},
    {"strange_decay", &S::strange_decay, 0.45, 0.001, 10},
    {"baryon_probability", &S::baryon_probability, 0.26, 0, 1},
    {"strange_diquark", &S::strange_diquark, 0.5, 0, 10},
    {"decuplet_weight", &S::decuplet_weight, 0.4, 0.001, 10},
    {"vector_weight", &S::vector_weight, 0.7, 0, 10},
    {"excited_weight", &S::excited_weight, 0.5, 0, 10},
    {"eta_weight", &S::eta_weight, 1, 0.001, 10},
    {"eta_prime_weight", &S::eta_prime_weight, 1, 0, 10},
    {"reconnection_probability", &S::reconnection_probability, 0.5, 0, 1},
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
