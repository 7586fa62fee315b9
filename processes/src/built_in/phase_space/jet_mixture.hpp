#pragma once

#include "common/cuts.hpp"
#include "common/mapping.hpp"

// The densities of single jets in the collider mapping, in the frame where the boson has no
// rapidity. Their widths and shares follow the largest weights of W + 2 and 3 jets at the LHC.
// They set the efficiency, and no result.
namespace wellspring::processes {

/// What the cuts and the beams allow a jet.
struct JetLimits {
  double sqrt_s, pt, dr, kt, pair_mass;
};

/// The jets drawn so far, in falling pT.
struct HarderJets {
  double boson_mass;
  /// With the boson's mass as its pT.
  double pt_sum;
  double pt_rapidity_sum = 0;
  double x_sum = 0;
  double y_sum = 0;
  int count = 0;
  /// Whether the hardest jet takes the boson's place. It cannot be soft, so no jet balances.
  bool recoil_is_jet = false;
  Direction jets[max_jets] = {};

  WS_INLINE physics::FourVector add(Direction const& jet) {
    jets[count++] = jet;
    double const rising = std::exp(jet.eta);
    physics::FourVector const p{jet.pt * (rising + 1 / rising) / 2, jet.pt * std::cos(jet.phi),
                                jet.pt * std::sin(jet.phi), jet.pt * (rising - 1 / rising) / 2};
    pt_sum += jet.pt;
    pt_rapidity_sum += jet.pt * jet.eta;
    x_sum += p.x;
    y_sum += p.y;
    return p;
  }
};

struct Logistic {
  double centre, width;

  WS_INLINE double draw(double u) const { return centre + width * std::log(u / (1 - u)); }
  WS_INLINE double density(double x) const {
    double const tail = std::exp(-std::abs(x - centre) / width);
    return tail / (width * square(1 + tail));
  }
};

/// Between the boson and the harder jets, and as wide as the beams' energy allows.
WS_INLINE Logistic free_rapidity(HarderJets const& harder, JetLimits const& limits, double pt) {
  double const room = std::log(square(limits.sqrt_s) / (pt * (harder.pt_sum + pt)));
  return {0.6 * harder.pt_rapidity_sum / harder.pt_sum, 0.1 * larger(room, 2.0)};
}

/// The density of a jet after the first, as a mixture of four kinds:
///
///  - free: anywhere, flat in ln pT;
///  - near: at a distance from a harder jet, with the collinear density dR / R;
///  - balancing: opposite the sum of the harder jets, which leaves the boson soft;
///  - radiating: the quark that radiated the boson, and so is next to it.
class JetMixture {
 public:
  struct Uniforms {
    double pt, angle, rapidity, kind;
  };
  /// Kind `near + i` is near jet i.
  struct Kind {
    enum : int { free, balancing, radiating, near };
  };

  WS_INLINE JetMixture(HarderJets const& harder, JetLimits const& limits)
      : harder_{harder},
        limits_{limits},
        pt_max_{harder.jets[harder.count - 1].pt},
        log_range_{std::log(pt_max_ / limits.pt)},
        sum_{std::sqrt(square(harder.x_sum) + square(harder.y_sum))},
        sum_phi_{std::atan2(harder.y_sum, harder.x_sum)},
        imbalance2_{square(harder.boson_mass) + 0.02 * square(sum_)},
        near_share_{0.13 * harder.count / (1 + 0.2 * harder.count)} {
    // The last two kinds matter once the harder jets' pT is above the boson's mass.
    double const hardness = square(sum_) / (square(sum_) + square(1.5 * harder.boson_mass));
    balancing_share_ =
        !harder.recoil_is_jet && sum_ < pt_max_ + std::sqrt(imbalance2_) ? 0.3 * hardness : 0;
    radiating_share_ = 0.35 * hardness;
  }

  /// The kind is drawn by its share.
  WS_INLINE Direction draw(Uniforms const& u) const {
    double const turn = (u.angle - near_share_) / (1 - near_share_);
    int const kind = turn < 0                    ? Kind::near + choose_part(u.kind, harder_.count)
                     : u.kind < radiating_share_ ? Kind::radiating
                     : u.kind < radiating_share_ + balancing_share_ ? Kind::balancing
                                                                    : Kind::free;
    return draw(kind, u.pt, turn < 0 ? u.angle / near_share_ : u.rapidity,
                turn < 0 ? u.rapidity : turn);
  }

  WS_INLINE double share(int kind) const {
    if (kind >= Kind::near) return near_share_ / harder_.count;
    return (1 - near_share_) * (kind == Kind::radiating ? radiating_share_
                                : kind == Kind::balancing
                                    ? balancing_share_
                                    : 1 - balancing_share_ - radiating_share_);
  }

