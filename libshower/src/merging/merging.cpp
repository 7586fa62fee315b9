#include "wellspring/shower/detail/merging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "selection.hpp"
#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/partition.hpp"
#include "wellspring/physics/event_stage.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::shower {
namespace {

void validate(MergingPlan const& plan, Settings const& settings, physics::Beams const& beams) {
  if (beams.is_hadron(0) != beams.is_hadron(1)) {
    throw InputError("merging needs two hadron beams or two lepton beams");
  }
  WS_EXPECT(plan.jets >= 0 && plan.jets <= max_merged_jets);
  // Closer to the cutoff, the shower leaves part of the region below the merging scale empty.
  double const lowest = 2 * std::sqrt(settings.cutoff);
  if (!(plan.scale >= lowest)) {
    throw InputError(fmt::format(
        "merging.scale is {} GeV; it must be at least {:.3g}, twice the kT at the shower's cutoff",
        plan.scale, lowest));
  }
}

}  // namespace

std::uint64_t MergingStatistics::candidates_with(int jets) const {
  std::uint64_t sum = 0;
  for (auto const& of_core : candidates) sum += of_core[jets];
  return sum;
}

double MergingStatistics::lowest_scale(int jets) const {
  return lowest_separation[jets] == 0 ? infinity : std::sqrt(from_bits(~lowest_separation[jets]));
}

struct Merging::Implementation {
  Implementation(Device const& on, Settings const& settings, physics::Beams const& beams,
                 physics::Pdf const* pdf, std::uint64_t seed, MergingPlan const& plan)
      : device{on}, shower{on, settings, beams, pdf, seed}, weights{on, plan.weights} {
    validate(plan, settings, beams);
    if (std::ranges::max(plan.weights, {}, &MergedWeight::member).member >= 0) {
      members.emplace(on, *pdf);
    }
    // About as many as a multiprocessor holds at once.
    constexpr std::size_t walks_a_processor = 384;
    std::size_t const affordable = 1 + device.memory_room() / 64 / sizeof(PartonState);
    walked_states.resize(std::min(walks_a_processor * device.concurrency(), affordable) *
                         plan.jets);
    bool const hadronic = beams.has_hadron();
    double const born_start = plan.nlo_processes > 0 && hadronic ? beams.s() : 0;
    view = {shower.parameters(),
            {{beams, settings.recoil}, plan.born, settings.cutoff, born_start},
            plan.jets,
            square(plan.scale),
            hadronic ? square(pdf->q_min()) : 0,
            plan.renormalisation_factor,
            plan.factorisation_factor,
            plan.flavours,
            plan.nlo_processes,
            weights.span(),
            members ? members->views().data() : nullptr};
  }

  void select(physics::EventBatch const& hard, physics::EventBatch& selected) {
    physics::copy_events(hard, selected);
    selected.resize(hard.size(), hard.pool.size(), weights.size());
    keys.resize(hard.size());
    showers.resize(hard.size());
    tickets.resize(hard.size());
    counters.assign({{statistics}});
    classify(device, view, hard.view(), selection(selected), keys.span(), statistics);
    by_jets.group(keys.span(), view.jets + 1);

    make_room_for_trials(hard.pool.size());
    for (int jets = 0; jets <= view.jets; ++jets) {
      Histories const histories{by_jets.slots(jets), jets, states.span(), tickets.data(),
                                walked_states.span()};
      draw_histories(device, view, std::as_const(selected).view(), histories);
      weigh_histories(device, view, selection(selected), histories);
    }
    SelectionCounters const ordered = counters.read(0);
    trials.resize(ordered.trials, ordered.trial_lines, 1);
    lowest_scales.resize(ordered.trials);
    shower.run_trials(trials, lowest_scales.span(), showered_trials);

    apply_vetoes(device, view, selection(selected), std::as_const(showered_trials).view());
    statistics = counters.read(0).statistics;
  }

  void make_room_for_trials(std::size_t hard_lines) {
    std::size_t count = 0, lines = hard_lines, most_states = 0;
    for (std::size_t jets = 0; jets <= static_cast<std::size_t>(view.jets); ++jets) {
      std::size_t const events = by_jets.slots(jets).size();
      count += events * (jets + 1);
      lines += events * jets * (jets + 3);
      most_states = std::max(most_states, events * (jets + 1));
    }
    trials.resize(count, lines, 1);
    lowest_scales.resize(count);
    states.resize(most_states);
  }

  Selection selection(physics::EventBatch& events) {
    return {events.view(), showers.data(), trials.view(), lowest_scales.data(), counters.data()};
  }

  Device device;
  Shower shower;
  Buffer<MergedWeight> weights;
  std::optional<physics::DevicePdfSet> members;
  MergingView view{};
  MergingStatistics statistics;

  Buffer<std::uint32_t> keys{device};
  Partition by_jets{device};
  Buffer<PartonState> states{device}, walked_states{device};
  Buffer<Ticket> tickets{device};
  Buffer<TrialShowers> showers{device};
  Buffer<double> lowest_scales{device}, folded{device};
  Buffer<SelectionCounters> counters{device};
  physics::EventBatch trials{device}, showered_trials{device};
};

Merging::Merging(Device const& device, Settings const& settings, physics::Beams const& beams,
                 physics::Pdf const* pdf, std::uint64_t seed, MergingPlan const& plan)
    : implementation_{std::make_unique<Implementation>(device, settings, beams, pdf, seed, plan)} {}
Merging::Merging(Merging&&) noexcept = default;
Merging& Merging::operator=(Merging&&) noexcept = default;
Merging::~Merging() = default;

void Merging::select(physics::EventBatch const& hard, physics::EventBatch& selected) {
  implementation_->select(hard, selected);
}

void Merging::shower(physics::EventBatch const& selected, physics::EventBatch& showered) {
  Implementation& own = *implementation_;
  own.shower.run(selected, showered);
  if (showered.weight_count == own.weights.size()) return;
  own.folded.resize(showered.size() * own.weights.size());
  fold_variations(own.device, own.weights.span(), std::as_const(showered).view(),
                  own.folded.span());
  std::swap(own.folded, showered.weights);
  showered.weight_count = own.weights.size();
}

Shower& Merging::engine() { return implementation_->shower; }

MergingStatistics const& Merging::statistics() const { return implementation_->statistics; }

void Merging::visit_totals(TotalsVisitor const& visit) {
  MergingStatistics& own = implementation_->statistics;
  for (auto& of_core : own.candidates) visit(of_core, Combine::add);
  wellspring::visit_totals({&own.overweights, &own.excess, &own.unknown_processes,
                            &own.heavy_quarks, &own.unknown_scales},
                           Combine::add, visit);
  visit(own.lowest_separation, Combine::maximum);
}

}  // namespace wellspring::shower
