#include "model_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/setting_checks.hpp"
#include "parameter_card.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/processes/from_madgraph.hpp"
#include "wellspring/processes/generated/formulas.hpp"

namespace wellspring::processes {
namespace generated {
namespace {

void check_settings(GeneratedProcess const& process, ProcessSettings const& settings) {
  auto const& identity = settings.generated.amplitudes;
  if (identity && *identity != process.identity) {
    throw InputError(
        fmt::format("model.amplitudes is '{}', but this program was built for '{}': the grid or "
                    "card belongs to another process from MadGraph",
                    excerpt(*identity), process.identity));
  }
  if (settings.order != Order::lo) {
    throw InputError(R"(a process from MadGraph is at tree level: it needs order = "lo")");
  }
  if (settings.model.inputs == ModelInputs::measured) {
    throw InputError(
        R"(a process from MadGraph cannot take model.inputs = "measured": its inputs are those of )"
        "its own model. Set them in model.parameter_card or model.parameters");
  }
  if (settings.model !=
      ModelSettings{.inputs = settings.model.inputs, .alpha_s = settings.model.alpha_s}) {
    throw InputError(
        "a process from MadGraph takes only alpha_s of the built-in keys of [model]: set its "
        "parameters in model.parameter_card or model.parameters. The grid of a built-in process "
        "needs the built-in programs");
  }
  if (settings.model.alpha_s) require_alpha_s(*settings.model.alpha_s);
}

std::map<std::string, double> listed_values(GeneratedSettings const& settings) {
  std::map<std::string, double> values;
  if (!settings.parameters) return values;
  for (std::string_view const text : *settings.parameters) {
    std::size_t const equals = text.find('=');
    auto const value = equals == std::string_view::npos
                           ? std::nullopt
                           : parse_real(trimmed(text.substr(equals + 1)));
    if (!value) {
      throw InputError(fmt::format(
          R"(model.parameters has '{}'; each must be like "mass 6 = 172.5")", excerpt(text)));
    }
    std::string const name = entry_name(text.substr(0, equals));
    if (!values.emplace(name, *value).second) {
      throw InputError(fmt::format("model.parameters has '{}' twice", name));
    }
  }
  return values;
}

void check_constants(GeneratedProcess const& process, ModelValues const& values) {
  for (Species const& species : process.species) {
    if (values.width(species) < 0) {
      throw InputError(fmt::format("the width of {} is {}; it must not be negative", species.name,
                                   values.width(species)));
    }
    if (species.helicities == 3 && values.mass(species) == 0) {
      throw InputError(fmt::format(
          "the mass of {} is 0, but the process was generated for a massive one", species.name));
    }
  }
  for (Value const constant : values.constants) {
    if (std::isfinite(std::abs(constant))) continue;
    throw InputError("with these parameters, a coupling of the model is not finite");
  }
}

void add_masses_and_widths(GeneratedProcess const& process, ModelValues const& values,
                           std::map<std::string, double>& entries) {
  for (Species const& species : process.species) {
    entries[fmt::format("mass {}", std::abs(species.id))] = values.constants[species.mass].real();
    entries[fmt::format("decay {}", std::abs(species.id))] = values.width(species);
  }
}

/// A card also lists what a model derives or fixes.
std::vector<std::string> overruled_entries(GeneratedProcess const& process,
                                           ParameterCard const& card, ModelValues const& values) {
  std::map<std::string, double> used;
  for (FixedEntry const& entry : process.fixed_entries) {
    auto const base = entry.other != nullptr ? card.find(entry.other) : 1;
    if (base) used[entry.name] = entry.factor * *base;
  }
  add_masses_and_widths(process, values, used);
  for (char const* const name : process.inputs) used.erase(name);

  std::vector<std::string> changed;
  for (auto const& [name, value] : used) {
    constexpr double printed_precision = 1e-5;
    double const written = card.find(name).value_or(value);
    if (std::abs(written - value) <= printed_precision * std::abs(value)) continue;
    changed.push_back(fmt::format("'{}' is {:.7g} and not {}", name, value, written));
  }
  if (changed.empty()) return {};
  return {fmt::format("the model derives or fixes some entries of the parameter card: {}",
                      fmt::join(changed, ", "))};
}

}  // namespace

Value real_parameter(char const* name, Value value) {
  constexpr double rounding = 1e-12;
  if (std::isfinite(std::abs(value)) && std::abs(value.imag()) <= rounding * std::abs(value)) {
    return value.real();
  }
  throw InputError(
      fmt::format("with these parameters, the model's {} is {} + {} i; it must be real and finite",
                  name, value.real(), value.imag()));
}

ModelValues::ModelValues(GeneratedProcess const& process, ProcessSettings const& settings)
    : constants(process.constant_count),
      has_spacelike_widths{settings.generated.t_channel_widths.value_or(false)} {
  check_settings(process, settings);
  GeneratedSettings const& given = settings.generated;
  auto const listed = listed_values(given);
  for (auto const& [name, value] : listed) {
    if (std::ranges::find(process.inputs, name) == process.inputs.end()) {
      throw InputError(
          fmt::format("model.parameters has '{}', which the process does not read; it reads {}",
                      excerpt(name), fmt::join(process.inputs, ", ")));
    }
  }
  std::optional<ParameterCard> card;
  if (given.parameter_card) card.emplace(*given.parameter_card);
  for (char const* const name : process.inputs) {
    if (!listed.contains(name) && !card) {
      throw InputError(fmt::format(
          "this program computes '{}' from MadGraph, and needs model.parameter_card: the card or "
          "grid has no value for '{}'",
          process.lines.front(), name));
    }
    inputs.push_back(listed.contains(name) ? listed.at(name) : card->value(name));
  }
  process.derive(inputs.data(), constants.data());
  check_constants(process, *this);
  if (card) warnings = overruled_entries(process, *card, *this);
}

}  // namespace generated

std::vector<std::string> pin_parameters(GeneratedProcess const& process,
                                        ProcessSettings& settings) {
  generated::ModelValues const values{process, settings};
  std::vector<std::string> parameters;
  parameters.reserve(values.inputs.size());
  for (std::size_t i = 0; i < values.inputs.size(); ++i) {
    parameters.push_back(fmt::format("{} = {}", process.inputs[i], values.inputs[i]));
  }
  settings.generated = {.parameters = parameters,
                        .t_channel_widths = values.has_spacelike_widths,
                        .amplitudes = process.identity};
  if (settings.lines.empty()) settings.lines.assign(process.lines.begin(), process.lines.end());
  return values.warnings;
}

std::string slha_text(GeneratedProcess const& process, ProcessSettings const& settings) {
  generated::ModelValues const values{process, settings};
  std::map<std::string, double> inputs;
  for (std::size_t i = 0; i < values.inputs.size(); ++i)
    inputs[process.inputs[i]] = values.inputs[i];
  if (!settings.generated.parameter_card) return generated::entries_text(inputs);

  generated::ParameterCard const card{*settings.generated.parameter_card};
  auto used = inputs;
  generated::add_masses_and_widths(process, values, used);
  std::erase_if(inputs, [&](auto const& entry) { return card.has(entry.first); });
  std::string text = card.text_with(used) + generated::entries_text(inputs);
  constexpr std::size_t most_bytes = 1 << 22;
  if (text.size() > most_bytes) {
    throw InputError(fmt::format("'{}' has {} bytes, and an event file's header takes {}",
                                 *settings.generated.parameter_card, text.size(), most_bytes));
  }
  return text;
}

void require_same_parameters(GeneratedSettings const& pinned, GeneratedSettings const& given,
                             std::string const& source) {
  auto const stored = generated::listed_values(pinned);
  auto values = generated::listed_values(given);
  if (given.parameter_card) {
    generated::ParameterCard const card{*given.parameter_card};
    for (auto const& [name, value] : stored) {
      if (!values.contains(name)) values.emplace(name, card.value(name));
    }
  }
  for (auto const& [name, value] : values) {
    if (stored.contains(name) && stored.at(name) == value) continue;
    throw InputError(fmt::format("{} was not made with {} = {}. Run bases again to change it",
                                 source, excerpt(name), value));
  }
}

}  // namespace wellspring::processes
