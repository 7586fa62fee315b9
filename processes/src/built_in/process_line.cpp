#include "process_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "wellspring/core/error.hpp"
#include "wellspring/core/text_input.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/physics/particle_names.hpp"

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
  if (pdg::is_quark(*id) && pdg::magnitude(*id) > flavours) {
    line.refuse(fmt::format("'{}' is not one of the {} massless quarks", name, flavours));
  }
  if (pdg::magnitude(*id) == pdg::tau) line.refuse("taus, which have a mass, are not built in");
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
  bool const partons = pdg::is_parton(first) && pdg::is_parton(second);
  bool const electrons = line.incoming[0].size() == 1 && line.incoming[1].size() == 1 &&
                         pdg::magnitude(first) == pdg::electron && second == -first;
  if (!partons && !electrons) line.refuse("what comes in must be two partons, or e+ and e-");
  if (electrons != (beams == BeamType::ee)) {
    throw InputError(fmt::format("the process '{}' needs beams.type = {}", line.text,
                                 electrons ? R"("ee")" : R"("pp" or "ppbar")"));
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

/// "p p > e+ ve j" for "p p > w+ j, w+ > e+ ve" and "p p > w+ > e+ ve j"; or empty.
std::string with_final_particles(std::string line) {
  std::erase_if(line, [](char c) { return c == '(' || c == ')'; });
  auto const steps = split(line, ',');
  auto const sides = split(steps.front(), '>');
  if (sides.size() < 2 || sides.size() > 3) return "";
  auto outgoing = words_of(sides.back());
  for (auto const step : std::span{steps}.subspan(1)) {
    auto const decay = split(step, '>');
    auto const parent = std::ranges::find(outgoing, decay.front());
    if (decay.size() != 2 || parent == outgoing.end()) return "";
    *parent = decay.back();
  }
  return fmt::format("{} > {}", sides.front(), fmt::join(outgoing, " "));
}

/// Points from what MadGraph's users type to the line that does the same here.
void refuse_madgraph_syntax(ProcessLine const& line, std::string const& lower) {
  if (auto const bracket = lower.find('['); bracket != std::string::npos) {
    line.refuse(
        fmt::format(R"(a line takes no brackets. For NLO in QCD, write '{}' and set order = "nlo")",
                    excerpt(trimmed(std::string_view{lower}.substr(0, bracket)))));
  }
  if (std::ranges::count(lower, '>') < 2) return;
  if (std::string const plain = with_final_particles(lower); !plain.empty()) {
    line.refuse(fmt::format(
        "a line names only the final particles, and has every diagram for them. Write '{}'",
        excerpt(plain)));
  }
}

}  // namespace

void ProcessLine::refuse(std::string const& problem) const {
  throw InputError(fmt::format(
      "cannot compute the process '{}': {}.\n"
      "The built-in processes, at the lowest order in the electroweak coupling, are\n"
      "  p p > l+ vl, l- vl~, l+ l-, vl vl~, or a stable w+, w- or z, each with 0 to {} jets (j)\n"
      "  e+ e- > 2 to {} jets, or mu+ mu-\n"
      "and any of their subprocesses, named parton by parton, such as u d~ > mu+ vm g.\n"
      "For any other, MadGraph writes programs with `output wellspring`: see docs/madgraph.md.",
      text, problem, max_hadronic_jets, max_jets));
}

ProcessLine parse_process_line(std::string const& text, BeamType beams, int flavours) {
  ProcessLine line{.text = excerpt(trimmed(text))};
  std::string const lower = lower_case(text);
  refuse_madgraph_syntax(line, lower);
  if (std::ranges::count(lower, '>') != 1) line.refuse("it needs exactly one '>'");
  std::string_view const whole = lower;
  std::size_t const arrow = whole.find('>');

  auto const incoming = parse_side(whole.substr(0, arrow), flavours, line);
  if (incoming.size() != 2) line.refuse("it needs two particles before the '>'");
  line.incoming = {incoming[0], incoming[1]};
  line.outgoing = parse_side(whole.substr(arrow + 1), flavours, line);
  check_beams(line, beams);
  return line;
}

}  // namespace wellspring::processes
