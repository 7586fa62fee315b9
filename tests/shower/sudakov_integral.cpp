#include "sudakov_integral.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wellspring::test {
namespace {

using std::numbers::pi;
constexpr double cf = 4.0 / 3, ca = 3, tr = 0.5;
constexpr int gluon = 21;
constexpr int quarks[] = {1, 2, 3, 4, 5, -1, -2, -3, -4, -5};

/// With y = (1 - x) / x where there is an x, and w = z, u or v / (1 - x), t = Q2 this w (1 - w).
double t_factor(IntegratedEnd const& end, double y) {
  return end.type == "II" ? y * y / (1 + y) : y;
}

double mass_of(IntegratedEnd const& end, int id) {
  auto const found = end.quark_masses.find(std::abs(id));
  return found != end.quark_masses.end() ? found->second : 0;
}

}  // namespace

double tutorial_alpha_s(double t) {
  double const b0 = 23 / (12 * pi), b1 = 58 / (24 * pi * pi);
  double const w = 1 + b0 * 0.118 * std::log(t / (91.1876 * 91.1876));
  return 0.118 / w * (1 - b1 / b0 * 0.118 * std::log(w) / w);
}

int invariant_cell(double first, double second) {
  auto const bin = [](double s) { return static_cast<int>(std::floor(std::log(s) / 1.5)) + 50; };
  return 100 * bin(first) + bin(second);
}

FirstEmission::FirstEmission(std::vector<IntegratedEnd> const& ends, double q2, double start,
                             double lowest, std::size_t points)
    : q2_{q2}, start_{start}, lowest_{lowest} {
  for (IntegratedEnd const& end : ends) {
    double const y_min = 4 * lowest / q2, y_max = end.type == "FF" ? 1 : 1 / end.eta - 1;
    double const log_range = std::log(y_max / y_min);
    // A golden-ratio lattice in ln y and in ln(w / (1 - w)), over the range of t alone.
    for (std::size_t i = 0; i < points; ++i) {
      double const y = y_min * std::exp(log_range * (i + 0.5) / points);
      auto const logit_at = [&](double t) {
        return 2 * std::acosh(std::sqrt(std::max(1.0, q2 * t_factor(end, y) / (4 * t))));
      };
      double const inner = end.has_masses() ? 0 : logit_at(start), width = logit_at(lowest) - inner;
      if (!(width > 0)) continue;
      double const place = 2 * std::fmod(0.5 + i * std::numbers::phi, 1) - 1;
      double const w = 1 / (1 + std::exp(std::copysign(inner, place) + place * width));
      double const measure = end.count * log_range / points * 2 * width * w * (1 - w);
      if (!end.has_masses() || end.type[0] == 'I') {
        add_point(end, y, w, measure);
        continue;
      }
      add_massive_final(end, y, w, measure, 0);
      if (end.emitter != gluon) continue;
      for (int const q : quarks) add_massive_final(end, y, w, measure, q);
    }
  }
}

void FirstEmission::add(IntegratedEnd const& end, Emission const& emission) {
  double const t = emission.t;
  if (!(t >= lowest_ && t <= start_ && emission.rate > 0)) return;
  double rate = emission.rate * end.alpha_s(t) / (2 * pi);
  if (end.type != "FF") {
    rate *=
        end.xf(emission.new_incoming, end.eta / emission.x, t) / end.xf(end.incoming, end.eta, t);
  }
  int const step = static_cast<int>(steps * std::log(t / start_) / std::log(lowest_ / start_));
  Shares& exponent = exponent_[std::clamp(step, 0, steps - 1)];
  exponent.by_kind[end.type + emission.name] += rate;
  exponent.by_emitted_id[emission.emitted] += rate;
  exponent.by_cell[end.emitter_is_first
                       ? invariant_cell(emission.with_emitter, emission.with_spectator)
                       : invariant_cell(emission.with_spectator, emission.with_emitter)] += rate;
}

