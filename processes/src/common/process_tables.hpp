#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "event_builder.hpp"
#include "expressions/card_expressions.hpp"
#include "observables.hpp"
#include "process_view.hpp"
#include "scale_range.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::processes {

/// What the host knows of a process, whether its amplitudes are built in or generated.
struct ProcessTables {
  std::optional<physics::Pdf> pdf;
  std::vector<Variation> variations;
  ScaleRange scale_range;
  Description description;
  Observables observables;
  std::vector<std::string> subprocess_names;
  CardExpressions expressions;

  /// The tables for kernels. Their pointers, and the PDF's, are set once they are on a device.
  ProcessView view{};
  std::vector<GroupView> group_views;
  std::vector<FinalState> final_states;
  std::vector<OtherIds> other_ids;
  std::vector<SubprocessView> subprocess_views;
  /// By channel.
  std::vector<Resonances> resonances;

  /// Checks and takes all that does not depend on the subprocesses. `leptons` are the lepton beams.
  void set_view(ProcessSettings const& settings, std::array<int, 2> leptons, double alpha_qed);
  /// Tightens the view's cuts to what cuts.require demands of a process with these final states.
  void imply_cuts(std::vector<FinalState> const& states);
  /// Once the subprocesses are there, adds the PDF, the variations, the observables and warnings.
  void complete(ProcessSettings const& settings);
};

}  // namespace wellspring::processes
