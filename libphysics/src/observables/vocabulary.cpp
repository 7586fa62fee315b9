#include "vocabulary.hpp"

#include <algorithm>
#include <utility>

#include "wellspring/core/detail/edit_distance.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::physics {
namespace {

using enum Form;

constexpr Function function_table[] = {
    {"pt", of_object, Op::pt},
    {"energy", of_object, Op::energy},
    {"px", of_object, Op::px},
    {"py", of_object, Op::py},
    {"pz", of_object, Op::pz},
    {"momentum", of_object, Op::momentum},
    {"rapidity", of_object, Op::rapidity},
    {"y", of_object, Op::rapidity},
    {"eta", of_object, Op::eta},
    {"phi", of_object, Op::phi},
    {"mass", of_object, Op::mass},
    {"mass2", of_object, Op::mass2},
    {"mt", of_object, Op::mt},
    {"xe", of_object, Op::energy_fraction},
    {"xp", of_object, Op::momentum_fraction},
    {"id", of_object, Op::id},
    {"charge", of_object, Op::charge},

    {"dot", of_pair, Op::dot},
    {"along", of_pair, Op::along},
    {"across", of_pair, Op::across},
    {"dr", distance, Op::dr},
    {"dr_y", distance, Op::dr_y},
    {"dphi", distance, Op::dphi},
    {"deta", distance, Op::deta},
    {"dy", distance, Op::dy},
    {"angle", distance, Op::angle},
    {"pair_mass", distance, Op::pair_mass},

    {"thrust", shape, Op::thrust_shapes, thrust_part},
    {"heavy_mass", shape, Op::thrust_shapes, heavy_mass_part},
    {"light_mass", shape, Op::thrust_shapes, light_mass_part},
    {"wide_broadening", shape, Op::thrust_shapes, wide_broadening_part},
    {"narrow_broadening", shape, Op::thrust_shapes, narrow_broadening_part},
    {"total_broadening", shape, Op::thrust_shapes, total_broadening_part},
    {"hemisphere_count", shape, Op::thrust_shapes, hemisphere_count_part},
    {"thrust_major", shape, Op::transverse_shapes, major_part},
    {"thrust_minor", shape, Op::transverse_shapes, minor_part},
    {"c_parameter", shape, Op::tensor_shapes, c_parameter_part},
    {"d_parameter", shape, Op::tensor_shapes, d_parameter_part},
    {"sphericity", shape, Op::tensor_shapes, sphericity_part},
    {"aplanarity", shape, Op::tensor_shapes, aplanarity_part},
    {"y23", shape, Op::durham_rates, 0},
    {"y34", shape, Op::durham_rates, 1},
    {"y45", shape, Op::durham_rates, 2},
    {"y56", shape, Op::durham_rates, 3},
    {"y67", shape, Op::durham_rates, 4},
    {"y78", shape, Op::durham_rates, 5},
    {"y89", shape, Op::durham_rates, 6},
    {"thrust_axis", axis, Op::thrust_shapes, thrust_axis_part},
    {"thrust_major_axis", axis, Op::transverse_shapes, major_axis_part},
    {"thrust_minor_axis", axis, Op::transverse_shapes, minor_axis_part},
    {"sphericity_axis", axis, Op::tensor_axes, 0},
    {"sphericity_major_axis", axis, Op::tensor_axes, object_registers},
    {"sphericity_minor_axis", axis, Op::tensor_axes, 2 * object_registers},

    {"abs", of_number, Op::abs},
    {"sqrt", of_number, Op::sqrt},
    {"log", of_number, Op::log},
    {"log10", of_number, Op::log10},
    {"exp", of_number, Op::exp},
    {"sin", of_number, Op::sin},
    {"cos", of_number, Op::cos},

    {"count", special},
    {"ht", special},
    {"sum", special},
    {"min", special},
    {"max", special},
    {"all", special},
    {"any", special},
    {"if", special},
};

constexpr std::pair<char const*, Source> sources[] = {
    {"jets", Source::jets},           {"bjets", Source::bjets},
    {"leptons", Source::leptons},     {"bare_leptons", Source::bare_leptons},
    {"neutrinos", Source::neutrinos}, {"photons", Source::photons},
    {"tops", Source::tops},           {"partons", Source::partons},
    {"particles", Source::particles}, {"visible", Source::visible},
    {"invisible", Source::invisible}, {"charged", Source::charged},
    {"hadronic", Source::hadronic},   {"entries", Source::entries},
    {"b_hadrons", Source::b_hadrons}, {"c_hadrons", Source::c_hadrons}};

Expression number(Op op, std::vector<Expression> arguments) {
  return make_term(op, ValueType::number, std::move(arguments));
}

Expression of_family(Expression const& leptons, int id) {
  Expression const own =
      number(Op::abs, {number(Op::id, {make_term(Op::member, ValueType::object)})});
  return make_term(Op::select, ValueType::collection,
                   {leptons, make_term(Op::equal, ValueType::condition, {own, make_constant(id)})});
}

ExpressionParser::Names make_names() {
  ExpressionParser::Names names;
  for (auto const& [name, source] : sources) {
    names[name] = make_term(Op::collection, ValueType::collection, {}, 0, source);
  }
  names["electrons"] = of_family(names["leptons"], pdg::electron);
  names["muons"] = of_family(names["leptons"], pdg::muon);

  names["boson"] = make_term(Op::boson, ValueType::object);
  names["missing"] = make_term(Op::sum_objects, ValueType::object, {names["invisible"]});
  Expression const incoming = make_term(Op::incoming, ValueType::object);
  Expression const first = names["beam1"] = make_term(Op::beam, ValueType::object, {}, 0);
  Expression const second = names["beam2"] = make_term(Op::beam, ValueType::object, {}, 1);

  names["pi"] = make_constant(pi);
  names["sqrt_s"] = number(Op::mass, {make_term(Op::plus, ValueType::object, {first, second})});
  names["sqrt_shat"] = number(Op::mass, {incoming});
  Expression const half_s = number(Op::dot, {first, second});
  names["x1"] = number(Op::divide, {number(Op::dot, {incoming, second}), half_s});
  names["x2"] = number(Op::divide, {number(Op::dot, {incoming, first}), half_s});

  // Deep inelastic scattering, by the leptons' momenta k and k', the hadron's P, and q = k - k'.
  Expression const k = make_term(Op::beam, ValueType::object, {}, lepton_beam);
  Expression const p = make_term(Op::beam, ValueType::object, {}, hadron_beam);
  Expression const k_out = make_term(Op::scattered_lepton, ValueType::object);
  Expression const p_q = number(Op::dot, {p, make_term(Op::minus, ValueType::object, {k, k_out})});
  names["scattered_lepton"] = k_out;
  names["q2"] = number(Op::q2, {});
  names["x_bj"] = number(Op::divide, {names["q2"], number(Op::add, {p_q, p_q})});
  names["y_dis"] = number(Op::divide, {p_q, half_s});
  return names;
}

}  // namespace

