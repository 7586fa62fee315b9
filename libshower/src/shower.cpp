#include "wellspring/shower/shower.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "built_in_models.hpp"
#include "inspect_events.hpp"
#include "wellspring/core/detail/device_limits.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/shower/detail/pass.hpp"
#include "wellspring/shower/detail/variation_weights.hpp"

namespace wellspring::shower {
namespace {

void validate(physics::Beams const& beams) {
  namespace pdg = physics::pdg;
  for (int i = 0; i < 2; ++i) {
    bool const is_known = beams.is_hadron(i) ? pdg::magnitude(beams.id[i]) == pdg::proton
                                             : pdg::is_lepton(beams.id[i]);
    if (!is_known) {
      throw InputError(fmt::format(
          "the beams have the PDG ids {} and {}; each must be a proton, an antiproton or a lepton",
          beams.id[0], beams.id[1]));
    }
    if (!(beams.energy[i] > 0 && beams.energy[i] <= 1e9)) {
      throw InputError(fmt::format("beam {} has {} GeV; the shower needs above 0 and at most 1e9",
                                   i + 1, beams.energy[i]));
    }
  }
}

Model choose_model(Settings const& settings, physics::Beams const& beams, Model const& own) {
  // Global recoil would change a scattered lepton's x and Q2.
  bool const is_global = settings.recoil == RecoilScheme::global && beams.are_hadrons();
  if (own.plain == nullptr) return is_global ? global_model() : local_model();
  if (!own.has_masses && (settings.massive_charm || settings.massive_bottom)) {
    throw InputError(
        "the shower's own model has no massive dipoles, so c and b must be massless: set "
        "shower.preset = \"gaps\", or shower.massive_charm and shower.massive_bottom to false");
  }
  return own;
}

CouplingBound bound_coupling(Settings const& settings, physics::Beams const& beams,
                             physics::Pdf const* pdf) {
  physics::PdfCoupling const of_pdf = pdf != nullptr ? pdf->view().alpha_s : physics::PdfCoupling{};
  double const log_cutoff = std::log(settings.cutoff);
  // A set's coupling is frozen above its table, so its bound must not be asked to hold for ever.
  double const range =
      settings.alpha_s_from_pdf ? std::max(std::log(beams.s()) - log_cutoff, 0.0) + 2 : 100;
  auto const fit = [&](Settings const& own) {
    Coupling const coupling = make_coupling(own);
    double const shift = beams.are_hadrons() ? 2 * std::log(own.initial_scale_factor) : 0;
    auto const alpha_s = [&](double log_t) {
      return std::max(coupling(log_t, of_pdf), coupling(log_t + shift, of_pdf));
    };
    CouplingBound const bound = CouplingBound::fit(alpha_s, log_cutoff, range);
    if (!(bound.slope > 0) || (own.alpha_s_from_pdf && !(alpha_s(log_cutoff) < 10))) {
      throw InputError(
          fmt::format("the shower's coupling is {:.3g} at the cutoff of {} GeV^2, with "
                      "scale_factor = {}; raise the cutoff",
                      alpha_s(log_cutoff), own.cutoff, own.scale_factor));
    }
    return bound;
  };
  CouplingBound bound = fit(settings);
  auto const varied = varied_settings(settings);
  for (Settings const& own : varied) fit(own);
  if (!varied.empty()) bound.slope /= VariationWeights::headroom;
  return bound;
}

}  // namespace

class Shower::Implementation {
 public:
  Implementation(Device const& device, Settings const& settings, physics::Beams const& beams,
                 physics::Pdf const* pdf, std::uint64_t seed, Model const& model)
      : device_{device},
        settings_{settings},
        model_{choose_model(settings, beams, model)},
        emissions_an_event_{beams.has_hadron() ? 8.0 : 4.0} {
    parameters_.alpha_s = make_coupling(settings);
    parameters_.log_initial_factor = 2 * std::log(settings.initial_scale_factor);
    parameters_.cutoff = {settings.cutoff, std::log(settings.cutoff)};
    parameters_.alpha_s_bound = bound_coupling(settings, beams, pdf);
    std::vector<Coupling> variations;
    for (Settings const& varied : varied_settings(settings))
      variations.push_back(make_coupling(varied));
    variations_.assign(variations);
    parameters_.variations = variations_.span();
    parameters_.masses = {settings.massive_charm ? settings.charm_mass : 0,
                          settings.massive_bottom ? settings.bottom_mass : 0};
    parameters_.max_emissions = settings.max_emissions;
    parameters_.seed = seed;
    parameters_.beams = beams;
    if (needs_pdf(settings, beams.has_hadron()))
      parameters_.pdf = pdf_.emplace(device, *pdf).view();
    if (beams.has_hadron()) {
      parameters_.ratio_bounds =
          ratio_bounds_.emplace(device, *pdf, settings.cutoff, beams.s()).view();
    }
  }

