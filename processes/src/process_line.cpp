#include "process_line.hpp"

#include <fmt/core.h>

#include <algorithm>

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
