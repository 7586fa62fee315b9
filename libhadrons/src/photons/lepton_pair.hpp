#pragma once

#include "clusters/cluster.hpp"
#include "clusters/fragmentation.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::hadrons {

/// A charged lepton and the particle that takes its recoil. Their total momentum, with that of
/// their photons, stays as it is.
///
/// With y_i = 2 p_i.k / s and mu_i = m_i^2 / s, two opposite charges radiate with
///
///     dP = alpha / (2 pi v) dy_1 dy_2 [2 y_12 / (y_1 y_2) - 2 mu_1 / y_1^2 - 2 mu_2 / y_2^2
///                                      + y_1 / y_2 + y_2 / y_1],
///
/// which is exact for Z -> l l gamma up to terms in mu. If the second is neutral, the factor
/// (y_2 / (y_1 + y_2))^2 gives W -> l nu gamma (Mikaelian, Samuel and Sahdev, Phys. Rev. Lett. 43
/// (1979) 746). Photons come in falling x = y_1 + y_2, each from the pair that the last one left.
class LeptonPair {
 public:
  /// In GeV, in the pair's rest frame.
  static constexpr double min_photon_energy = 1e-3;

  WS_INLINE LeptonPair(physics::Particle& lepton, physics::Particle& partner)
      : lines_{&lepton, &partner}, both_radiate_{physics::pdg::is_charged_lepton(partner.id)} {
    find_frame();
  }

  /// Keeps their directions in their rest frame. False if the pair is too light.
  WS_INLINE bool set_masses(double first, double second) {
    if (lines_[0]->mass == first && lines_[1]->mass == second) return true;
    if (!(mass_ > first + second)) return false;
    physics::FourVector const p{0, 0, 0, breakup_momentum(mass_, first, second)};
    lines_[0]->momentum = frame_along(0)(on_shell(p, first));
    lines_[1]->momentum = total_ - lines_[0]->momentum;
    lines_[0]->mass = first;
    lines_[1]->mass = second;
    return true;
  }

  /// The next photon; false if there is no more.
  WS_INLINE bool radiate(Rng& rng, physics::FourVector& photon) {
    constexpr double alpha = 1 / 137.036;
    double const mu[2] = {square(lines_[0]->mass / mass_), square(lines_[1]->mass / mass_)};
    double const velocity = 2 * breakup_momentum(mass_, lines_[0]->mass, lines_[1]->mass) / mass_;
    double const max_x = 1 - square((lines_[0]->mass + lines_[1]->mass) / mass_);
    if (!(velocity > 0)) return false;
    // The overestimate is flat in ln x and ln(y_1 / y_2). A neutral partner cuts the latter off.
    double const lowest = std::log(mu[0]), range = -std::log(both_radiate_ ? mu[1] : 1e-4) - lowest;
    for (;;) {
      x_ *= std::exp(std::log(rng.uniform()) * pi / (alpha * range));
      if (!(x_ * mass_ > 2 * min_photon_energy)) return false;
      double const ratio = std::exp(lowest + range * rng.uniform());
      double const y[2] = {x_ * ratio / (1 + ratio), x_ / (1 + ratio)};
      double const eikonal = 1 - x_ - mu[0] - mu[1] - mu[0] / ratio - mu[1] * ratio;
      if (x_ >= max_x || eikonal <= 0) continue;
      double weight = (eikonal + (square(y[0]) + square(y[1])) / 2) / velocity;
      if (!both_radiate_) weight /= square(1 + ratio);
      if (rng.uniform() > weight) continue;
      photon = emit(y, mu, rng);
      return true;
    }
  }

 private:
  WS_INLINE void find_frame() {
    total_ = lines_[0]->momentum + lines_[1]->momentum;
    mass_ = mass(total_);
  }

  WS_INLINE ClusterFrame frame_along(int line) const {
    return ClusterFrame{
        Cluster{.momentum = total_, .first = lines_[line]->momentum, .mass = mass_}};
  }

  /// One keeps its direction, with odds of its squared energy. That gives the exact angles to the
  /// beams (Kleiss, Phys. Lett. B 180 (1986) 400).
  WS_INLINE physics::FourVector emit(double const (&y)[2], double const (&mu)[2], Rng& rng) {
    double const odds[2] = {square(1 - y[1]), square(1 - y[0])};
    int const kept = rng.uniform() * (odds[0] + odds[1]) < odds[0] ? 0 : 1, other = 1 - kept;
    double const m = lines_[kept]->mass, omega = x_ * mass_ / 2;
    double const energy = mass_ / 2 * (1 - y[other] + mu[kept] - mu[other]);
    double const p = std::sqrt(larger(square(energy) - square(m), 0.0));
    double const cosine = p > 0 ? (energy - y[kept] * mass_ / x_) / p : 0;
    physics::FourVector const direction =
        direction_around_z(larger(-1.0, smaller(cosine, 1.0)), rng);
    ClusterFrame const frame = frame_along(kept);
    physics::FourVector const photon = frame(on_shell(omega * direction, 0));
    lines_[kept]->momentum = frame({energy, 0, 0, p});
    lines_[other]->momentum = total_ - photon - lines_[kept]->momentum;
    find_frame();
    return photon;
  }

  physics::Particle* lines_[2];
  bool both_radiate_;
  physics::FourVector total_{};
  double mass_ = 0, x_ = 1;
};

}  // namespace wellspring::hadrons
