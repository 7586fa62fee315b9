#pragma once

#include <string>

#include "wellspring/hadrons/detail/species.hpp"

namespace wellspring::hadrons {

/// Whether its charge, baryon number, lepton number and quark flavours are all 0.
bool may_be_own_antiparticle(int id);

/// What is wrong with the products or the model of a decay of `parent`; empty if nothing is.
std::string fault_of_channel(int parent, Channel const& channel);

}  // namespace wellspring::hadrons
