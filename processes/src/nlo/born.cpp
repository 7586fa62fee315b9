#include "born.hpp"

#include "wellspring/processes/detail/merging.hpp"

#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes::nlo {

namespace pdg = physics::pdg;

BornCouplings born_couplings(Model const& model, int quark, int const (&colourless)[2],
                             bool hadronic) {
  bool const is_stable = colourless[1] == 0;
  bool const is_charged = pdg::three_charge(colourless[0]) + pdg::three_charge(colourless[1]) != 0;
  double const width = is_charged ? model.w_width : model.z_width;
  BornCouplings couplings{.mass = is_charged ? model.w_mass : model.z_mass,
                          .width = is_stable ? 0 : width,
                          .running_width = model.running_widths,
                          .average = hadronic ? 1.0 / 12 : 3.0 / 4};
  if (is_charged) {
    couplings.massive[0][0] = model.w_coupling() * (is_stable ? 1 : model.w_coupling());
    return couplings;
  }
  int const flavour = pdg::magnitude(quark), lepton = pdg::magnitude(colourless[0]);
  constexpr Chirality chiralities[] = {Chirality::left, Chirality::right};
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < (is_stable ? 1 : 2); ++j) {
      couplings.massive[i][j] = model.z_coupling(flavour, chiralities[i]) *
                                (is_stable ? 1 : model.z_coupling(lepton, chiralities[j]));
    }
  }
  if (!is_stable) couplings.photon = model.photon_coupling(flavour) * model.photon_coupling(lepton);
  return couplings;
}

}  // namespace wellspring::processes::nlo

namespace wellspring::processes {

physics::BornTable born_table(ModelSettings const& settings, bool hadronic) {
  namespace pdg = physics::pdg;
  Model const model{settings};
  auto const couplings = [&](int quark, int first, int second) {
    return nlo::born_couplings(model, quark, {first, second}, hadronic);
  };
  physics::BornTable table;
  for (int const quark : {pdg::up, pdg::down}) {
    auto& neutral = table.neutral[quark % 2];
    neutral[0] = couplings(quark, pdg::electron_neutrino, -pdg::electron_neutrino);
    neutral[1] = couplings(quark, pdg::electron, -pdg::electron);
    neutral[2] = couplings(quark, pdg::z, 0);
  }
  table.charged[0] = couplings(pdg::up, -pdg::electron, pdg::electron_neutrino);
  table.charged[1] = couplings(pdg::up, pdg::w_plus, 0);
  for (int up = 0; up < 2; ++up) {
    for (int down = 0; down < 3; ++down) table.ckm2[up][down] = square(model.ckm[up][down]);
  }
  return table;
}

}  // namespace wellspring::processes
