#include "matched_process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "built_in/definition.hpp"
#include "common/estimates.hpp"
#include "flavour_terms.hpp"
#include "infrared_safety.hpp"
#include "k_factors.hpp"
#include "requirements.hpp"

namespace wellspring::processes::nlo {
namespace {

Flavours flavours_of(Subprocess const& subprocess, bool hadronic) {
  auto const& ids = subprocess.ids;
  if (!hadronic) return {subprocess.coupling, {ids[2], ids[3]}, {ids[0], ids[1]}};
  int const first = subprocess.swapped ? 1 : 0;
  return {subprocess.coupling, {ids[first], ids[1 - first]}, {ids[2], ids.size() > 3 ? ids[3] : 0}};
}

std::string name_of(Contribution const& contribution) {
  if (contribution.part == Part::standard) return "S";
  if (contribution.part == Part::emitted_gluon) return "H, gluon out";
  return fmt::format("H, gluon from beam {}", contribution.emitter + 1);
}

class MatchedProcess final : public Process {
 public:
  MatchedProcess(ProcessSettings const& settings, std::function<void()> before_batch,
                 std::uint32_t first_component)
      : born_{settings},
        lines_{settings.lines},
        flavour_count_{settings.model.flavours},
        h_start_{settings.matching.h_start},
        first_component_{first_component},
        before_batch_{std::move(before_batch)} {
    require_safe_expressions(born_);
    for (std::size_t i = 0; i < born_.groups.size(); ++i) {
      add_group(born_.groups[i], born_.group_views[i].channel);
    }
    for (auto& lines : born_.description.particles) ++lines;
    if (is_hadronic()) warn_of_pdf(settings);
  }

  Description description() const override { return born_.description; }
  std::vector<bases::Component> components() const override { return components_; }

  /// Of all observables, the shower leaves only this one alone. Any other needs the shower's first
  /// emission to be right at NLO.
  std::vector<HistogramSpec> histograms() const override {
    if (!has_leptons()) return {};
    return {
        {"boson_mass", Axis{{0,  10, 20, 30, 40, 50,  60,  66,  72,  76,  78,  80,   82,   84,  86,
                             88, 90, 92, 94, 96, 100, 106, 116, 150, 200, 500, 1000, 2000, 5000}}}};
  }

  void prepare(Device const& device, std::size_t /*capacity*/) override {
    if (!resident_ || resident_->device != device) resident_.emplace(device, *this);
  }

  void evaluate(bases::Batch const& batch, bases::ResultsView const& results) override {
    if (before_batch_) before_batch_();
    weigh_points(resident_->device, resident_->view, batch.points, results);
  }

  void build_events(AcceptedPoints const& accepted, physics::EventBatch& events) override {
    Resident& resident = *resident_;
    auto const names_member = [](Variation const& variation) { return variation.member >= 0; };
    if (!resident.members && std::ranges::any_of(born_.variations, names_member)) {
      resident.members.emplace(resident.device, *born_.pdf);
    }
    std::size_t const most_lines = std::ranges::max(born_.description.particles);
    events.resize(accepted.size(), accepted.size() * most_lines, 1 + born_.variations.size());
    nlo::build_events(resident.device, resident.view, accepted, static_cast<int>(most_lines),
                      resident.variations.span(),
                      resident.members ? resident.members->views().data() : nullptr, events.view());
  }

  std::vector<ResultCheck> result_checks() override {
    std::vector<ResultCheck> checks;
    auto const add_check = [&](ResultCheck check, ScaleRange const& range) {
      check.evaluate = [this, range](bases::Batch const& batch, bases::ResultsView const& results) {
        weigh_scales_outside(resident_->device, resident_->view, batch.points, range, results);
      };
      checks.push_back(std::move(check));
    };
    if (auto const check = scale_range_check(born_)) add_check(*check, born_.scale_range);
    if (!is_hadronic()) return checks;
    // That quark makes a few per cent of the cross section, so the error stays below one.
    double const threshold = born_.pdf->quark_threshold(flavour_count_);
    add_check({.max_fraction = 0.1,
               .fault = fmt::format(
                   "has a factorisation scale below {:.3g} GeV, where the PDF lacks its heaviest "
                   "quark and that quark's NLO correction is wrong",
                   threshold),
               .remedy = "Raise the scale or cuts.mll_min, or set model.flavours = 4"},
              {.low = {0, threshold}});
    return checks;
  }

  /// The subprocesses are the parts of each line, as flavours mean nothing apart at NLO.
  CrossSections cross_sections(bases::Result const& result) const override {
    CrossSections found{.distributions = result.histograms};
    found.lines.resize(lines_.size());
    std::map<std::string, bases::Estimate> parts;
    for (std::size_t i = 0; i < contributions_.size(); ++i) {
      Contribution const& contribution = contributions_[i];
      bases::Estimate const& integral = result.components.at(i);
      add(found.total, integral);
      add(found.lines[contribution.line], integral);
      add(parts[fmt::format("{} ({})", lines_[contribution.line], name_of(contribution))],
          integral);
    }
    for (auto const& [name, integral] : parts) found.subprocesses.push_back({name, integral});
    return found;
  }

