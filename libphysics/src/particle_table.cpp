#include "wellspring/physics/particle_table.hpp"

#include <algorithm>

namespace wellspring::physics::pdg {
namespace {

// Masses and widths, rounded to seven and four digits, are from the Review of Particle Physics:
// F. Takahashi et al. (Particle Data Group), Int. J. Mod. Phys. A 41, 2630011 (2026), CC BY 4.0.
constexpr Species table[] = {
    {1, "d", "d~", 0, 0},
    {2, "u", "u~", 0, 0},
    {3, "s", "s~", 0, 0},
    {4, "c", "c~", 0, 0},
    {5, "b", "b~", 0, 0},
    {6, "t", "t~", 172.6036, 1.424},
    {11, "e-", "e+", 0.000510999, 0},
    {12, "ve", "ve~", 0, 0},
    {13, "mu-", "mu+", 0.1056584, 2.996e-19},
    {14, "vm", "vm~", 0, 0},
    {15, "ta-", "ta+", 1.776932, 2.267e-12},
    {16, "vt", "vt~", 0, 0},
    {21, "g", "", 0, 0},
    {22, "a", "", 0, 0},
    {23, "z", "", 91.18787, 2.495},
    {24, "w+", "w-", 80.3625, 2.137},
    {25, "h", "", 125.1309, 0.003035},
    {111, "pi0", "", 0.1349768, 7.812e-09},
    {113, "rho0", "", 0.7752612, 0.1474},
    {130, "k0l", "", 0.4976108, 1.287e-17},
    {211, "pi+", "pi-", 0.1395704, 2.528e-17},
    {213, "rho+", "rho-", 0.7751079, 0.1491},
    {221, "eta", "", 0.5478619, 1.308e-06},
    {223, "omega", "", 0.7826557, 0.00868},
    {310, "k0s", "", 0.4976108, 7.351e-15},
    {311, "k0", "k0~", 0.4976108, 0},
    {313, "k*0", "k*0~", 0.8955564, 0.04707},
    {321, "k+", "k-", 0.4936766, 5.317e-17},
    {323, "k*+", "k*-", 0.8918825, 0.04846},
    {331, "eta'", "", 0.9577838, 0.0001881},
    {333, "phi", "", 1.01946, 0.004249},
    {411, "d+", "d-", 1.869665, 6.37e-13},
    {413, "d*+", "d*-", 2.010268, 8.339e-05},
    {421, "d0", "d0~", 1.864842, 1.604e-12},
    {431, "ds+", "ds-", 1.968355, 1.313e-12},
    {443, "j/psi", "", 3.0969, 9.26e-05},
    {511, "b0", "b0~", 5.279717, 4.355e-13},
    {521, "b+", "b-", 5.279406, 4.021e-13},
    {531, "bs0", "bs0~", 5.366932, 4.345e-13},
    {541, "bc+", "bc-", 6.27447, 1.291e-12},
    {553, "upsilon", "", 9.4604, 5.402e-05},
    {2112, "neutron", "neutron~", 0.9395654, 7.494e-28},
    {2212, "proton", "proton~", 0.9382721, 0},
    {3112, "sigma-", "sigma-~", 1.197449, 4.45e-15},
    {3122, "lambda", "lambda~", 1.115683, 2.515e-15},
    {3212, "sigma0", "sigma0~", 1.192642, 8.895e-06},
    {3222, "sigma+", "sigma+~", 1.18937, 8.209e-15},
    {3312, "xi-", "xi-~", 1.321711, 4.015e-15},
    {3322, "xi0", "xi0~", 1.314861, 2.267e-15},
    {3334, "omega-", "omega-~", 1.672452, 8.019e-15},
    {4122, "lambda_c+", "lambda_c+~", 2.286462, 3.248e-12},
    {5122, "lambda_b0", "lambda_b0~", 5.619568, 4.493e-13},
};

}  // namespace

std::span<Species const> species_table() { return table; }

std::optional<Species> find_species(int id) {
  auto const* const found = std::ranges::find_if(table, [id](Species const& species) {
    return id == species.id || (id == -species.id && !species.antiparticle_name.empty());
  });
  if (found == std::end(table)) return std::nullopt;
  return *found;
}

std::optional<int> id_of_name(std::string_view name) {
  for (Species const& species : table) {
    if (name == species.name) return species.id;
    if (name == species.antiparticle_name && !name.empty()) return -species.id;
  }
  return std::nullopt;
}

}  // namespace wellspring::physics::pdg