  /// `lowest` is null, except for trial showers.
  void run(physics::EventBatch const& hard, double const* lowest, physics::EventBatch& showered) {
    if (&hard == &showered) throw Error("the shower cannot write a batch over its own input");
    std::size_t const events = hard.size();
    showered.resize(events, expected_lines(hard, lowest != nullptr ? 1 : emissions_an_event_),
                    hard.weight_count + variations_.size());
    if (events == 0) return;
    if (variations_.size() == 0) {
      device_.copy_on_device(showered.weights.data(), hard.weights.data(),
                             showered.weights.size() * sizeof(double));
    }
    with_tops_.resize(model_.has_masses ? events : 0);
    inspections_.resize(events);
    inspect_events(device_, hard.view(), parameters_.beams, parameters_.masses,
                   settings_.max_particles, inspections_.data());

    // Each event's kernel depends on that event alone, as the two need not round alike.
    bool const is_plain =
        variations_.size() == 0 && !settings_.massive_charm && !settings_.massive_bottom;
    Counters counters{.statistics = statistics_};
    Pass const all{.hard = hard.view(), .task_count = events, .lowest_scales = lowest};
    Pass first = all;
    first.with_tops = with_tops_.data();
    finish(is_plain ? model_.plain : model_.extended, first, showered, counters);
    if (counters.with_tops > 0) {
      Pass second = all;
      second.tasks = with_tops_.data();
      second.task_count = counters.with_tops;
      finish(model_.extended, second, showered, counters);
    }
    showered.pool.resize(counters.pool_used);

    if (lowest != nullptr) return;
    counters.statistics.events += events;
    statistics_ = counters.statistics;
    emissions_an_event_ = static_cast<double>(statistics_.emissions()) / statistics_.events;
  }

  void limit_variation(std::size_t variation, double lowest) {
    auto couplings = variations_.to_host();
    couplings.at(variation).log_lowest = std::log(lowest);
    variations_.assign(couplings);
  }

  Parameters const& parameters() const { return parameters_; }
  Settings const& settings() const { return settings_; }
  Statistics const& statistics() const { return statistics_; }
  Statistics& statistics() { return statistics_; }

 private:
  static constexpr int record_growth = 8;

  /// Runs passes until none of the first one's events is postponed.
  void finish(Model::Launch launch, Pass pass, physics::EventBatch& showered, Counters& counters) {
    int capacity = std::min(settings_.record_size, settings_.max_particles);
    while (true) {
      postponed_.resize(pass.task_count);
      pass.showered = showered.view();
      counters = run_pass(launch, pass, capacity, counters);
      if (counters.postponed == 0) return;
      std::swap(tasks_, postponed_);
      pass.tasks = tasks_.data();
      pass.task_count = counters.postponed;
      std::size_t const room = showered.pool.size();
      if (counters.pool_used > room) {
        // One event may have straddled the end, and leaves a gap.
        grow_pool(showered, counters.pool_used + counters.pool_used / 8 + capacity);
        counters.pool_used = room;
      } else {
        capacity = std::min(capacity * record_growth, settings_.max_particles);
      }
    }
  }

  /// A guess: the pool grows if it is too low.
  static std::size_t expected_lines(physics::EventBatch const& hard, double emissions_an_event) {
    if (hard.size() == 0) return 0;
    double const emissions = emissions_an_event * hard.size();
    return hard.pool.size() + static_cast<std::size_t>(1.05 * emissions) + 1024;
  }

  static void grow_pool(physics::EventBatch& batch, std::size_t lines) {
    if (lines > UINT32_MAX) {
      throw InputError("a showered batch has over 2^32 particles; use a smaller batch");
    }
    batch.pool.grow(lines);
  }

  /// The blocks of a pass, and the places of each.
  std::pair<std::size_t, int> share_out(std::size_t tasks, int capacity, PassShape shape) const {
    std::size_t const most_blocks = device_.concurrency();
    if (!device_.is_gpu()) return {std::min(most_blocks, tasks), 1};
    // Larger records get fewer places, so that the memory stays about the same.
    std::size_t const places =
        std::min(tasks, most_blocks * shape.places * Settings{}.record_size / capacity + 1);
    constexpr std::size_t fewest_places = 128;
    std::size_t const blocks = std::min(most_blocks, divide_up(places, fewest_places));
    return {blocks, std::min<std::size_t>(shape.places, divide_up(places, blocks))};
  }

  FastMemory fast_memory(int capacity, int places, PassShape shape) const {
    bool const has_legs = parameters_.beams.has_hadron();
    FastMemory fast{places, has_legs ? 0 : 2, capacity, capacity, has_legs ? 2 : 0};
    if (!device_.is_gpu()) return fast;
    // What is left over serves as the first cache.
    auto const bytes = static_cast<int>(shared_bytes_limit(device_) * 15 / 16);
    constexpr int most_rates = 32;
    fast.slots = shape.fast_slots;
    fast.rates = most_rates;
    while (fast.rates > 0 && fast.offset_of(fast.places) > bytes) --fast.rates;
    while (fast.offset_of(fast.places) > bytes) --fast.places;
    return fast;
  }

