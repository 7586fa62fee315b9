#pragma once

#include "wellspring/run/options.hpp"

namespace wellspring::test {

/// Vetoes a third of the events at random, and halves the weights of the others.
std::shared_ptr<physics::EventStage> make_thinning(run::StageContext const& context);

/// Vetoes the events whose first incoming parton is a gluon.
std::shared_ptr<physics::EventStage> make_gluon_veto(run::StageContext const& context);

/// Observes, and counts "events" and "gluons", those of the kind above.
std::shared_ptr<physics::EventStage> make_census(run::StageContext const& context);

}  // namespace wellspring::test