std::span<Function const> functions() { return function_table; }

Function const* find_function(std::string_view name) {
  auto const* const found = std::ranges::find(function_table, name, &Function::name);
  return found != std::end(function_table) ? found : nullptr;
}

ExpressionParser::Names const& built_in_names() {
  static ExpressionParser::Names const names = make_names();
  return names;
}

std::string nearest_name(std::string_view name, ExpressionParser::Names const& defined) {
  std::string_view const rank = name.substr(name.find_last_not_of("0123456789") + 1);
  std::vector<std::string> known{"this"};
  for (auto const* names : {&defined, &built_in_names()}) {
    for (auto const& [word, value] : *names) {
      if (value->type == ValueType::collection && word.ends_with('s') && !rank.empty()) {
        known.push_back(word.substr(0, word.size() - 1).append(rank));
      }
      known.push_back(word);
    }
  }
  for (Function const& function : functions()) known.emplace_back(function.name);
  // Two letters that are swapped count as two edits, so ties go to the name with the same letters.
  return *std::ranges::min_element(known, {}, [name](std::string const& word) {
    bool const has_same_letters = std::ranges::is_permutation(name, word);
    return 2 * edit_distance(name, word) - (has_same_letters && name != word ? 3 : 0);
  });
}

}  // namespace wellspring::physics
