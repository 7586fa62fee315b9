#pragma once

#include <cstdint>
#include <memory>

#include "wellspring/physics/event_stage.hpp"
#include "wellspring/shower/model.hpp"
#include "wellspring/shower/settings.hpp"

namespace wellspring::physics {
class Pdf;
}

namespace wellspring::hadrons {

inline constexpr char const* resonances_name = "resonance_decays";

/// In GeV, of a propagator 1 / (s - mass^2 + i mass width).
struct Pole {
  double mass, width;
};

/// Of the W and Z bosons that tops and Higgs bosons decay to.
struct WeakInputs {
  Pole w, z;
  double sin2_theta_w;
};

/// How the decays' products radiate. `pdf` is needed only for `alpha_s_from_pdf`, and is copied.
struct DecayShower {
  shower::Settings settings;
  shower::Model model = {};
  physics::Pdf const* pdf = nullptr;
};

/// The stage that decays outgoing tops and W, Z and Higgs bosons, and showers their products: see
/// docs/decays.md. They keep their places, with status 2, and the products are appended. `sample`
/// describes the events that it will get; their shower variations take in those of the decays.
std::shared_ptr<physics::EventStage> make_resonance_stage(Device const& device,
                                                          WeakInputs const& inputs,
                                                          DecayShower const& shower,
                                                          physics::SampleInfo const& sample,
                                                          std::uint64_t seed);

}  // namespace wellspring::hadrons
