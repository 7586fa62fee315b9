#include "process_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/physics/detail/particle_names.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;

Choices choices_of(std::string_view name, int flavours, ProcessLine const& line) {
  if (name == "p" || name == "j") {
    Choices partons{pdg::gluon};
    for (int quark = 1; quark <= flavours; ++quark) partons.insert(partons.end(), {quark, -quark});
    return partons;
  }
  if (name == "p~") line.refuse(R"(for antiprotons, write p and set beams.type = "ppbar")");
  if (name == "l+") return {-pdg::electron, -pdg::muon};
  if (name == "l-") return {pdg::electron, pdg::muon};
  if (name == "vl") return {pdg::electron_neutrino, pdg::muon_neutrino, pdg::tau_neutrino};
  if (name == "vl~") return {-pdg::electron_neutrino, -pdg::muon_neutrino, -pdg::tau_neutrino};

  auto const id = physics::particle_from_name(name);
  if (!id) line.refuse(fmt::format("'{}' is not the name of a particle", excerpt(name)));
  if (pdg::magnitude(*id) == pdg::bottom && flavours < pdg::bottom) {
    line.refuse(fmt::format("'{}' is not one of the {} massless quarks", name, flavours));
  }
  if (!pdg::is_parton(*id) && !pdg::is_lepton(*id) && !pdg::is_weak_boson(*id)) {
    line.refuse(fmt::format("no built-in process has the particle '{}'", name));
  }
  return {*id};
}

std::vector<Choices> parse_side(std::string_view side, int flavours, ProcessLine const& line) {
  std::vector<Choices> particles;
  for (auto name = take_word(side); !name.empty(); name = take_word(side)) {
    if (particles.size() == max_legs) line.refuse("it has too many particles");
    particles.push_back(choices_of(name, flavours, line));
  }
  return particles;
}

void check_beams(ProcessLine const& line, BeamType beams) {
  int const first = line.incoming[0].front();
  int const second = line.incoming[1].front();
  auto const is_light = [](int id) { return pdg::is_parton(id) && pdg::magnitude(id) != pdg::top; };
  bool const has_electron = line.incoming[0].size() == 1 && pdg::magnitude(first) == pdg::electron;
  auto const require = [&](bool is_right, char const* type) {
    if (is_right) return;
    throw InputError(fmt::format("the process '{}' needs beams.type = {}", line.text, type));
  };
  if (is_light(first) && is_light(second)) {
    require(beams == BeamType::pp || beams == BeamType::ppbar, R"("pp" or "ppbar")");
  } else if (has_electron && line.incoming[1] == Choices{-first}) {
    require(beams == BeamType::ee, R"("ee")");
  } else if (has_electron && is_light(second)) {
    require(beams == BeamType::ep, R"("ep")");
  } else {
    line.refuse("what comes in must be two partons, e+ and e-, or e+ or e- and then a parton");
  }
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(trimmed(text.substr(0, end)));
  }
  return parts;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) words.push_back(word);
  return words;
}

/// Points from what MadGraph's users type to the line that does the same here.
void refuse_madgraph_syntax(ProcessLine const& line, std::string const& lower) {
  if (auto const bracket = lower.find('['); bracket != std::string::npos) {
    line.refuse(
        fmt::format(R"(a line takes no brackets. For NLO in QCD, write '{}' and set order = "nlo")",
                    excerpt(trimmed(std::string_view{lower}.substr(0, bracket)))));
  }
  auto const sides = split(lower, '>');
  if (sides.size() == 3 && lower.find(',') == std::string::npos) {
    line.refuse(fmt::format(
        "a line cannot require a propagator. Write '{}' for all diagrams, or a decay chain such as "
        "'p p > z j, z > e+ e-' for the resonant ones",
        excerpt(fmt::format("{} > {}", sides.front(), sides.back()))));
  }
}