  /// `u_place` gives the rapidity, or the distance from the jet that it is near.
  WS_INLINE Direction draw(int kind, double u_pt, double u_place, double turn) const {
    Direction jet{limits_.pt * std::exp(u_pt * log_range_), 0, sum_phi_ + 2 * pi * turn};
    if (kind >= Kind::near) {
      Direction const parent = harder_.jets[kind - Kind::near];
      Ring const ring = near_ring(jet.pt);
      double const distance = ring.inner * std::exp(u_place * ring.log_range);
      jet.eta = parent.eta + distance * std::cos(2 * pi * turn);
      jet.phi = parent.phi + distance * std::sin(2 * pi * turn);
    } else if (kind == Kind::radiating) {
      jet.pt = limits_.pt + u_pt * (pt_max_ - limits_.pt);
      jet.eta = radiating_rapidity(jet.pt).draw(u_place);
      jet.phi =
          sum_phi_ + pi + 2 * std::atan(radiating_width(jet.pt) * std::tan(pi * (turn - 0.5)));
    } else {
      if (kind == Kind::balancing) {
        double const imbalance = std::sqrt(imbalance2_ * (1 - u_pt) / u_pt);
        double const x = imbalance * std::cos(jet.phi) - harder_.x_sum;
        double const y = imbalance * std::sin(jet.phi) - harder_.y_sum;
        jet = {std::sqrt(x * x + y * y), 0, std::atan2(y, x)};
      }
      jet.eta = free_rapidity(harder_, limits_, jet.pt).draw(u_place);
    }
    jet.phi -= 2 * pi * std::rint(jet.phi / (2 * pi));
    return jet;
  }

  /// A balancing jet may be too soft for the cut, or out of order.
  WS_INLINE bool allows(Direction const& jet) const {
    return jet.pt > limits_.pt && jet.pt < pt_max_;
  }

  /// In d^2pT dy.
  WS_INLINE double density(Direction const& jet) const {
    double const free = 1 / (2 * pi * square(jet.pt) * log_range_);
    double const cosine = std::cos(jet.phi - sum_phi_);
    double const off2 = square(sum_) + square(jet.pt) + 2 * sum_ * jet.pt * cosine;
    double const balancing = imbalance2_ / (pi * square(off2 + imbalance2_));
    double const width = radiating_width(jet.pt);
    double const radiating =
        radiating_rapidity(jet.pt).density(jet.eta) * width /
        (pi * (square(width) * (1 - cosine) + 1 + cosine) * jet.pt * (pt_max_ - limits_.pt));

    Ring const ring = near_ring(jet.pt);
    double const inner2 = square(ring.inner);
    double const outer2 = inner2 * std::exp(2 * ring.log_range);
    double collinear = 0;
    for (int i = 0; i < harder_.count; ++i) {
      double const dr2 = distance2(jet, harder_.jets[i]);
      if (dr2 >= inner2 && dr2 <= outer2) collinear += 1 / dr2;
    }

    double const free_share = 1 - balancing_share_ - radiating_share_;
    double const apart = free_rapidity(harder_, limits_, jet.pt).density(jet.eta) *
                             (free_share * free + balancing_share_ * balancing) +
                         radiating_share_ * radiating;
    return near_share_ * free * collinear / (harder_.count * ring.log_range) +
           (1 - near_share_) * apart;
  }

 private:
  struct Ring {
    double inner, log_range;
  };

  /// From about the least distance that the cuts allow, to where jets are no longer collinear.
  WS_INLINE Ring near_ring(double pt) const {
    constexpr double wide = 1.5;
    double const allowed =
        larger(limits_.dr,
               larger(limits_.kt / pt, limits_.pair_mass / std::sqrt(pt * harder_.jets[0].pt)));
    double const inner = allowed > 0 ? smaller(allowed, wide) : wide / 2;  // no cut, so no pole
    return {inner, std::log(larger(wide / inner, 2.0))};
  }

  /// The harder the boson, the closer to it.
  WS_INLINE Logistic radiating_rapidity(double pt) const {
    double const mass = harder_.boson_mass;
    return {0, 0.1 + 0.6 * mass / (mass + 0.5 * larger(sum_ - pt, 0.0))};
  }

  /// Of a wrapped Cauchy distribution in azimuth, opposite the harder jets.
  WS_INLINE double radiating_width(double pt) const {
    return 0.03 + 0.6 * harder_.boson_mass / (harder_.boson_mass + 2 * pt);
  }

  HarderJets const& harder_;
  JetLimits const& limits_;
  double pt_max_, log_range_;
  /// Of the harder jets' summed pT.
  double sum_, sum_phi_;
  /// The square of the boson's usual pT next to a balancing jet.
  double imbalance2_;
  double near_share_;
  /// Of the jets that are not near.
  double balancing_share_ = 0, radiating_share_ = 0;
};

}  // namespace wellspring::processes
