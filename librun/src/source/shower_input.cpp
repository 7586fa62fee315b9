#include "shower_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "chain/hadron_stages.hpp"
#include "hard_process.hpp"
#include "merging/merged_process.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/version.hpp"

namespace wellspring::run {
namespace {

std::string_view key_of(std::string_view change) {
  return trimmed(change.substr(0, change.find('=')));
}
bool switches_shower(std::string_view change) { return key_of(change) == "shower.enabled"; }
bool sets_pdf(std::string_view change) { return key_of(change) == "beams.pdf"; }

/// The card keeps the settings with which the events were showered.
ShowerInput prepare_showered(physics::SampleInfo& sample, std::string const& path,
                             std::vector<std::string> changes) {
  bool const is_asked = asks_for_shower(changes);
  std::erase_if(changes, switches_shower);
  std::string& stored = sample.provenance->card;
  ShowerInput input{continue_card(stored, "'" + path + "'", changes, RunStage::shower)};
  bool const has_hadrons = is_hadronised(sample);
  if (is_asked && (has_hadrons || input.card.level == Level::partons)) {
    throw InputError(fmt::format(
        "the events of '{}' are showered already; --set shower.enabled=false analyses them{}", path,
        has_hadrons ? "" : ", and --set level=hadrons hadronises them"));
  }
  auto const before = settings_of(continue_card(stored, "'" + path + "'", {}, RunStage::shower));
  auto const after = settings_of(input.card);
  for (std::size_t i = 0; i < before.size(); ++i) {
    std::string const& name = before[i].name;
    bool const is_of_shower = name.starts_with("shower.") || name.starts_with("merging.");
    bool const is_used =
        is_of_shower || (has_hadrons && (name == "level" || name.starts_with("hadrons.")));
    if (!is_used || before[i].value == after[i].value) continue;
    throw InputError(fmt::format("--set cannot change {}: the events of '{}' were {} with {}", name,
                                 path, is_of_shower ? "showered" : "hadronised", before[i].value));
  }
  stored = sample.foreign ? to_foreign_toml(input.card) : to_toml(input.card);
  return input;
}

ShowerInput prepare_own(physics::SampleInfo& sample, std::string const& path,
                        std::vector<std::string> changes) {
  auto& provenance = *sample.provenance;
  // The card of a run that stopped at the hard events says false.
  changes.insert(changes.begin(), "shower.enabled=true");
  ShowerInput input{continue_card(provenance.card, "'" + path + "'", changes, RunStage::shower)};
  if (input.card.merging.jets) complete_merging_scale(input.card, sample.beams);
  provenance.card = to_toml(input.card);
  if (input.card.shower_enabled) input.pdf = shower_pdf(input.card, sample.beams);
  if (input.pdf && provenance.pdf_hash != 0 && input.pdf->content_hash() != provenance.pdf_hash) {
    refuse_changed_pdf(input.card.process.beams.pdf, path);
  }
  return input;
}

std::string describe_pdf(int id, physics::NumberedPdf const& found) {
  if (id <= 0) return "the file names no PDF";
  return fmt::format("the file's PDF is number {}{}{}", id,
                     found.request.empty() ? "" : " (" + found.request + ")",
                     found.is_installed ? "" : ", which is not on LHAPDF_DATA_PATH");
}

ShowerInput prepare_foreign(physics::SampleInfo& sample, std::vector<std::string> const& changes) {
  auto const named = physics::look_up_pdf(sample.pdf_id);
  ShowerInput input{
      foreign_card(named.is_installed ? named.request : Card{}.process.beams.pdf, changes)};
  if (input.card.shower_enabled) input.pdf = shower_pdf(input.card, sample.beams);
  if (input.card.merging.jets) complete_merging_scale(input.card, sample.beams);
  std::string const& request = input.card.process.beams.pdf;
  if (input.pdf) {
    bool const is_the_files =
        named.is_installed && (request == named.request || input.pdf->lhapdf_id() == sample.pdf_id);
    if (!is_the_files && input.card.merging.jets && std::ranges::none_of(changes, sets_pdf)) {
      throw InputError(fmt::format(
          "{}, and merging must divide by that PDF. Install it, or accept a similar set with "
          "--set beams.pdf=NAME",
          describe_pdf(sample.pdf_id, named)));
    }
    if (!is_the_files) {
      input.warnings.push_back(fmt::format("{}; the shower takes {}, as beams.pdf",
                                           describe_pdf(sample.pdf_id, named), request));
    }
  }
  physics::Provenance const earlier = sample.provenance.value_or(physics::Provenance{});
  sample.provenance = physics::Provenance{.version = version(),
                                          .card = to_foreign_toml(input.card),
                                          .pdf_hash = input.pdf ? input.pdf->content_hash() : 0,
                                          .parts = earlier.parts,
                                          .notes = earlier.notes};
  return input;
}

}  // namespace

bool asks_for_shower(std::vector<std::string> const& changes) {
  auto switches = changes;
  std::erase_if(switches, [](std::string const& change) { return !switches_shower(change); });
  return parse_card("", "--set", switches).shower_enabled;
}

std::uint64_t inherited_seed(physics::SampleInfo const& sample) {
  if (sample.is_showered()) return *sample.provenance->shower_seed;
  return sample.foreign ? default_seed : sample.provenance->generation_seed;
}

void require_shower_seed(physics::SampleInfo const& sample, Card const& card, std::uint64_t seed) {
  if (card.level == Level::partons || !sample.is_showered() || is_hadronised(sample)) return;
  if (seed == inherited_seed(sample)) return;
  throw InputError(fmt::format(
      "the events were showered with the seed {}, which their hadrons take too; leave out --seed",
      inherited_seed(sample)));
}

ShowerInput prepare_shower_input(physics::SampleInfo& sample, std::string const& path,
                                 std::vector<std::string> const& changes) {
  if (sample.is_showered()) return prepare_showered(sample, path, changes);
  return sample.foreign ? prepare_foreign(sample, changes) : prepare_own(sample, path, changes);
}

}  // namespace wellspring::run
