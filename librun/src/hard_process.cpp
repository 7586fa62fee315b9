#include "hard_process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "card/process_names.hpp"
#include "merging/merged_process.hpp"
#include "result_checks.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/processes/from_madgraph.hpp"
#include "wellspring/run/listener.hpp"

namespace wellspring::run {
namespace {

/// In a stored card, for what later stages may set.
constexpr std::size_t room_for_changes = 1024;

/// In a grid's settings, between the card and the text of a parameter card.
constexpr std::string_view slha_mark = "\n# The parameter card follows.\n";

std::string hash_line(std::uint64_t pdf_hash) {
  return fmt::format("# Hash of the PDF: {:016x}\n", pdf_hash);
}

/// Returns whether any two differ in their jets alone.
bool check_lines(std::vector<std::string> const& lines) {
  std::vector<ProcessNames> const names(lines.begin(), lines.end());
  bool have_unlike_jets = false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      have_unlike_jets = have_unlike_jets || differ_in_jets_alone(names[j], names[i]);
      if (!overlap_by_decay(names[j], names[i])) continue;
      throw InputError(fmt::format(
          "a decay would be counted twice in '{}' and '{}': the leptons of one are among the "
          "decays of the other's W or Z. Keep one of the two lines",
          excerpt(lines[j]), excerpt(lines[i])));
    }
  }
  return have_unlike_jets;
}

}  // namespace

HardProcess::HardProcess(Card card, Options const& options)
    : card_{std::move(card)}, process_{options.process} {
  check_matching(card_, options.shower_model);
  shower::validate(card_.shower);
  hadrons::validate(card_.hadrons.clusters);
  if (options.generated == nullptr) {
    card_.process.model = processes::complete_model(card_.process.model);
  }
  if (process_ != nullptr) {
    description_ = process_->description();
    describe_own_process();
    return;
  }
  std::vector<std::string> card_warnings;
  std::string slha;
  if (options.generated != nullptr) {
    has_four_flavours_ = std::ranges::none_of(options.generated->species, [](auto const& species) {
      return std::abs(species.id) == physics::pdg::bottom && species.mass == 0;
    });
    slha = processes::slha_text(*options.generated, card_.process);
    card_warnings = processes::pin_parameters(*options.generated, card_.process);
    if (grid_settings().size() + room_for_changes > max_card_bytes) {
      throw InputError(fmt::format("the process's {} parameters do not fit in a stored card",
                                   options.generated->inputs.size()));
    }
  }
  if (card_.process.lines.empty()) {
    throw InputError(
        "the card has no process line, such as: process = \"p p > e+ ve j\". A grid of a user's "
        "own process needs the user's own program");
  }
  auto const before_batch = [listener = options.listener] {
    if (listener != nullptr) listener->on_points();
  };
  is_made_for_merging_ = card_.merging.jets && options.generated == nullptr;
  if (is_made_for_merging_) {
    owned_ = make_merged_process(card_, before_batch, card_warnings);
  } else {
    owned_ = options.generated != nullptr
                 ? processes::make_process(*options.generated, card_.process, before_batch)
                 : processes::make_process(card_.process, before_batch);
    card_.process.scales = processes::complete_scales(card_.process);
    if (card_.process.model.alpha_s && card_.process.variations.scales) {
      card_warnings.emplace_back(
          "model.alpha_s is fixed, so the weights do not vary with the renormalisation scale");
    }
  }
  process_ = owned_.get();
  description_ = process_->description();
  description_.slha = std::move(slha);
  std::ranges::copy(card_warnings, std::back_inserter(description_.warnings));
  has_unlike_jets_ = check_lines(is_made_for_merging_ ? merged_lines(card_) : card_.process.lines);
}

