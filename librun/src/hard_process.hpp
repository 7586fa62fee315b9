#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/physics/pdf.hpp"
#include "wellspring/processes/process.hpp"
#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

/// The process of a run, the card's or a user's own, with the complete card.
class HardProcess {
 public:
  HardProcess(Card card, Options const& options);

  processes::Process& process() const { return *process_; }
  processes::Description const& description() const { return description_; }
  Card const& card() const { return card_; }
  /// Whether its multiplicities, cuts and scales follow from [merging].
  bool is_made_for_merging() const { return is_made_for_merging_; }
  /// Whether its events have several multiplicities of one process.
  bool has_unlike_jets() const { return has_unlike_jets_; }
  /// Whether it is from MadGraph, and has no massless b quark.
  bool has_four_flavours() const { return has_four_flavours_; }

  /// What a grid keeps of the run: the card, under a comment with the PDF's hash. For a
  /// process from MadGraph, the card has its identity and the values of its parameters, and the
  /// parameter card's text follows.
  std::string grid_settings() const;
  /// That text has what the run card lacks, such as decay tables.
  void take_parameter_card_of(bases::Grid const& grid);
  /// Refuses a grid that was made with other PDF files.
  void check_pdf_of(bases::Grid const& grid, std::string const& grid_path) const;
  /// Throws InputError for a finished integration that is known to be wrong: see result_checks.hpp.
  void check_result(bases::Grid const& grid, Device const& device) const;

 private:
  void describe_own_process();

  Card card_;
  std::unique_ptr<processes::Process> owned_;
  processes::Process* process_;
  processes::Description description_;
  bool is_made_for_merging_ = false, has_unlike_jets_ = false, has_four_flavours_ = false;
};

/// The run card in a grid's settings.
std::string card_text_of(bases::Grid const& grid);

/// The process of a saved grid, for generation, with its PDF and its result checked.
HardProcess process_of_grid(bases::Grid const& grid, std::string const& grid_path,
                            std::vector<std::string> const& changes, Options const& options);

/// A later shower takes it off the events.
inline constexpr char const* unshowered_nlo_warning =
    "shower.enabled is false, and NLO events are not physical until our shower has run: of their "
    "distributions, only the boson's mass is right";

/// For a card at NLO: refuses a shower that its subtraction does not match, and returns a warning
/// for each setting that leaves some of the events' distributions unphysical.
std::vector<std::string> check_matching(Card const& card, shower::Model const& own_model);

/// The card's PDF, if the shower needs one.
std::optional<physics::Pdf> shower_pdf(Card const& card, physics::Beams const& beams);

[[noreturn]] void refuse_changed_pdf(std::string const& pdf, std::string const& file);

}  // namespace wellspring::run
