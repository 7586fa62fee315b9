#pragma once

#include <string_view>

// What the names and the sizes of a sample's weights tell.
namespace wellspring::physics {

enum class WeightKind {
  /// The nominal weight, or a copy of it.
  nominal,
  /// The hard process at another renormalisation or factorisation scale.
  scale,
  /// The hard process at the usual scales, with another PDF or another member of one.
  pdf,
  shower,
  /// No weight of a prediction, such as a count of trials.
  bookkeeping,
  other,
};

/// Takes the standard names (arXiv:2203.08230), such as MUR=2__MUF=1__LHAPDF=10042 and
/// EXTRA__NTrials, and the older spellings of MadGraph, Sherpa, POWHEG and Pythia.
/// `nominal_pdf` is LHAPDF's number for the nominal weight's PDF, if that is known.
WeightKind weight_kind(std::string_view name, int nominal_pdf = 0);

/// The PDF that a weight's name gives.
struct StatedPdf {
  /// LHAPDF's number, or 0.
  int id = 0;
  /// In our own names for a set that has no number, the member; else -1.
  int member = -1;
};
StatedPdf stated_pdf(std::string_view name);

/// Whether Rivet takes this name for the nominal weight's.
bool names_nominal_weight(std::string_view name);

/// Whether so many weights, with these sums of their magnitudes and squares, have nearly one size.
/// If not, as in a biased sample, their sum may rest on events too rare for the sample to have.
constexpr bool have_one_size(double count, double magnitudes, double squares) {
  return magnitudes * magnitudes >= 0.9 * count * squares;
}

}  // namespace wellspring::physics
