#pragma once

#include "wellspring/core/detail/warp.hpp"
#include "wellspring/shower/detail/dipole_end.hpp"
#include "wellspring/shower/detail/parameters.hpp"

namespace wellspring::shower {

/// The uniform numbers that make a trial at a given scale.
struct TrialNumbers {
  double choice, z, acceptance;
};

/// Draws a dipole end, a splitting and z in proportion to the overestimate, and weighs the result.
template <class Model>
class TrialMaker {
 public:
  WS_INLINE TrialMaker(Parameters const& parameters, Record const& record)
      : parameters_{parameters}, record_{record} {}

  WS_INLINE DipoleEnd::Parton parton(int slot) const {
    int const flavour = int{record_.slots[slot].flavour};
    bool const is_massless = !Model::has_masses || slot < 2;
    return {slot, flavour,
            is_massless ? 0 : square(record_.mass(slot, flavour, parameters_.masses))};
  }

  /// The overestimate of one end, integrated over z, for scales down to `lowest_t`.
  WS_INLINE float rate(DipoleEnd::Parton const& own, DipoleEnd::Parton const& partner,
                       ColourLine const& line, double lowest_t) const {
    if (Model::has_masses && own.flavour == 0) return 0;  // a top's recoiler
    DipoleEnd const end = with_masses({record_, own, partner, line});
    if (!(reach(end) > lowest_t)) return 0;
    Overestimate const shapes = end.overestimate();
    auto const emission = end.gluon_emission<Kernels>();
    auto const change = end.flavour_change<Kernels>();
    return round_up(emission.ratio * shapes.integral(emission.kernel) +
                    change.ratio * shapes.integral(change.kernel));
  }

  /// The trial is accepted if its weight is above `numbers.acceptance`.
  WS_INLINE Trial operator()(Scale scale, double total_rate, TrialNumbers numbers) const {
    Trial trial;
    double choice = numbers.choice * total_rate;
    Lanes const choosing{};
    choose_end(choice, trial);
    choosing.rejoin();
    if (trial.emitter == no_slot) return trial;
    int const partner = record_.slots[trial.emitter].partner[trial.side];
    DipoleEnd const end = with_masses({record_, parton(trial.emitter), parton(partner),
                                       record_.slots[trial.side == 0 ? trial.emitter : partner]});
    Overestimate const shapes = end.overestimate();

    auto const emission = end.gluon_emission<Kernels>();
    double const emission_rate = emission.ratio * shapes.integral(emission.kernel);
    bool const emits_gluon = choice < emission_rate;
    auto const channel = emits_gluon ? emission : end.flavour_change<Kernels>();
    if (!emits_gluon) choice -= emission_rate;
    // The rest of the end's rate is what rounding added.
    if (!(choice < channel.ratio * shapes.integral(channel.kernel))) return trial;

    Lanes const sampling{};
    auto const sample = shapes.sample(channel.kernel, choice / channel.ratio, numbers.z);
    sampling.rejoin();
    trial.type = end.type;
    trial.splitting = channel.splitting;
    // Variation weights need the whole weight of a trial that is rejected, too.
    double const least =
        Model::is_extended && !parameters_.variations.empty() ? 0 : numbers.acceptance;
    double bound = channel.ratio;
    if constexpr (Model::is_extended) {
      bound = choose_flavours(end, channel.ratio, sample.spare, trial);
      if (bound == 0) return trial;
    }

    // The factors in rising order of cost. Each is at most 1, so any may reject.
    Lanes const weighing{};
    double const value = kernel(end, scale, sample.zbar, trial);
    weighing.rejoin();
    trial.weight = value / sample.density;
    if (Model::has_masses && end.type == physics::DipoleType::ff) trial.weight /= bound;
    if (!(trial.weight > least)) return trial;
    trial.weight *= parameters_.alpha_s(parameters_.coupling_argument(scale.log_t, end.type),
                                        parameters_.pdf.alpha_s) *
                    parameters_.alpha_s_bound.inverse(scale.log_t);
    trial.violates_bound = trial.weight > 1;
    if (end.type == physics::DipoleType::ff || !(trial.weight > least)) return trial;
    if constexpr (!Model::is_extended) {
      Lanes const survivors{};
      bound = choose_flavours(end, channel.ratio, sample.spare, trial);
      survivors.rejoin();
    }
    weigh_with_pdf(end, scale, bound, trial);
    return trial;
  }

 private:
  using Kernels = typename Model::Kernels;
  using Ordering = typename Model::Ordering;

  WS_INLINE DipoleEnd with_masses(DipoleEnd end) const {
    if constexpr (Model::has_masses) {
      if (end.type == physics::DipoleType::ff && end.is_massive()) {
        end.leg.bound.same_flavour = round_up(Ordering::enhancement(end.type, end.masses()));
      }
    }
    return end;
  }

  WS_INLINE double reach(DipoleEnd const& end) const {
    if constexpr (Model::has_masses) {
      if (end.is_massive())
        return Ordering::reach(end.type, end.line.q2, end.leg.eta, end.masses());
    }
    return Ordering::reach(end.type, end.line.q2, end.leg.eta);
  }

