#pragma once

#include "wellspring/shower/model.hpp"

namespace wellspring::hadrons {

/// The shower of further scatters, which have a pT of a few GeV: its quarks are massless, its
/// gluons split into d, u and s only, and its recoil is local. It takes no variations.
shower::Model scatter_shower();

}  // namespace wellspring::hadrons
