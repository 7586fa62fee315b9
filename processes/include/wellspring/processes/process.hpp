#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "wellspring/bases/integrand.hpp"
#include "wellspring/bases/result.hpp"
#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::processes {

/// What a run must know of a process besides its integrand.
struct Description {
  physics::Beams beams;
  /// "name" or "name/member" of the PDF that it uses, LHAPDF's number for it, and its
  /// Pdf::content_hash. Empty and 0 if it uses none.
  std::string pdf = {};
  int pdf_id = 0;
  std::uint64_t pdf_hash = 0;
  /// For each process line, the most lines that one of its events has, resonances included.
  std::vector<std::size_t> particles = {};
  /// The names of the weights after the nominal one.
  std::vector<std::string> variation_names = {};
  /// Sentences for the user about settings that may not do what they expect.
  std::vector<std::string> warnings = {};
  /// Its parameters and particles as an SLHA file, for a Les Houches header; or empty.
  std::string slha = {};
};

struct SubprocessCrossSection {
  std::string name;
  bases::Estimate cross_section;
};

/// In pb, and without any bias that the integrand has.
struct CrossSections {
  bases::Estimate total;
  /// One for each process line.
  std::vector<bases::Estimate> lines;
  std::vector<SubprocessCrossSection> subprocesses;
  /// The integration's histograms that are meant for the user.
  std::vector<bases::Distribution> distributions;
};

/// Points that spring has accepted, in the order of their events, in a device's memory.
struct AcceptedPoints {
  bases::PointsView points;
  std::uint64_t first_number = 0;
  double const* weights = nullptr;
  std::uint32_t const* trials = nullptr;

  WS_INLINE std::size_t size() const { return points.size; }

  /// A header with the number, the trials, and room for `particles` lines an event.
  WS_INLINE physics::EventHeader header(std::size_t slot, std::uint32_t particles) const {
    return {.number = first_number + slot,
            .trials = trials[slot],
            .first_particle = static_cast<std::uint32_t>(slot * particles),
            .particle_count = particles};
  }
};

/// Measures how much of a finished integration rests on something that cannot be trusted.
struct ResultCheck {
  /// Like Integrand::evaluate, with two values at each point: the integrand's absolute value, and
  /// the part of that which is at fault.
  std::function<void(bases::Batch const&, bases::ResultsView const&)> evaluate;
  /// The result is refused if the ratio of their integrals is above this.
  double max_fraction;
  /// To follow "12% of the cross section", and the way out.
  std::string fault, remedy;
  /// Whether the fault may lie in a few rare points, so that it needs a larger sample.
  bool is_rare = false;
};

/// A cross section in pb as an integrand, and the way from its points to events.
class Process : public bases::Integrand {
 public:
  virtual Description description() const = 0;

  /// Resizes `events` and fills it, weights included, on the device of the last `prepare`. There
  /// may be more points than the capacity that was given there.
  virtual void build_events(AcceptedPoints const& accepted, physics::EventBatch& events) = 0;

  /// They may refer to this process, and run after its `prepare`.
  virtual std::vector<ResultCheck> result_checks() { return {}; }

  /// Reads an integration of this process. By default it is one process line, and each component
  /// is a subprocess.
  virtual CrossSections cross_sections(bases::Result const& result) const {
    CrossSections found{result.integral, {result.integral}, {}, result.histograms};
    auto const parts = components();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      found.subprocesses.push_back({parts[i].name, result.components.at(i)});
    }
    return found;
  }
};

}  // namespace wellspring::processes
