#include "plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "presets.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::analysis {
namespace {

using physics::Expression;
using physics::make_constant;
using physics::make_term;
using physics::Op;
using physics::Statement;
using physics::ValueType;

double positive(char const* key, double value, bool or_zero = false) {
  if (value > 0 || (or_zero && value == 0)) return value;
  throw InputError(fmt::format("analysis.{} is {}; it must be {}", key, value,
                               or_zero ? "0 or more" : "above 0"));
}

physics::ObjectDefinitions objects_of(Settings const& settings) {
  return {
      .jet_algorithm = settings.jet_algorithm.value_or(physics::JetAlgorithm::anti_kt),
      .jet_radius = positive("jet_radius", settings.jet_radius.value_or(0.4)),
      .jet_pt = positive("jet_pt", settings.jet_pt.value_or(20), true),
      .jet_eta = positive("jet_eta", settings.jet_eta.value_or(infinity)),
      .jet_rapidity = positive("jet_rapidity", settings.jet_rapidity.value_or(infinity)),
      .lepton_dressing = positive("lepton_dressing", settings.lepton_dressing.value_or(0.1), true)};
}

/// Such a name stands in a YODA path as it is. There a leading _ hides an object, and the reader
/// takes BEGIN and END anywhere for its keywords.
void check_name(std::string const& key, std::string const& name) {
  constexpr std::size_t longest = 100;
  auto const is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-' || c == '+' || c == '.';
  };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, is_plain) ||
      name.front() == '_' || name.front() == '.') {
    throw InputError(
        fmt::format("{} is \"{}\"; it must have 1 to {} letters, digits and _ - + . "
                    "and start with neither _ nor .",
                    key, excerpt(name), longest));
  }
  if (name == "RAW" || name == "REF" || name.find("BEGIN") != std::string::npos ||
      name.find("END") != std::string::npos) {
    throw InputError(
        fmt::format("{} is \"{}\"; YODA keeps RAW, REF, BEGIN and END for itself, so "
                    "write it in lower case",
                    key, name));
  }
}

Axis axis_of(HistogramSettings const& histogram, std::string const& key) {
  Axis axis{histogram.edges};
  if (histogram.edges.empty() ? !histogram.bins || !histogram.range
                              : histogram.bins || histogram.range || histogram.log) {
    throw InputError(key + " needs either edges, or bins and range (with log, if you like)");
  }
  if (histogram.range) {
    auto const [low, high] = *histogram.range;
    if (*histogram.bins < 1 || std::cmp_greater(*histogram.bins, max_bins)) {
      throw InputError(
          fmt::format("{} has {} bins; it needs 1 to {}", key, *histogram.bins, max_bins));
    }
    if (histogram.log && low <= 0) {
      throw InputError(fmt::format("{} has log bins from {}; they must start above 0", key, low));
    }
    axis = (histogram.log ? Axis::logarithmic : Axis::linear)(*histogram.bins, low, high);
  }
  if (axis.edges.size() < 2) throw InputError(key + " needs two or more edges");
  for (std::size_t i = 1; i < axis.edges.size(); ++i) {
    double const low = axis.edges[i - 1], high = axis.edges[i];
    if (low < high && std::isfinite(high - low)) continue;
    throw InputError(
        fmt::format("{} has the edge {} after {}; edges must be finite and rise", key, high, low));
  }
  return axis;
}

/// A weight that is undefined makes no entry.
Expression only_if(Expression const& condition, Expression const& weight) {
  return make_term(Op::choose, ValueType::number,
                   {condition, weight, make_constant(physics::undefined)});
}

