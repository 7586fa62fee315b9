#include "k_factors.hpp"

#include <cmath>

#include "flavour_terms.hpp"

namespace wellspring::processes::nlo {
namespace {

/// The two integrands are nearly proportional, so a few evenly spread points give their ratio.
constexpr int point_count = 2048;

/// Point `index` of a Kronecker sequence, whose steps are the roots of primes.
double sum_at(MatchedView const& process, Contribution const& contribution, int index,
              physics::PdfView const& pdf, HardScales factors) {
  double coordinates[] = {2, 3, 5, 7, 11, 13};
  for (double& x : coordinates) x = std::fmod((index + 0.5) * std::sqrt(x), 1.0);
  bases::PointsView const points{.size = 1, .coordinates = coordinates, .stride = 1};
  Rng unused{0, Stage::user, 0};
  MatchedPoint const point{process, contribution, {points, 0}, unused};
  if (point.weight == 0) return 0;

  std::size_t const count = contribution.end - contribution.first;
  FlavourTerms terms;
  terms.compute(process.born, contribution, point, {process.flavours + contribution.first, count},
                pdf, factors);
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += terms[i];
  return point.weight * sum;
}

}  // namespace

std::vector<double> k_factors(MatchedView const& process,
                              std::span<Contribution const> contributions, int line,
                              std::span<Variation const> variations,
                              std::optional<physics::Pdf> const& pdf) {
  MatchedView born = process;
  born.born.fixed_alpha_s = 1e-30;  // 0 would mean the PDF's
  born.born.factorisation = {Scale::Kind::sqrt_shat};

  auto const ratio = [&](physics::PdfView const& densities, HardScales factors) {
    double matched = 0, leading = 0;
    for (Contribution const& contribution : contributions) {
      if (contribution.part != Part::standard || contribution.line != line) continue;
      for (int i = 0; i < point_count; ++i) {
        matched += sum_at(process, contribution, i, densities, factors);
        leading += sum_at(born, contribution, i, densities, factors);
      }
    }
    return leading > 0 ? matched / leading : 1;
  };
  std::vector found{ratio(process.born.pdf, {1, 1})};
  for (Variation const& variation : variations) {
    found.push_back(variation.member < 0
                        ? ratio(process.born.pdf, variation.factors)
                        : ratio(pdf->with_member(variation.member).view(), variation.factors));
  }
  return found;
}

}  // namespace wellspring::processes::nlo