/// Takes one step of a decay chain, such as "t > w+ b" or "w+ > e+ ve".
void add_decay(std::string_view step, int flavours, ProcessLine& line) {
  auto const sides = split(step, '>');
  int const parent = physics::particle_from_name(sides.front()).value_or(0);
  bool const is_top = pdg::magnitude(parent) == pdg::top;
  if (sides.size() != 2 || !(is_top || pdg::is_weak_boson(parent))) {
    line.refuse(fmt::format("'{}' is not the decay of a top, a W or a Z", excerpt(step)));
  }
  std::vector<Choices> products;
  for (auto const name : words_of(sides.back())) {
    // A decay's b quark need not be one of the jets' flavours.
    products.push_back(choices_of(name, name.starts_with('b') ? pdg::bottom : flavours, line));
  }
  if (!is_top && std::ranges::count(line.outgoing, Choices{parent}) > 0) {
    if (std::ranges::count(line.outgoing, Choices{parent}) > 1) line.refuse("it has two bosons");
    if (!line.boson_products.empty()) line.refuse(fmt::format("'{}' decays twice", sides.front()));
    if (products.size() != 2) line.refuse("a W or Z decays to two leptons or two quarks");
    line.boson_products = products;
    return;
  }
  DecayLine& decay = line.decays[parent > 0 ? 0 : 1];
  if (is_top) {
    if (std::ranges::count(line.outgoing, Choices{parent}) == 0) {
      line.refuse(fmt::format("'{}' decays, but is not produced", sides.front()));
    }
    if (!decay.products.empty()) line.refuse(fmt::format("'{}' decays twice", sides.front()));
    if (products.size() < 2 || products.size() > 3) line.refuse("a top decays to a b and a W");
    decay = {products, products.size() == 2};
    return;
  }
  auto const w = std::ranges::find(decay.products, Choices{parent});
  if (w == decay.products.end() || products.size() != 2) {
    line.refuse(fmt::format("'{}' must follow a step that makes that boson, and have two products",
                            excerpt(step)));
  }
  decay.products.insert(decay.products.erase(w), products.begin(), products.end());
}

}  // namespace

void ProcessLine::refuse(std::string const& problem) const {
  throw InputError(fmt::format(
      "cannot compute the process '{}': {}.\n"
      "The built-in processes, at the lowest order in the electroweak coupling, are\n"
      "  p p > l+ vl, l- vl~, l+ l- or vl vl~, also with taus, or a stable w+, w- or z, each with "
      "0 to 5 jets (j)\n"
      "  the same with a decay such as ', w+ > e+ ve' or ', z > j j'\n"
      "  p p > 2 to 5 jets\n"
      "  p p > t t~ with 0 to 4 jets, and with decays such as ', (t > w+ b, w+ > e+ ve)'\n"
      "  e+ e- > 2 to 5 jets, mu+ mu- or ta+ ta-\n"
      "  e- p > e- or ve, and e+ p > e+ or ve~, each with 1 to 3 jets\n"
      "and any of their subprocesses, named parton by parton, such as u d~ > mu+ vm g.\n"
      "For any other, with any decay chains, MadGraph writes programs with `output wellspring`: "
      "see docs/madgraph.md.",
      text, problem));
}

ProcessLine parse_process_line(std::string const& text, BeamType beams, int flavours) {
  ProcessLine line{.text = excerpt(trimmed(text))};
  std::string lower = lower_case(text);
  std::erase_if(lower, [](char c) { return c == '(' || c == ')'; });
  refuse_madgraph_syntax(line, lower);
  auto const steps = split(lower, ',');
  std::string_view const whole = steps.front();
  if (std::ranges::count(whole, '>') != 1) line.refuse("it needs exactly one '>'");
  std::size_t const arrow = whole.find('>');

  auto const incoming = parse_side(whole.substr(0, arrow), flavours, line);
  if (incoming.size() != 2) line.refuse("it needs two particles before the '>'");
  line.incoming = {incoming[0], incoming[1]};
  line.outgoing = parse_side(whole.substr(arrow + 1), flavours, line);
  for (auto const step : std::span{steps}.subspan(1)) add_decay(step, flavours, line);
  check_beams(line, beams);
  return line;
}

}  // namespace wellspring::processes
