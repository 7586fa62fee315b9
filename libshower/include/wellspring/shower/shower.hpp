#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "wellspring/core/device.hpp"
#include "wellspring/core/totals.hpp"
#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/shower/model.hpp"
#include "wellspring/shower/settings.hpp"
#include "wellspring/shower/statistics.hpp"

namespace wellspring::physics {
class Pdf;
}

namespace wellspring::shower {

/// "PS:MUR=2" for each of the scale variations, and then "PS:ASMZ=0.12" for each of the coupling's.
std::vector<std::string> variation_names(Settings const& settings);

/// A leading-colour Catani-Seymour dipole shower, ordered in transverse momentum.
///
/// What becomes of an event depends on the settings, the seed and the event's number alone.
class Shower {
 public:
  /// The `pdf` is copied, and may be null unless `needs_pdf`. A `model` replaces the built-in
  /// physics. Throws InputError for settings or beams that cannot be used.
  Shower(Device const& device, Settings const& settings, physics::Beams const& beams,
         physics::Pdf const* pdf, std::uint64_t seed, Model const& model = {});
  Shower(Shower&&) noexcept;
  Shower& operator=(Shower&&) noexcept;
  ~Shower();

  /// Showers each event from its `scale`. The batches are two different ones, on our device.
  ///
  /// Headers and weights are copied, and any variation weights follow. Particles keep their
  /// places, with the incoming ones traced back and the others after their recoil; emitted partons
  /// follow. An event that cannot be finished is copied as it is, marked `failed` and counted.
  void run(physics::EventBatch const& hard, physics::EventBatch& showered);

  /// Like `run`, and with its random numbers, up to the first emission that is not in a decay. Each
  /// event stops at its entry in `lowest`, in GeV^2. Nothing is counted.
  void run_trials(physics::EventBatch const& hard, Span<double const> lowest,
                  physics::EventBatch& showered);
  /// That variation then leaves emissions below `lowest`, in GeV^2, as they are.
  void limit_variation(std::size_t variation, double lowest);
  /// The coupling, the cutoff and the PDF as kernels see them.
  Parameters const& parameters() const;

  /// Of the weights that follow the hard event's. Each is the nominal weight times a factor.
  std::vector<std::string> variation_names() const;

  Statistics const& statistics() const;
  /// Offers the statistics to MPI reduction and to checkpoints.
  void visit_totals(TotalsVisitor const& visit);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace wellspring::shower
