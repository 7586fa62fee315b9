#pragma once

#include "common/mapping.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

/// The energy that electron beams lose to collinear photons before they collide. Each has the
/// structure function of Kuraev and Fadin (Sov. J. Nucl. Phys. 41 (1985) 466), with soft photons to
/// all orders and hard ones to the second in beta = (2 alpha / pi) (ln(s / m^2) - 1).
class LeptonRadiation {
 public:
  static constexpr int dimension = 2;

  /// No radiation.
  LeptonRadiation() = default;
  /// Throws InputError if the settings ask for radiation that cannot be given.
  LeptonRadiation(ProcessSettings const& settings, double z_mass, double z_width);

  WS_INLINE bool is_on() const { return beta_ > 0; }

  struct Draw {
    /// The shares of their energies that the leptons keep.
    double x[2];
    /// D(x1) D(x2) over the density.
    double weight;
  };

  /// First s' / s = x1 x2, near 1 or at a return to the Z; then the share of ln(s / s') that each
  /// beam takes. Losses are far smaller than the rounding of 1 - x, and so are kept apart.
  WS_INLINE Draw draw(Coordinates& coordinates) const {
    // Below this the weight is constant, and powers of a coordinate would underflow.
    constexpr double tiny = 1e-4;
    double const u = 2 * coordinates.next(), v = 2 * coordinates.next();
    double const loss =
        u < 1 ? max_loss_ * std::pow(larger(u, tiny), 1 / beta_) : 1 - return_.draw(u - 1) / s_;
    if (!(loss > 0 && loss <= max_loss_)) return {};
    double const loss_density =
        beta_ / loss * std::pow(loss / max_loss_, beta_) + s_ * return_.density(s_ * (1 - loss));
    double const twice_share = std::pow(larger(smaller(v, 2 - v), tiny), 2 / beta_);
    double const share_density = beta_ / 2 * std::pow(twice_share, beta_ / 2 - 1);
    double const log_range = -std::log1p(-loss);
    double const logs[] = {-twice_share / 2 * log_range, (twice_share / 2 - 1) * log_range};
    int const first = v < 1 ? 0 : 1;
    return {{std::exp(logs[first]), std::exp(logs[1 - first])},
            structure(logs[0]) / share_density * structure(logs[1]) / loss_density * 2 * log_range};
  }

 private:
  WS_INLINE double structure(double log_x) const {
    double const x = std::exp(log_x), loss = -std::expm1(log_x);
    double const second_order =
        (1 + x) * (3 * log_x - 4 * std::log(loss)) - 4 * log_x / loss - 5 - x;
    return soft_factor_ * std::pow(loss, beta_ / 2 - 1) - beta_ / 4 * (1 + x) +
           square(beta_) / 32 * second_order;
  }

  double beta_ = 0, soft_factor_ = 0, s_ = 0, max_loss_ = 0;
  LineShape return_;
};

}  // namespace wellspring::processes