void add_statements(HistogramSettings const& histogram, std::string const& key, int output,
                    physics::ExpressionParser const& parser, std::vector<Statement>& statements) {
  Expression each;
  auto const parse = [&](char const* part, std::string const& text, ValueType type) {
    return parser.parse(text, type, fmt::format("{}, {}", key, part), each);
  };
  if (histogram.value.empty()) throw InputError(key + " needs a value, such as \"pt(jet1)\"");
  if (histogram.each) each = parse("each", *histogram.each, ValueType::collection);
  Expression weight = parse("weight", histogram.weight.value_or("1"), ValueType::number);
  for (auto const& text : histogram.select) {
    weight = only_if(parse("select", text, ValueType::condition), weight);
    if (weight->size > physics::max_expression_size) {
      throw InputError(
          fmt::format("{}, select has over {} terms", key, physics::max_expression_size));
    }
  }
  if (histogram.shared) {
    if (!each || histogram.weight || histogram.profile || !histogram.select.empty()) {
      throw InputError(key +
                       " is shared, which needs each, and goes with no weight, profile or "
                       "select; select within each, as in \"leptons[pt > 25]\"");
    }
    Expression const count = physics::make_count(each);
    weight = make_term(Op::divide, ValueType::number, {weight, count});
    Expression const is_empty =
        make_term(Op::equal, ValueType::condition, {count, make_constant(0)});
    statements.push_back(
        {.key = key,
         .values = {make_constant(physics::undefined), only_if(is_empty, make_constant(1))},
         .output = output});
  }
  Statement fill{
      key, nullptr, {parse("value", histogram.value, ValueType::number), weight}, output, each};
  if (histogram.profile)
    fill.values.push_back(parse("profile", *histogram.profile, ValueType::number));
  statements.push_back(std::move(fill));
}

/// An expression as it was written, with its unit.
std::string label_of(std::string const& text, physics::Term const& number) {
  int const power = physics::mass_dimension(number).value_or(0);
  return power == 0 ? text : text + (power == 1 ? " [GeV]" : fmt::format(" [GeV$^{{{}}}$]", power));
}

/// `fill` is the histogram's statement. With no label for y, a plot makes it from that for x.
Labels labels_of(HistogramSettings const& histogram, Statement const& fill) {
  std::string const members = histogram.each ? " of " + *histogram.each : "";
  std::string const y =
      histogram.profile  ? label_of("Mean of " + *histogram.profile, *fill.values[2])
      : histogram.weight ? fmt::format("{} $\\times\\ d\\sigma/dx$ in pb", *histogram.weight)
                         : "";
  return {histogram.title.value_or(histogram.name),
          histogram.x_label.value_or(label_of(histogram.value + members, *fill.values[0])),
          histogram.y_label.value_or(y), histogram.reference.value_or("")};
}

}  // namespace

Plan::Plan(Settings const& given, bool hadronic) {
  Settings settings = with_preset(given, hadronic);
  objects = objects_of(settings);
  std::string const folder = settings.name.value_or("wellspring");
  check_name("analysis.name", folder);
  if (settings.histograms.size() > max_histograms) {
    throw InputError(fmt::format("the analysis has {} histograms; the limit is {}",
                                 settings.histograms.size(), max_histograms));
  }

  physics::ExpressionParser parser;
  for (auto const& text : settings.define) parser.define(text, "analysis.define");
  std::vector<Statement> statements;
  statements.reserve(settings.select.size());
  for (auto const& text : settings.select) {
    statements.push_back(
        {"analysis.select", parser.parse(text, ValueType::condition, "analysis.select")});
  }

  std::ranges::stable_partition(settings.histograms, [](auto const& one) { return !one.profile; });
  std::set<std::string> names;
  std::size_t bins = 0;
  for (HistogramSettings const& histogram : settings.histograms) {
    check_name("the name of an analysis.histogram", histogram.name);
    std::string const key = fmt::format("analysis.histogram '{}'", histogram.name);
    if (!names.insert(histogram.name).second) throw InputError(key + " is there twice; rename one");
    add_statements(histogram, key, static_cast<int>(specs.size()), parser, statements);
    HistogramSpec const spec{fmt::format("/{}/{}", folder, histogram.name),
                             axis_of(histogram, key)};
    labels[spec.name] = labels_of(histogram, statements.back());
    std::size_t const copies = histogram.profile ? 2 : 1;
    specs.insert(specs.end(), copies, spec);
    if (!histogram.profile) first_profile = specs.size();
    bins += copies * (spec.x.edges.size() - 1);
    if (bins > max_bins) {
      throw InputError(fmt::format("with {}, the analysis has over {} bins", key, max_bins));
    }
  }
  program = physics::compile_observables(
      statements, parser.parse(settings.jet_particles.value_or("visible - leptons - tops"),
                               ValueType::collection, "analysis.jet_particles"));
}

std::map<std::string, Labels> built_in_labels() {
  auto labels = Plan{{}, true}.labels;
  labels.merge(Plan{{}, false}.labels);
  return labels;
}

void check(Settings const& settings, bool hadronic) { Plan const plan{settings, hadronic}; }

}  // namespace wellspring::analysis
