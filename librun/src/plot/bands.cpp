#include "bands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "tex.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/detail/weights.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::run {
namespace {

using physics::WeightKind;
using Variations = std::vector<std::vector<Point> const*>;

Band envelope(std::string label, Curve const& curve, Variations const& variations) {
  Band band{std::move(label)};
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    double low = curve.points[i].y, high = low;
    for (auto const* points : variations) {
      low = std::min(low, (*points)[i].y);
      high = std::max(high, (*points)[i].y);
    }
    band.low.push_back(low);
    band.high.push_back(high);
  }
  return band;
}

bool has_width(Band const& band) {
  return !std::ranges::equal(band.low, band.high, [](double low, double high) {
    return !(high - low > 1e-9 * std::abs(high));
  });
}

/// The half-width of a normal distribution's central interval, in standard deviations.
double deviations_for(double per_cent) {
  double z = 1;
  for (int step = 0; step < 50; ++step) {
    z -= (std::erf(z / std::sqrt(2)) - per_cent / 100) / (std::sqrt(2 / pi) * std::exp(-z * z / 2));
  }
  return z;
}

/// The errors down and up of LHAPDF 6 (arXiv:1412.7420, section 6). `values[0]` is the central one.
std::pair<double, double> pdf_errors(std::string_view type, std::vector<double> const& values) {
  auto const count = static_cast<double>(values.size() - 1);
  double centre = values[0], down = 0, up = 0;
  if (type == "hessian") {
    for (std::size_t i = 1; i + 1 < values.size(); i += 2) {
      up += square(std::max({values[i] - centre, values[i + 1] - centre, 0.0}));
      down += square(std::max({centre - values[i], centre - values[i + 1], 0.0}));
    }
    return {std::sqrt(down), std::sqrt(up)};
  }
  if (type == "replicas") centre = std::accumulate(values.begin() + 1, values.end(), 0.0) / count;
  for (std::size_t i = 1; i < values.size(); ++i) up += square(values[i] - centre);
  up = std::sqrt(type == "replicas" ? up / (count - 1) : up);
  return {up, up};
}

}  // namespace

std::optional<BandMaker::Member> const& BandMaker::member_of(std::string const& weight,
                                                             HistogramSource const& source) {
  auto const [place, is_new] = members_.try_emplace({weight, source.pdf});
  if (!is_new) return place->second;
  auto const stated = physics::stated_pdf(weight);
  std::string request;
  if (stated.id > 0) request = physics::look_up_pdf(stated.id).request;
  if (stated.member >= 0 && !source.pdf.empty()) {
    request = fmt::format("{}/{}", source.pdf.substr(0, source.pdf.find('/')), stated.member);
  }
  if (request.empty()) return place->second;
  std::size_t const slash = std::min(request.find('/'), request.size());
  auto const index = parse_real(request.substr(std::min(slash + 1, request.size())));
  return place->second = Member{request.substr(0, slash), static_cast<int>(index.value_or(0))};
}

std::optional<Band> BandMaker::set_band(std::string const& set,
                                        std::map<int, std::vector<Point> const*> members,
                                        Curve const& curve) {
  auto const [place, is_new] = rules_.try_emplace(set);
  try {
    if (is_new) {
      physics::Pdf const pdf{set};
      place->second = {pdf.error_type(), pdf.confidence_level(), pdf.member_count()};
    }
  } catch (InputError const&) {  // NOLINT(bugprone-empty-catch): its members get an envelope
  }
  if (!place->second) return std::nullopt;
  auto const& [whole_type, level, count] = *place->second;
  // As in "hessian+as", each further parameter has two members at the end.
  std::string const type = whole_type.substr(0, whole_type.find('+'));
  int const used = count - 2 * static_cast<int>(std::ranges::count(whole_type, '+'));
  if (used < 3 || (type != "hessian" && type != "symmhessian" && type != "replicas")) return {};
  // The nominal weight stands for the member that has no weight of its own.
  int missing = 0;
  for (int i = 0; i < used; ++i) missing += members.emplace(i, &curve.points).second ? 1 : 0;
  if (missing > 1) return std::nullopt;

  bool const is_rescaled =
      type != "replicas" && level > 0 && level < 100 && std::abs(level - 68) > 1;
  double const factor = is_rescaled ? 1 / deviations_for(level) : 1;
  Band band{fmt::format("{} ({}, 68% CL)", verbatim(set), type == "replicas" ? type : "Hessian")};
  std::vector<double> values(used);
  for (std::size_t bin = 0; bin < curve.points.size(); ++bin) {
    for (int i = 0; i < used; ++i) values[i] = (*members[i])[bin].y;
    auto const [down, up] = pdf_errors(type, values);
    band.low.push_back(values[0] - factor * down);
    band.high.push_back(values[0] + factor * up);
  }
  return band;
}

std::vector<Band> BandMaker::operator()(Curve const& curve) {
  Variations scales, shower, pdfs, others;
  std::map<std::string, std::map<int, std::vector<Point> const*>> sets;
  for (auto const& [name, points] : curve.variations) {
    WeightKind const kind = physics::weight_kind(name, curve.source->pdf_id);
    if (kind == WeightKind::scale) scales.push_back(&points);
    if (kind == WeightKind::shower) shower.push_back(&points);
    if (kind == WeightKind::other) others.push_back(&points);
    if (kind != WeightKind::pdf && kind != WeightKind::nominal) continue;
    if (auto const& member = member_of(name, *curve.source)) {
      sets[member->set][member->index] = &points;
    } else if (kind == WeightKind::pdf) {
      pdfs.push_back(&points);
    }
  }
  std::vector<Band> bands{envelope("scales (envelope)", curve, scales),
                          envelope("shower (envelope)", curve, shower)};
  for (auto const& [set, members] : sets) {
    if (auto band = members.size() > 1 ? set_band(set, members, curve) : std::nullopt) {
      bands.push_back(std::move(*band));
      continue;
    }
    for (auto const& [index, points] : members) pdfs.push_back(points);
  }
  bands.push_back(envelope("PDFs (envelope)", curve, pdfs));
  bands.push_back(envelope("other weights (envelope)", curve, others));
  std::erase_if(bands, std::not_fn(has_width));
  return bands;
}

}  // namespace wellspring::run
