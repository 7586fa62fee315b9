#include "card_expressions.hpp"

#include <fmt/core.h>

#include "evaluate_hard.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::processes {
namespace {

using physics::Statement;
using physics::ValueType;

std::vector<physics::Instruction> compile(std::vector<Statement> const& statements) {
  auto const jets =
      physics::ExpressionParser{}.parse("partons[id == 21]", ValueType::collection, "");
  return physics::compile_observables(statements, jets).instructions;
}

HardValues run(std::vector<physics::Instruction> const& program, physics::Beams const& beams,
               HardPoint const& point, int const* other_ids) {
  return evaluate_hard<physics::Vocabulary::all>({program.data(), program.size()}, beams, point,
                                                 other_ids);
}

}  // namespace

std::string CardExpressions::Setting::quoted() const {
  return fmt::format("'{}' in {}", excerpt(text), key);
}

CardExpressions::CardExpressions(ProcessSettings const& settings) {
  physics::ExpressionParser const parser;
  std::vector<Statement> statements;
  auto const add_output = [&](HardOutput output, char const* key, std::string const& text) {
    outputs[output] = {key, text, parser.parse(text, ValueType::number, key)};
    statements.push_back({.key = key, .values = {outputs[output].term}, .output = output});
  };
  auto const add_scale = [&](HardOutput output, char const* key,
                             std::optional<Scale> const& scale) {
    if (scale && scale->kind == Scale::Kind::expression) add_output(output, key, scale->expression);
  };
  // The outputs come first: at NLO, an event whose real emission fails a cut still has its scales.
  add_scale(renormalisation_output, "scales.renormalisation", settings.scales.renormalisation);
  add_scale(factorisation_output, "scales.factorisation", settings.scales.factorisation);
  if (settings.bias.variable == BiasVariable::expression) {
    add_output(bias_output, "bias.variable", settings.bias.expression);
  }
  for (std::string const& text : settings.cuts.require) {
    char const* const key = "cuts.require";
    conditions.push_back({key, text, parser.parse(text, ValueType::condition, key)});
    statements.push_back({key, conditions.back().term});
  }
  program = compile(statements);
}

std::vector<CardExpressions::Setting> CardExpressions::all() const {
  std::vector<Setting> settings = conditions;
  for (Setting const& output : outputs) {
    if (output.term) settings.push_back(output);
  }
  return settings;
}

void CardExpressions::refuse_scale(HardOutput scale, std::string const& where) const {
  throw InputError(
      fmt::format("{} is not a positive number {}. ht(jets) is 0 where there is no jet, and "
                  "if(count(jets) > 0, a, b) chooses between two scales",
                  outputs[scale].quoted(), where));
}

HardValues CardExpressions::evaluate(physics::Beams const& beams, HardPoint const& point,
                                     int const* other_ids) const {
  return run(program, beams, point, other_ids);
}

HardNumber::HardNumber(physics::Expression const& term)
    : program_{compile({{.key = "an expression", .values = {term}}})} {}

double HardNumber::operator()(physics::Beams const& beams, HardPoint const& point,
                              int const* other_ids) const {
  return run(program_, beams, point, other_ids).outputs[0];
}

}  // namespace wellspring::processes