/// The card goes into the files, and a later shower takes its PDF from there.
void HardProcess::describe_own_process() {
  using processes::BeamType;
  if (description_.particles.empty()) {
    throw InputError("the process's description does not say how many particles its events have");
  }
  auto const& beams = description_.beams;
  auto& settings = card_.process.beams;
  settings.type = !beams.has_hadron()          ? BeamType::ee
                  : !beams.are_hadrons()       ? BeamType::ep
                  : beams.id[0] == beams.id[1] ? BeamType::pp
                                               : BeamType::ppbar;
  settings.energies = {beams.energy[0], beams.energy[1]};
  if (!description_.pdf.empty()) settings.pdf = description_.pdf;
}

std::string HardProcess::grid_settings() const {
  std::string const card = hash_line(description_.pdf_hash) + to_toml(card_);
  return description_.slha.empty() ? card
                                   : fmt::format("{}{}{}", card, slha_mark, description_.slha);
}

void HardProcess::take_parameter_card_of(bases::Grid const& grid) {
  std::size_t const mark = grid.settings.find(slha_mark);
  if (mark != std::string::npos) description_.slha = grid.settings.substr(mark + slha_mark.size());
}

std::string card_text_of(bases::Grid const& grid) {
  return grid.settings.substr(0, grid.settings.find(slha_mark));
}

void HardProcess::check_pdf_of(bases::Grid const& grid, std::string const& grid_path) const {
  if (!grid.settings.starts_with(hash_line(description_.pdf_hash))) {
    refuse_changed_pdf(card_.process.beams.pdf, grid_path);
  }
}

void HardProcess::check_result(bases::Grid const& grid, Device const& device) const {
  // The generator refuses a grid of another process, and says how it differs.
  auto const shape = [](bases::Component const& part) {
    return std::tie(part.name, part.dimension);
  };
  if (!std::ranges::equal(grid.components, process_->components(), {}, shape, shape)) return;
  run_result_checks(*process_, grid, device);
  // A user's own process may be an interference term.
  if (!owned_) return;
  processes::ProcessSettings settings = card_.process;
  if (is_made_for_merging_) settings.lines = merged_lines(card_);
  refuse_negative(process_->cross_sections(grid.result), settings);
}

HardProcess process_of_grid(bases::Grid const& grid, std::string const& grid_path,
                            std::vector<std::string> const& changes, Options const& options) {
  HardProcess hard{
      continue_card(card_text_of(grid), "'" + grid_path + "'", changes, RunStage::generation),
      options};
  hard.take_parameter_card_of(grid);
  hard.check_pdf_of(grid, grid_path);
  hard.check_result(grid, options.device);
  return hard;
}

std::vector<std::string> check_matching(Card const& card, shower::Model const& own_model) {
  if (card.process.order == processes::Order::lo) return {};
  if (!card.shower_enabled) return {unshowered_nlo_warning};
  if (own_model.plain != nullptr || own_model.extended != nullptr) {
    throw InputError(
        R"(order = "nlo" cannot be used with a shower model of your own: what it subtracts is the )"
        R"(first emission of the built-in one. Use order = "lo")");
  }
  shower::Settings const& shower = card.shower;
  if (shower.max_emissions == shower::Settings{}.max_emissions) return {};
  if (shower.max_emissions == 0) {
    throw InputError(
        R"(order = "nlo" cannot be used with shower.max_emissions = 0: only the first emission )"
        "gives back what was subtracted. To write hard events for a later shower, use --no-shower");
  }
  return {fmt::format(
      "shower.max_emissions is {}, and does not count the parton that an H event has already: the "
      "rate of one parton more than that is not physical",
      shower.max_emissions)};
}

std::optional<physics::Pdf> shower_pdf(Card const& card, physics::Beams const& beams) {
  if (!shower::needs_pdf(card.shower, beams.has_hadron())) return std::nullopt;
  return physics::Pdf{card.process.beams.pdf};
}

void refuse_changed_pdf(std::string const& pdf, std::string const& file) {
  throw InputError(fmt::format(
      "the PDF '{}' has changed since '{}' was made: restore its files, or run bases again", pdf,
      file));
}

}  // namespace wellspring::run