  Counters run_pass(Model::Launch launch, Pass pass, int capacity, Counters counters) {
    PassShape const shape = launch == model_.plain ? plain_shape : extended_shape;
    auto const [blocks, places] = share_out(pass.task_count, capacity, shape);
    pass.fast = fast_memory(capacity, places, shape);
    std::size_t const records = blocks * pass.fast.places;
    slots_.resize(records * capacity);
    rates_.resize(records * capacity);
    accepted_.resize(records);
    variation_factors_.resize(records * variations_.size());
    counters.next_task = counters.postponed = 0;
    counters_.assign({counters});
    // CPU threads would fight over the counter's cache line.
    if (!device_.is_gpu()) {
      pass.tasks_a_fetch = std::clamp<std::size_t>(pass.task_count / (64 * blocks), 1, 32);
    }
    pass.postponed = postponed_.data();
    pass.workspace = {slots_.data(),    rates_.data(),
                      accepted_.data(), variation_factors_.data(),
                      capacity,         capacity == settings_.max_particles};
    pass.inspections = inspections_.data();
    pass.counters = counters_.data();
    Parameters parameters = parameters_;
    parameters.is_trial = pass.lowest_scales != nullptr;
    launch(device_, blocks, parameters, pass);
    return counters_.read(0);
  }

  Device device_;
  Settings settings_;
  Model model_;
  std::optional<physics::DevicePdf> pdf_;
  std::optional<RatioBounds> ratio_bounds_;
  Parameters parameters_;
  Statistics statistics_;
  double emissions_an_event_;

  Buffer<Inspection> inspections_{device_};
  Buffer<Slot> slots_{device_};
  Buffer<EndRates> rates_{device_};
  Buffer<Trial> accepted_{device_};
  Buffer<std::uint32_t> tasks_{device_}, postponed_{device_}, with_tops_{device_};
  Buffer<Coupling> variations_{device_};
  Buffer<double> variation_factors_{device_};
  Buffer<Counters> counters_{device_};
};

Shower::Shower(Device const& device, Settings const& settings, physics::Beams const& beams,
               physics::Pdf const* pdf, std::uint64_t seed, Model const& model) {
  validate(settings);
  validate(beams);
  if (needs_pdf(settings, beams.has_hadron()) && pdf == nullptr) {
    throw InputError(
        "the shower needs a PDF for hadron beams or alpha_s_from_pdf, and was given none");
  }
  implementation_ = std::make_unique<Implementation>(device, settings, beams, pdf, seed, model);
}

Shower::Shower(Shower&&) noexcept = default;
Shower& Shower::operator=(Shower&&) noexcept = default;
Shower::~Shower() = default;

void Shower::run(physics::EventBatch const& hard, physics::EventBatch& showered) {
  implementation_->run(hard, nullptr, showered);
}

void Shower::run_trials(physics::EventBatch const& hard, Span<double const> lowest,
                        physics::EventBatch& showered) {
  WS_EXPECT(lowest.size() == hard.size());
  implementation_->run(hard, lowest.data(), showered);
}

void Shower::limit_variation(std::size_t variation, double lowest) {
  implementation_->limit_variation(variation, lowest);
}

Parameters const& Shower::parameters() const { return implementation_->parameters(); }

std::vector<std::string> Shower::variation_names() const {
  return shower::variation_names(implementation_->settings());
}

std::vector<std::string> variation_names(Settings const& settings) {
  std::vector<std::string> names;
  names.reserve(settings.scale_variations.size() + settings.alpha_s_mz_variations.size());
  for (double const factor : settings.scale_variations) {
    names.push_back(fmt::format("PS:MUR={}", factor));
  }
  for (double const alpha_s : settings.alpha_s_mz_variations) {
    names.push_back(fmt::format("PS:ASMZ={}", alpha_s));
  }
  return names;
}

Statistics const& Shower::statistics() const { return implementation_->statistics(); }

void Shower::visit_totals(TotalsVisitor const& visit) {
  Statistics& own = implementation_->statistics();
  std::vector counts{&own.events, &own.trials, &own.bound_violations, &own.made_massless};
  for (auto& of_type : own.emissions_by_kind) {
    for (std::uint64_t& count : of_type) counts.push_back(&count);
  }
  // The least number has the largest complement.
  std::vector<std::uint64_t> complements;
  for (auto& cause : own.failures) {
    counts.push_back(&cause.events);
    complements.push_back(~cause.first_number);
  }
  wellspring::visit_totals(counts, Combine::add, visit);
  visit(complements, Combine::maximum);
  for (int i = 0; i < failure_count; ++i) own.failures[i].first_number = ~complements[i];
}

}  // namespace wellspring::shower
