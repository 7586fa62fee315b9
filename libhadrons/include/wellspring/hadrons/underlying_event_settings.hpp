#pragma once

namespace wellspring::hadrons {

/// What hadron beams add to the hard process, as docs/underlying_event.md describes.
struct UnderlyingEventSettings {
  /// The tune.
  UnderlyingEventSettings();

  bool multiple_interactions;
  /// In GeV at sqrt(s) = 7 TeV, and the power of sqrt(s) with which it grows.
  double pt0, pt0_power;
  /// The mean number of further scatters is their cross section over this, in mb.
  double sigma_eff_mb;
  /// The power of the hard process's overlap that further scatters have; 0 for no dependence on it.
  double overlap_shape;
  /// The width of px and py of a hard process's partons, like `pt0`.
  double intrinsic_kt, intrinsic_kt_power;
};

/// Throws InputError for a parameter out of its range.
void validate(UnderlyingEventSettings const& settings);

}  // namespace wellspring::hadrons
