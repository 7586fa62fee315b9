#pragma once

#include "wellspring/core/random.hpp"
#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/physics/pdf_view.hpp"

// One further scatter of two partons: massless QCD 2 -> 2, damped below pT0 as by Sjostrand and
// van Zijl, Phys. Rev. D 36 (1987) 2019.
namespace wellspring::hadrons {

struct ScatterModel {
  /// In GeV.
  static constexpr double min_pt = 0.2;

  physics::Beams beams;
  physics::PdfView pdf;
  /// The PDF is frozen below these.
  double min_x = 0, min_q2 = 0;
  double pt0 = 0;

  /// At one loop with five flavours, from 0.135 at the Z's mass.
  WS_INLINE static double alpha_s(double q2) {
    return 1 / (1 / 0.135 + 23 / (12 * pi) * std::log(q2 / square(91.1876)));
  }

  WS_INLINE physics::PartonDensities densities(double x, double q2) const {
    return pdf.xf_all(larger(x, min_x), larger(q2, min_q2));
  }
};

/// A scatter at a point of the unit cube, whose axes are 1 / (pT^2 + pT0^2) and the two rapidities.
class Scatter {
 public:
  WS_INLINE Scatter(ScatterModel const& model, double u_pt, double u_first, double u_second)
      : model_{model} {
    constexpr double mb_gev2 = 0.3893794;
    double const s = model.beams.s(), damping = square(model.pt0);
    double const lowest = 1 / (s / 4 + damping);
    double const range = 1 / (square(ScatterModel::min_pt) + damping) - lowest;
    double const scale2 = 1 / (lowest + u_pt * range);
    pt_ = std::sqrt(scale2 - damping);
    double const x_t = smaller(2 * pt_ / std::sqrt(s), 1.0), max_rapidity = std::acosh(1 / x_t);
    rising_[0] = std::exp((2 * u_first - 1) * max_rapidity);
    rising_[1] = std::exp((2 * u_second - 1) * max_rapidity);
    x_[0] = x_t / 2 * (rising_[0] + rising_[1]);
    x_[1] = x_t / 2 * (1 / rising_[0] + 1 / rising_[1]);
    if (!(x_[0] < 1 && x_[1] < 1)) return;
    for (int side = 0; side < 2; ++side) densities_[side] = model.densities(x_[side], square(pt_));
    // -t / s and -u / s.
    t_ = rising_[1] / (rising_[0] + rising_[1]);
    u_ = rising_[0] / (rising_[0] + rising_[1]);
    weigh_channels();
    density_ = mb_gev2 * pi * square(ScatterModel::alpha_s(scale2) * t_ * u_ * 2 * max_rapidity) *
               range * cumulative_[channel_count - 1];
  }

  /// Its integral over the cube is the cross section, in mb.
  WS_INLINE double density() const { return density_; }
  WS_INLINE double pt() const { return pt_; }

  /// Draws the flavours, the colours and the azimuth, and writes four lines.
  WS_INLINE void write(physics::Particle* lines, Rng& rng) const {
    double const target = rng.uniform() * cumulative_[channel_count - 1];
    int channel = 0;
    while (channel + 1 < channel_count && cumulative_[channel] < target) ++channel;
    choose_partons(static_cast<Flow>(channel), lines, rng);

    double const azimuth = 2 * pi * rng.uniform();
    double const px = pt_ * std::cos(azimuth), py = pt_ * std::sin(azimuth);
    double const boost = std::sqrt(model_.beams.energy[0] / model_.beams.energy[1]);
    for (int side = 0; side < 2; ++side) {
      double const sign = 1 - 2 * side, energy = x_[side] * model_.beams.energy[side];
      double const plus = pt_ * rising_[side] * boost, minus = square(pt_) / plus;
      lines[side].momentum = {energy, 0, 0, sign * energy};
      lines[side].status = physics::Status::incoming;
      lines[2 + side].momentum = {(plus + minus) / 2, sign * px, sign * py, (plus - minus) / 2};
      lines[2 + side].mother1 = 1;
      lines[2 + side].mother2 = 2;
    }
  }

 private:
  /// Processes and their colour flows, after Bengtsson, Comput. Phys. Commun. 31 (1984) 323. A flow
  /// that follows from another by swapping the outgoing partons counts with that one.
  enum Flow {
    gg_ts,
    gg_tu,
    gg_to_quarks,
    qg_ts,
    qg_tu,
    gq_ts,
    gq_tu,
    quark_exchange,
    annihilation,
    quarks_to_gg,
    channel_count
  };
  static constexpr int gluon = physics::pdg::gluon, max_quark = physics::pdg::bottom;

  WS_INLINE double xf(int side, int id) const {
    return larger(densities_[side][model_.beams.flavour_in_proton(side, id)], 0.0);
  }

  /// Heavy quarks are made only where pT exceeds their mass.
  WS_INLINE int new_flavours() const { return pt_ > 5 ? 5 : pt_ > 1.5 ? 4 : 3; }

  /// The squared amplitude of two quarks or antiquarks that exchange a gluon, with interference.
  WS_INLINE double exchange(int first, int second) const {
    double const direct = 4.0 / 9 * (1 + square(u_)) / square(t_);
    if (first == -second) return direct + 8.0 / 27 * square(u_) / t_;
    // Each of the two channels of like quarks takes its share of the interference.
    if (first == second) return direct - 8.0 / 27 / t_;
    return direct;
  }