  std::vector<std::vector<double>> k_factors_by_line() const {
    Resident const host{Device::cpu(1), *this};
    std::vector<std::vector<double>> found(lines_.size());
    for (int line = 0; line < std::ssize(lines_); ++line) {
      found[line] = k_factors(host.view, contributions_, line, born_.variations, born_.pdf);
    }
    return found;
  }

 private:
  /// The tables on a device.
  struct Resident {
    Resident(Device const& on, MatchedProcess const& process)
        : device{on},
          contributions{on, process.contributions_},
          flavours{on, process.flavours_},
          variations{on, process.born_.variations},
          expressions{on, process.born_.expressions.program},
          view{process.born_.view, process.h_start_,   contributions.data(),
               flavours.data(),    expressions.span(), process.first_component_} {
      if (process.born_.pdf) view.born.pdf = pdf.emplace(on, *process.born_.pdf).view();
    }

    Device device;
    Buffer<Contribution> contributions;
    Buffer<Flavours> flavours;
    Buffer<Variation> variations;
    Buffer<physics::Instruction> expressions;
    MatchedView view;
    std::optional<physics::DevicePdf> pdf;
    std::optional<physics::DevicePdfSet> members;
  };

  bool is_hadronic() const { return born_.view.beams.are_hadrons(); }
  bool has_leptons() const {
    return std::ranges::count(born_.final_states, 2, &FinalState::colourless) > 0;
  }

  double least_factorisation_scale() const {
    Cuts const& cuts = born_.view.cuts;
    ScaleView const& scale = born_.view.factorisation;
    // For an expression, only the check of the result can tell.
    if (scale.kind == Scale::Kind::expression) return infinity;
    // Without the photon's pole, next to none of the cross section is at a low mass.
    double least = cuts.mll_min > 0 ? cuts.mll_min : born_.model.w_mass;
    if (scale.kind == Scale::Kind::fixed) {
      least = scale.fixed_value;
    } else if (scale.kind == Scale::Kind::half_ht && has_leptons()) {
      least = std::max({cuts.lepton_pt, cuts.missing_pt, cuts.transverse_mass / 2});
    } else if (scale.kind != Scale::Kind::sqrt_shat) {
      least /= 2;
    }
    return least * born_.view.scale_factors.factorisation;
  }

  void warn_of_pdf(ProcessSettings const& settings) {
    physics::Pdf const& pdf = *born_.pdf;
    auto& warnings = born_.description.warnings;
    if (pdf.is_leading_order()) {
      warnings.push_back(fmt::format(
          "the PDF '{}' is a leading-order fit: NLO accuracy needs an NLO set in beams.pdf",
          pdf.name()));
    }
    double const least_scale = least_factorisation_scale() * (settings.variations.scales ? 0.5 : 1);
    double const threshold = pdf.quark_threshold(settings.model.flavours);
    if (least_scale < threshold) {
      warnings.push_back(fmt::format(
          "the factorisation scale falls to {:.3g} GeV, and the PDF has its heaviest quark only "
          "above {:.3g} GeV: below this, that quark's part of the NLO correction is not reliable",
          least_scale, threshold));
    }
  }

  void add_group(SubprocessGroup const& group, Channel const& channel) {
    int const first = static_cast<int>(flavours_.size());
    for (auto const& member : group.members)
      flavours_.push_back(flavours_of(member, is_hadronic()));
    int const end = static_cast<int>(flavours_.size());
    BornCouplings couplings = born_couplings(born_.model, flavours_[first].partons[0],
                                             flavours_[first].colourless, is_hadronic());
    if (group.amplitude.resonance != 0) couplings.photon = 0;
    auto const add_part = [&](Part part, int emitter) {
      Contribution const contribution{part,      emitter, channel, final_state_of(group),
                                      couplings, first,   end,     group.line};
      contributions_.push_back(contribution);
      components_.push_back(
          {fmt::format("{} ({})", subprocess_name(group.members[0], group), name_of(contribution)),
           MatchedPoint::dimension(contribution, is_hadronic())});
    };
    add_part(Part::standard, 0);
    add_part(Part::emitted_gluon, 0);
    for (int beam = 0; beam < 2 && is_hadronic(); ++beam) add_part(Part::incoming_gluon, beam);
  }

  Definition born_;
  std::vector<std::string> lines_;
  int flavour_count_;
  HardStart h_start_;
  std::uint32_t first_component_;
  std::function<void()> before_batch_;
  std::vector<Flavours> flavours_;
  std::vector<Contribution> contributions_;
  std::vector<bases::Component> components_;
  std::optional<Resident> resident_;
};

}  // namespace

std::unique_ptr<Process> make_matched_process(ProcessSettings const& settings,
                                              std::function<void()> before_batch,
                                              std::uint32_t first_component) {
  require_matchable(settings);
  return std::make_unique<MatchedProcess>(settings, std::move(before_batch), first_component);
}

std::vector<std::vector<double>> k_factors(ProcessSettings const& settings) {
  return MatchedProcess{settings, {}, 0}.k_factors_by_line();
}

}  // namespace wellspring::processes::nlo
