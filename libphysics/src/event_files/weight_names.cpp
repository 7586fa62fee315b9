#include "weight_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/detail/weights.hpp"

namespace wellspring::physics {
namespace {

constexpr std::size_t none = std::string_view::npos;
using Words = std::initializer_list<std::string_view>;

/// The number after the first of these keys that has one. The text is in lower case.
std::optional<double> setting(std::string_view text, Words keys) {
  for (std::string_view const key : keys) {
    for (std::size_t at = text.find(key); at != none; at = text.find(key, at + 1)) {
      if (at > 0 && text[at - 1] >= 'a' && text[at - 1] <= 'z') continue;
      std::size_t const begin = text.find_first_not_of("=:_\"' ", at + key.size());
      if (begin == none) break;
      std::size_t const end = text.find_first_not_of("0123456789.+-de", begin);
      if (end != none && text[end] == '=') continue;  // another key, such as lhapdf1
      if (auto const value = parse_real(text.substr(begin, end - begin))) return value;
    }
  }
  return std::nullopt;
}

bool starts_with_any(std::string_view text, Words starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool equals_any(std::string_view text, Words words) { return std::ranges::count(words, text) > 0; }

}  // namespace

StatedVariation stated_variation(std::string_view text) {
  std::string const lower = lower_case(text);
  StatedVariation stated{.renormalisation = setting(lower, {"mur", "renscfact"}),
                         .factorisation = setting(lower, {"muf", "facscfact"}),
                         .pdf = setting(lower, {"lhapdf", "pdfset", "pdf"}),
                         .dynamic_scale = setting(lower, {"dyn_scale", "dynscale", "dyn"}),
                         .emission_factor = setting(lower, {"alpsfact"})};
  // MadGraph's usual choice is -1, and its descriptions give a set with a member of it.
  if (stated.dynamic_scale < 0) stated.dynamic_scale.reset();
  if (stated.pdf <= 0) stated.pdf.reset();
  if (stated.pdf) *stated.pdf += setting(lower, {"memberid"}).value_or(0);
  return stated;
}

std::string StatedVariation::standard_name() const {
  std::string name =
      fmt::format("MUR={}__MUF={}", renormalisation.value_or(1), factorisation.value_or(1));
  if (pdf) name += fmt::format("__LHAPDF={:.0f}", *pdf);
  if (dynamic_scale) name += fmt::format("__DYN_SCALE={}", *dynamic_scale);
  if (emission_factor) name += fmt::format("__ALPSFACT={}", *emission_factor);
  return name;
}

bool names_nominal_weight(std::string_view name) {
  return equals_any(lower_case(trimmed(name)), {"", "0", "weight", "default", "nominal"});
}

StatedPdf stated_pdf(std::string_view name) {
  auto const whole = [](double value) { return static_cast<int>(std::clamp(value, -1.0, 2e9)); };
  if (auto const id = stated_variation(name).pdf) return {.id = whole(*id)};
  return {.member = whole(setting(lower_case(name), {"member"}).value_or(-1))};
}

WeightKind weight_kind(std::string_view name, int nominal_pdf) {
  if (names_nominal_weight(name)) return WeightKind::nominal;
  std::string const lower = lower_case(trimmed(name));
  if (starts_with_any(lower, {"extra_", "extra:", "irreg", "aux", "debug"}) ||
      equals_any(lower, {"meweight", "weightnormalisation", "ntrials", "userhook", "reweight_type",
                         "mewgt"})) {
    return WeightKind::bookkeeping;
  }
  if (starts_with_any(lower, {"ps:", "ps_", "isr", "fsr"})) return WeightKind::shower;
  auto const stated = stated_variation(name);
  bool const adds_electroweak_terms = lower.find("_ass") != none;  // Sherpa's
  if (stated.is_empty() || adds_electroweak_terms || stated.dynamic_scale ||
      stated.emission_factor.value_or(1) != 1) {
    return WeightKind::other;
  }
  if (stated.renormalisation.value_or(1) != 1 || stated.factorisation.value_or(1) != 1) {
    return WeightKind::scale;
  }
  // Our own name for a member of a set that has no number.
  if (!stated.pdf && setting(lower, {"member"}) > 0) return WeightKind::pdf;
  return stated.pdf.value_or(nominal_pdf) == nominal_pdf ? WeightKind::nominal : WeightKind::pdf;
}

}  // namespace wellspring::physics