  WS_INLINE double exchange_sum(int first) const {
    double const direct = exchange(1, 2);
    return xf(0, first) * (direct * quarks_[1] + (exchange(1, 1) - direct) * xf(1, first) +
                           (exchange(1, -1) - direct) * xf(1, -first));
  }

  WS_INLINE void weigh_channels() {
    double pairs = 0, exchanges = 0;
    for (int id = -max_quark; id <= max_quark; ++id) {
      if (id == 0) continue;
      quarks_[0] += xf(0, id);
      quarks_[1] += xf(1, id);
      pairs += xf(0, id) * xf(1, -id);
    }
    for (int id = -max_quark; id <= max_quark; ++id) exchanges += id == 0 ? 0 : exchange_sum(id);
    double const gg = xf(0, gluon) * xf(1, gluon);
    double const qg = quarks_[0] * xf(1, gluon), gq = xf(0, gluon) * quarks_[1];
    double const compton_ts = square(u_ / t_) + 4.0 / 9 * u_;
    double const compton_tu = 1 / square(t_) + 4.0 / 9 / u_;
    double const fusion = u_ / (6 * t_) - 3.0 / 8 * square(u_);
    double const weights[channel_count] = {
        gg * 9 / 4 * square(1 - t_ - 1 / t_),
        gg * 9 / 8 * square(1 + t_ / u_ + u_ / t_),
        gg * 2 * new_flavours() * fusion,
        qg * compton_ts,
        qg * compton_tu,
        gq * compton_ts,
        gq * compton_tu,
        exchanges,
        pairs * new_flavours() * 4 / 9 * (square(t_) + square(u_)),
        pairs * 64 / 9 * fusion};
    double sum = 0;
    for (int i = 0; i < channel_count; ++i) cumulative_[i] = sum += weights[i];
  }

  template <class Weight>
  WS_INLINE static int choose_quark(Weight const& weight, Rng& rng) {
    double total = 0;
    for (int id = -max_quark; id <= max_quark; ++id) total += id == 0 ? 0 : weight(id);
    double rest = rng.uniform() * total;
    int choice = physics::pdg::up;
    for (int id = -max_quark; id <= max_quark && rest > 0; ++id) {
      if (id == 0 || !(weight(id) > 0)) continue;
      rest -= weight(id);
      choice = id;
    }
    return choice;
  }

  WS_INLINE void choose_partons(Flow flow, physics::Particle* lines, Rng& rng) const {
    // The digits of `tags` are the colour and the anticolour, for a first quark that is no
    // antiquark. Otherwise the whole flow is reversed.
    int sign = rng.uniform() < 0.5 ? 1 : -1;
    auto const set = [&](int line, int id, int tags) {
      lines[line] = {.id = id,
                     .colour = sign > 0 ? tags / 10 : tags % 10,
                     .anticolour = sign > 0 ? tags % 10 : tags / 10};
    };
    int const fresh = 1 + static_cast<int>(rng.uniform() * new_flavours());
    if (flow == gg_ts) {
      set(0, gluon, 12), set(1, gluon, 23), set(2, gluon, 14), set(3, gluon, 43);
    } else if (flow == gg_tu) {
      set(0, gluon, 12), set(1, gluon, 34), set(2, gluon, 14), set(3, gluon, 32);
    } else if (flow == gg_to_quarks) {
      set(0, gluon, 12), set(1, gluon, 23), set(2, sign * fresh, 10), set(3, -sign * fresh, 3);
    } else if (flow <= gq_tu) {
      int const side = flow <= qg_tu ? 0 : 1, other = 1 - side;
      int const quark = choose_quark([&](int id) { return xf(side, id); }, rng);
      bool const is_ts = flow == qg_ts || flow == gq_ts;
      sign = quark > 0 ? 1 : -1;
      set(side, quark, 10), set(other, gluon, is_ts ? 21 : 23);
      set(2 + side, quark, is_ts ? 30 : 20), set(2 + other, gluon, is_ts ? 23 : 13);
    } else if (flow == quark_exchange) {
      int const first = choose_quark([&](int id) { return exchange_sum(id); }, rng);
      int const second = choose_quark([&](int id) { return xf(1, id) * exchange(first, id); }, rng);
      bool const are_alike = first * second > 0;
      sign = first > 0 ? 1 : -1;
      set(0, first, 10), set(1, second, are_alike ? 20 : 1);
      set(2, first, 20), set(3, second, are_alike ? 10 : 2);
    } else {
      int const quark = choose_quark([&](int id) { return xf(0, id) * xf(1, -id); }, rng);
      bool const makes_gluons = flow == quarks_to_gg;
      sign = quark > 0 ? 1 : -1;
      set(0, quark, 10), set(1, -quark, 2);
      set(2, makes_gluons ? gluon : sign * fresh, makes_gluons ? 13 : 10);
      set(3, makes_gluons ? gluon : -sign * fresh, makes_gluons ? 32 : 2);
    }
  }

  ScatterModel const& model_;
  /// `rising_` is the exponential of each outgoing parton's rapidity in the beams' rest frame.
  double pt_ = 0, rising_[2] = {}, x_[2] = {}, t_ = 0, u_ = 0;
  physics::PartonDensities densities_[2];
  double quarks_[2] = {}, cumulative_[channel_count] = {}, density_ = 0;
};

}  // namespace wellspring::hadrons
