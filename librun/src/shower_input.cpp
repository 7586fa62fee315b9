#include "shower_input.hpp"

#include <fmt/core.h>

#include "hard_process.hpp"
#include "wellspring/core/version.hpp"

namespace wellspring::run {
namespace {

ShowerInput prepare_own(physics::SampleInfo& sample, std::string const& path,
                        std::vector<std::string> changes) {
  auto& provenance = *sample.provenance;
  // The card of a run that stopped at the hard events says false.
  changes.insert(changes.begin(), "shower.enabled=true");
  ShowerInput input{continue_card(provenance.card, "'" + path + "'", changes, RunStage::shower)};
  input.warnings = check_matching(input.card);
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
  std::string const& request = input.card.process.beams.pdf;
  if (input.pdf) {
    bool const is_the_files =
        named.is_installed && (request == named.request || input.pdf->lhapdf_id() == sample.pdf_id);
    if (!is_the_files) {
      input.warnings.push_back(fmt::format("{}; the shower takes {}, as beams.pdf",
                                           describe_pdf(sample.pdf_id, named), request));
    }
  }
  sample.provenance =
      physics::Provenance{.version = version(),
                          .card = to_foreign_toml(input.card),
                          .pdf_hash = input.pdf ? input.pdf->content_hash() : 0,
                          .parts = sample.provenance ? sample.provenance->parts : ""};
  return input;
}

}  // namespace

ShowerInput prepare_shower_input(physics::SampleInfo& sample, std::string const& path,
                                 std::vector<std::string> const& changes) {
  return sample.foreign ? prepare_foreign(sample, changes) : prepare_own(sample, path, changes);
}

}  // namespace wellspring::run
