#pragma once

#include <climits>
#include <cstddef>
#include <vector>

namespace wellspring::shower {

/// The maximum number of scale variations, and of variations of the coupling.
inline constexpr std::size_t max_variations = 32;

/// Who takes the transverse recoil when an incoming parton has an outgoing colour partner.
enum class RecoilScheme {
  local,   ///< That partner, as in Catani and Seymour's maps.
  global,  ///< All outgoing particles (arXiv:0912.3501).
};

struct Settings {
  /// The lowest kT^2 of an emission, in GeV^2. Dipoles with an incoming parton stop at the PDF's
  /// lowest scale if that is higher.
  double cutoff = 1;

  double alpha_s_mz = 0.118;
  /// 1 or 2.
  int alpha_s_loops = 2;
  /// Whether the coupling runs with four flavours below `bottom_mass`, and three below
  /// `charm_mass`.
  bool alpha_s_thresholds = false;
  /// Takes the PDF set's coupling, in place of the three settings above.
  bool alpha_s_from_pdf = false;
  /// Multiplies the coupling by 1 + K alpha_s / (2 pi), after Catani, Marchesini and Webber.
  bool cmw = false;
  /// The coupling is taken at this multiple of kT.
  double scale_factor = 1;
  /// A further factor on that scale, for dipoles between the two incoming partons.
  double initial_scale_factor = 1;

  /// Whether outgoing quarks of that flavour have the mass below. Top quarks always keep theirs.
  bool massive_charm = false;
  bool massive_bottom = false;
  /// In GeV.
  double charm_mass = 1.3;
  double bottom_mass = 4.75;

  RecoilScheme recoil = RecoilScheme::local;

  /// Each gives a weight, for a shower whose `scale_factor` is multiplied by it.
  std::vector<double> scale_variations = {};
  /// Each gives a weight, for a shower with that `alpha_s_mz`.
  std::vector<double> alpha_s_mz_variations = {};

  /// An event ends after this many emissions, the hardest ones.
  int max_emissions = INT_MAX;
  /// An event that needs more entries than this fails.
  int max_particles = 4096;
  /// The size of the record in which an event starts. It changes the speed, and no result.
  int record_size = 64;
};

/// Throws InputError for a setting that cannot be used.
void validate(Settings const& settings);

/// Whether a shower needs a PDF set: for its densities, or for its coupling alone.
inline bool needs_pdf(Settings const& settings, bool hadron_beams) {
  return hadron_beams || settings.alpha_s_from_pdf;
}

}  // namespace wellspring::shower