  /// Sets the trial's point, and returns J V.
  WS_INLINE double kernel(DipoleEnd const& end, Scale scale, double zbar, Trial& trial) const {
    double const r = scale.t / end.line.q2;
    auto const weigh = [&](auto const& point) {
      bool const is_resolved =
          Ordering::is_kt2 || trial.point.kt2 * end.line.q2 > parameters_.cutoff.t;
      if (!(trial.point.jacobian > 0 && is_resolved)) return 0.0;
      return trial.point.jacobian * Kernels::value(end.type, trial.splitting, point);
    };
    if constexpr (Model::has_masses) {
      trial.masses = masses_of(end, trial);
      if (trial.masses.any()) {
        auto massive = Ordering::point(end.type, r, zbar, end.leg.eta, trial.masses);
        if (end.spectator_flavour == 0) massive.make_decay(trial.masses);
        trial.point = massive.point;
        return weigh(massive);
      }
    }
    trial.point = Ordering::point(end.type, r, zbar, end.leg.eta);
    return weigh(trial.point);
  }

  WS_INLINE physics::DipoleMasses masses_of(DipoleEnd const& end, Trial const& trial) const {
    using enum physics::Splitting;
    physics::DipoleMasses masses = end.masses();
    auto const of = [&](int flavour) {
      return end.in_units(square(parameters_.masses.of_flavour(flavour)));
    };
    if (trial.splitting == gluon_to_quarks)
      masses.emitter = masses.emitted = of(trial.pair_flavour);
    if (trial.splitting == quark_from_gluon) masses.emitted = of(end.flavour);
    if (trial.splitting == gluon_from_quark) masses.emitted = of(trial.incoming_flavour);
    return masses;
  }

  /// Leaves in `choice` a number that is uniform below the chosen end's rate. Rounding may leave
  /// the trial without an emitter.
  WS_INLINE void choose_end(double& choice, Trial& trial) const {
    // Several are read at once, since each may be a wait for memory.
    constexpr int together = 4;
    for (int begin = 0; begin < record_.size; begin += together) {
      EndRates rates[together];
      WS_UNROLL
      for (int i = 0; i < together; ++i) {
        if (begin + i < record_.size) rates[i] = record_.rates[begin + i];
      }
      WS_UNROLL
      for (int i = 0; i < together; ++i) {
        double const first = rates[i].side[0];
        double const both = first + rates[i].side[1];
        if (choice < both) {
          trial.emitter = begin + i;
          trial.side = choice < first ? 0 : 1;
          if (trial.side == 1) choice -= first;
          return;
        }
        choice -= both;
      }
    }
  }

  /// Returns the part of the channel's `bound` that is the chosen flavour's; 0 if none is chosen.
  WS_INLINE double choose_flavours(DipoleEnd const& end, double bound, double uniform,
                                   Trial& trial) const {
    using enum physics::Splitting;
    trial.pair_flavour =
        1 + smaller(static_cast<int>(uniform * Kernels::flavours), Kernels::flavours - 1);
    if (end.type == physics::DipoleType::ff) return bound;
    trial.incoming_flavour =
        trial.splitting == quark_from_gluon ? physics::pdg::gluon : end.leg_flavour();
    if (trial.splitting != gluon_from_quark) return bound;

    float const* const bounds =
        parameters_.ratio_bounds.gluon_from_quark + end.leg.cell * RatioBoundsView::quarks;
    double choice = uniform * bound;
    int quark = 0;
    while (quark < RatioBoundsView::quarks && choice >= bounds[quark]) choice -= bounds[quark++];
    if (quark == RatioBoundsView::quarks) return 0;
    trial.incoming_flavour =
        parameters_.beams.flavour_in_proton(end.leg.beam, RatioBoundsView::quark(quark));
    return bounds[quark];
  }

  WS_INLINE void weigh_with_pdf(DipoleEnd const& end, Scale scale, double bound,
                                Trial& trial) const {
    int const old_flavour = parameters_.beams.flavour_in_proton(end.leg.beam, end.leg_flavour());
    int const new_flavour =
        parameters_.beams.flavour_in_proton(end.leg.beam, trial.incoming_flavour);
    physics::PdfView const& pdf = parameters_.pdf;
    physics::PdfScale const at = pdf.locate_q2(scale.t, scale.log_t);
    double const before = pdf.xf(old_flavour, pdf.locate_log_x(end.leg.log_eta), at);
    double const after =
        pdf.xf(new_flavour, pdf.locate_log_x(end.leg.log_eta - std::log(trial.point.x)), at);
    double const share = bound > 0 && before > 0 && after > 0 ? after / (before * bound) : 0;
    trial.weight *= share;
    // With variations no trial was rejected before this factor, so only the product matters.
    bool const is_whole = Model::is_extended && !parameters_.variations.empty();
    trial.violates_bound = trial.violates_bound || (is_whole ? trial.weight : share) > 1;
  }

  Parameters const& parameters_;
  Record const& record_;
};

}  // namespace wellspring::shower
