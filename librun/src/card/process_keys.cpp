#include <span>

#include "key_table.hpp"
#include "wellspring/physics/detail/expression.hpp"

namespace wellspring::run {

using processes::Arithmetic;
using processes::BeamType;
using processes::BiasVariable;
using processes::HardStart;
using processes::Mapping;
using processes::ModelInputs;
using processes::Order;
using processes::Scale;

template <>
struct Words<Order> {
  static constexpr Word<Order> list[] = {{Order::lo, "lo"}, {Order::nlo, "nlo"}};
};

template <>
struct Words<HardStart> {
  static constexpr Word<HardStart> list[] = {{HardStart::kt, "kt"}, {HardStart::gaps, "gaps"}};
};

template <>
struct Words<BeamType> {
  static constexpr Word<BeamType> list[] = {
      {BeamType::pp, "pp"}, {BeamType::ppbar, "ppbar"}, {BeamType::ee, "ee"}, {BeamType::ep, "ep"}};
};

template <>
struct Words<Scale::Kind> {
  static constexpr Word<Scale::Kind> list[] = {{Scale::Kind::half_ht, "HT/2"},
                                               {Scale::Kind::half_ht_prime, "HT'/2"},
                                               {Scale::Kind::sqrt_shat, "sqrt_shat"}};
};

template <>
struct Words<BiasVariable> {
  static constexpr Word<BiasVariable> list[] = {{BiasVariable::none, "none"},
                                                {BiasVariable::boson_pt, "boson_pt"},
                                                {BiasVariable::leading_jet_pt, "leading_jet_pt"}};
};

template <>
struct Words<ModelInputs> {
  static constexpr Word<ModelInputs> list[] = {{ModelInputs::measured, "measured"},
                                               {ModelInputs::madgraph, "madgraph"}};
};

template <>
struct Words<Arithmetic> {
  static constexpr Word<Arithmetic> list[] = {{Arithmetic::doubles, "double"},
                                              {Arithmetic::mixed, "mixed"}};
};

template <>
struct Words<Mapping> {
  static constexpr Word<Mapping> list[] = {{Mapping::automatic, "auto"},
                                           {Mapping::collider, "collider"},
                                           {Mapping::cascade, "cascade"},
                                           {Mapping::ranked, "ranked"}};
};

namespace {

/// Reads a word of the enumeration, or else an expression. A number in quotes is a slip.
template <class Enum>
bool read_word_or_expression(Value const& value, Enum& kind, std::string& expression) {
  expression.clear();
  if (Spelling<Enum>::read(value, kind)) return true;
  if (!Spelling<std::string>::read(value, expression) || parse_real(expression)) return false;
  try {
    physics::ExpressionParser{}.parse(expression, physics::ValueType::number, "as an expression");
  } catch (InputError const& error) {
    throw ValueError{fmt::format("is not {}; and {}", Spelling<Enum>::wanted(), error.what())};
  }
  kind = Enum::expression;
  return true;
}

}  // namespace

template <>
struct Spelling<Scale> {
  static std::string wanted() {
    return Spelling<double>::wanted() + ", an expression, or " + Spelling<Scale::Kind>::wanted();
  }
  static bool read(Value const& value, Scale& scale) {
    scale = {.kind = Scale::Kind::fixed};
    return Spelling<double>::read(value, scale.fixed_value) ||
           read_word_or_expression(value, scale.kind, scale.expression);
  }
  static std::string write(Scale const& scale) {
    if (scale.kind == Scale::Kind::expression) return toml_string(scale.expression);
    return scale.kind == Scale::Kind::fixed ? Spelling<double>::write(scale.fixed_value)
                                            : Spelling<Scale::Kind>::write(scale.kind);
  }
};

namespace {

Key bias_variable_key(processes::BiasSettings& bias) {
  return {"bias.variable", RunStage::integration,
          "an expression, or " + Spelling<BiasVariable>::wanted(),
          [&bias](Value const& value) {
            return read_word_or_expression(value, bias.variable, bias.expression);
          },
          [&bias] {
            return bias.variable == BiasVariable::expression
                       ? toml_string(bias.expression)
                       : Spelling<BiasVariable>::write(bias.variable);
          }};
}

Key total_energy_key(std::array<double, 2>& energies) {
  return {"beams.sqrt_s", RunStage::integration, "a positive number, without quotes",
          [&energies](Value const& value) {
            double sqrt_s = 0;
            if (!Spelling<double>::read(value, sqrt_s) || sqrt_s <= 0) return false;
            energies.fill(sqrt_s / 2);
            return true;
          },
          nullptr};
}

/// A name, or LHAPDF's number with or without quotes.
Key pdf_key(std::string& pdf) {
  Key key = make_key("beams.pdf", RunStage::integration, pdf);
  key.wanted = "a set's name in quotes, or LHAPDF's number for it";
  key.read = [&pdf](Value const& value) {
    int number = 0;
    if (!Spelling<int>::read(value, number)) return Spelling<std::string>::read(value, pdf);
    pdf = std::to_string(number);
    return true;
  };
  return key;
}

}  // namespace

void add_process_keys(KeyTable& table, processes::ProcessSettings& process) {
  table.key("process", process.lines);
  table.key("order", process.order);

  table.section("beams", RunStage::integration);
  table.key("type", process.beams.type);
  table.keys.push_back(total_energy_key(process.beams.energies));
  table.key("energies", process.beams.energies);
  table.keys.push_back(pdf_key(process.beams.pdf));
  table.key("isr", process.beams.isr);
  table.key("isr_min_fraction", process.beams.isr_min_fraction);

  table.section("scales", RunStage::integration);
  table.key("renormalisation", process.scales.renormalisation);
  table.key("factorisation", process.scales.factorisation);
  table.key("renormalisation_factor", process.scales.renormalisation_factor);
  table.key("factorisation_factor", process.scales.factorisation_factor);

  auto& model = process.model;
  table.section("model", RunStage::integration);
  table.key("alpha_s", model.alpha_s);
  std::size_t const first_built_in = table.keys.size();
  table.key("inputs", model.inputs);
  table.key("alpha_inverse", model.alpha_inverse);
  table.key("fermi_constant", model.fermi_constant);
  table.key("z_mass", model.z_mass);
  table.key("z_width", model.z_width);
  table.key("w_mass", model.w_mass);
  table.key("w_width", model.w_width);
  table.key("running_widths", model.running_widths);
  table.key("sin2_theta_w", model.sin2_theta_w);
  table.key("ckm", model.ckm);
  table.key("top_mass", model.top_mass);
  table.key("top_width", model.top_width);
  table.key("tau_mass", model.tau_mass);
  table.key("flavours", model.flavours);
  table.key("arithmetic", model.arithmetic);
  // A process from MadGraph does not use these, so its stored card must not show their defaults.
  auto& generated = process.generated;
  for (Key& key : std::span{table.keys}.subspan(first_built_in)) {
    key.write = [&generated, write = key.write] { return generated.amplitudes ? "" : write(); };
  }
  table.key("parameter_card", generated.parameter_card);
  table.key("parameters", generated.parameters);
  table.key("t_channel_widths", generated.t_channel_widths);
  table.key("amplitudes", generated.amplitudes);

  auto& cuts = process.cuts;
  table.section("cuts", RunStage::integration);
  table.key("jet_pt", cuts.jet_pt);
  table.key("jet_eta", cuts.jet_eta);
  table.key("jet_dr", cuts.jet_dr);
  table.key("jet_kt", cuts.jet_kt);
  table.key("leading_jet_pt", cuts.leading_jet_pt);
  table.key("dijet_mass", cuts.dijet_mass);
  table.key("lepton_pt", cuts.lepton_pt);
  table.key("lepton_eta", cuts.lepton_eta);
  table.key("lepton_jet_dr", cuts.lepton_jet_dr);
  table.key("mll_min", cuts.mll_min);
  table.key("mll_max", cuts.mll_max);
  table.key("missing_pt", cuts.missing_pt);
  table.key("transverse_mass", cuts.transverse_mass);
  table.key("photon_pt", cuts.photon_pt);
  table.key("photon_eta", cuts.photon_eta);
  table.key("photon_dr", cuts.photon_dr);
  table.key("q2_min", cuts.q2_min);
  table.key("q2_max", cuts.q2_max);
  table.list("require", cuts.require);

  table.section("bias", RunStage::integration);
  table.keys.push_back(bias_variable_key(process.bias));
  table.key("power", process.bias.power);
  table.key("scale", process.bias.scale);

  table.section("phase_space", RunStage::integration);
  table.key("mapping", process.phase_space.mapping);

  table.section("matching", RunStage::generation);
  table.key("h_start", process.matching.h_start);
}

}  // namespace wellspring::run