/// An outgoing emitter i with the emitted j, which is a gluon or the quark `pair`, in GeV.
void FirstEmission::add_massive_final(IntegratedEnd const& end, double y, double z, double measure,
                                      int pair) {
  double const mij = end.emitter_mass, mk = end.spectator_mass;
  double const mj = mass_of(end, pair), mi = pair != 0 ? mj : mij;
  double const s = q2_ + mij * mij + mk * mk, qbar2 = s - mi * mi - mj * mj - mk * mk;
  bool const is_ff = end.type == "FF";
  double const x = 1 / (1 + y);
  double const pipj = (is_ff ? y * qbar2 : q2_ * y + mij * mij - mi * mi - mj * mj) / 2;
  double const pair_mass2 = 2 * pipj + mi * mi + mj * mj;
  if (!(pipj > mi * mj)) return;

  double v = 1, v_tilde = 1, soft = 1 / (2 - z - x), with_spectator = (1 - z) / x;
  double phase_space = q2_ * x * y;  // Q2 dx / x, over d(ln y)
  if (is_ff) {
    if (!(y < 1 - 2 * mk * (std::sqrt(s) - mk) / qbar2)) return;
    double const root_lambda = std::sqrt((s - std::pow(mij + mk, 2)) * (s - std::pow(mij - mk, 2)));
    v = std::sqrt(std::pow(2 * mk * mk + qbar2 * (1 - y), 2) - 4 * s * mk * mk) / (qbar2 * (1 - y));
    v_tilde = root_lambda / q2_;
    soft = 1 / (1 - z * (1 - y));
    with_spectator = (1 - y) * (1 - z) * qbar2 / q2_;
    phase_space = qbar2 * qbar2 / root_lambda * (1 - y) * y;
  }
  double const v_pair = std::sqrt(pipj * pipj - mi * mi * mj * mj) / (pipj + mi * mi);
  double const z_low = (pipj + mi * mi) / pair_mass2 * (1 - v_pair * v);
  double const z_high = (pipj + mi * mi) / pair_mass2 * (1 + v_pair * v);
  if (!(z > z_low && z < z_high)) return;

  double kernel = cf * (2 * soft - v_tilde / v * (1 + z + mi * mi / pipj));
  if (end.is_decay) kernel -= cf * s * pipj / std::pow(pipj + with_spectator * q2_ / 2, 2);
  if (end.emitter == gluon) kernel = ca / 2 * (2 * soft + (z * (1 - z) - z_low * z_high - 2) / v);
  if (pair != 0) kernel = tr / 4 * (1 - 2 * (z_high - z) * (z - z_low));
  add(end,
      {pair != 0              ? " g>qq"
       : end.emitter == gluon ? " g>gg"
                              : " q>qg",
       pair != 0 ? pair : gluon, end.incoming,
       2 * pipj * z * (1 - z) - std::pow((1 - z) * mi, 2) - std::pow(z * mj, 2), x,
       measure * phase_space * kernel / (pair_mass2 - mij * mij), 2 * pipj / q2_, with_spectator});
}

void FirstEmission::add_point(IntegratedEnd const& end, double y, double w, double measure) {
  double const t = q2_ * t_factor(end, y) * w * (1 - w);
  double const x = 1 / (1 + y), dx = x * (1 - x);
  // The phase space, the soft term, and the emitted parton's invariants with the other two.
  double density = 0, soft = 0, with_emitter = 0, with_spectator = 0;
  if (end.type == "FF") {
    density = 1 - y, soft = 1 / (1 - w * (1 - y));
    with_emitter = y, with_spectator = (1 - y) * (1 - w);
  } else if (end.type == "FI") {
    density = dx / (1 - x), soft = 1 / (2 - w - x);
    with_emitter = (1 - x) / x, with_spectator = (1 - w) / x;
  } else if (end.type == "IF") {
    density = dx / w, soft = 1 / (1 - x + w);
    with_emitter = w / x, with_spectator = (1 - x) / x;
  } else {
    density = dx / w, soft = 1 / (1 - x);
    with_emitter = w * (1 - x) / x, with_spectator = (1 - w) * (1 - x) / x;
  }
  double const spectator_mass2 = end.spectator_mass * end.spectator_mass / q2_;
  double const small_x = (1 - x) / x - spectator_mass2 * w / (1 - w);
  auto const add = [&](char const* name, int emitted, int new_incoming, double kernel) {
    // The three partons must be able to have their masses: a Gram determinant is positive.
    double const mass2 = std::pow(mass_of(end, emitted), 2) / q2_;
    double const other = with_spectator + (end.type == "II" ? mass2 : -mass2);
    double const between = end.type == "II" ? 1 / x : (1 - w) / x;
    double const gram = with_emitter * other * between - mass2 * between * between -
                        spectator_mass2 * with_emitter * with_emitter;
    if (gram < 0) return;
    this->add(end,
              {name, emitted, new_incoming, t, x, measure * density * kernel, with_emitter, other});
  };

  if (end.type[0] == 'F' && end.emitter != gluon) {
    add(" q>qg", gluon, end.incoming, cf * (2 * soft - 1 - w));
  } else if (end.type[0] == 'F') {
    add(" g>gg", gluon, end.incoming, ca / 2 * (2 * soft - 2 + w * (1 - w)));
    // Over the gluon's two ends, the emitted parton is a quark as often as an antiquark.
    for (int const q : quarks) add(" g>qq", q, end.incoming, tr / 4 * (1 - 2 * w * (1 - w)));
  } else if (end.emitter != gluon) {
    add(" q>qg", gluon, end.emitter, cf * (2 * soft - 1 - x));
    add(" q<g", -end.emitter, gluon, tr * (1 - 2 * x * (1 - x)));
  } else {
    add(" g>gg", gluon, gluon, ca * (soft + small_x - 1 + x * (1 - x)));
    for (int const q : quarks) add(" g<q", q, q, cf / 2 * (x + 2 * small_x));
  }
}

double FirstEmission::edge(int k) const {
  return start_ * std::pow(lowest_ / start_, static_cast<double>(k) / steps);
}

FirstEmission::Shares FirstEmission::above_edge(int k) const {
  Shares shares;
  double sudakov = 1;
  for (int step = 0; step < k; ++step) {
    Shares const& exponent = exponent_[step];
    double total = 0;
    for (auto const& [kind, rate] : exponent.by_kind) total += rate;
    if (total == 0) continue;
    double const factor = sudakov * -std::expm1(-total) / total;
    for (auto const& [kind, rate] : exponent.by_kind) shares.by_kind[kind] += factor * rate;
    for (auto const& [id, rate] : exponent.by_emitted_id) shares.by_emitted_id[id] += factor * rate;
    for (auto const& [cell, rate] : exponent.by_cell) shares.by_cell[cell] += factor * rate;
    sudakov *= std::exp(-total);
  }
  return shares;
}

}  // namespace wellspring::test
