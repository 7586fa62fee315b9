#include "wellspring/physics/detail/event_filter.hpp"

#include "wellspring/core/launch.hpp"
#include "wellspring/physics/detail/evaluator.hpp"
#include "wellspring/physics/detail/observable_program.hpp"

namespace wellspring::physics {
namespace {

struct VetoEvents {
  ObjectDefinitions definitions;
  Span<Instruction const> program;
  EventsView events;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    auto const no_outputs = [](int, double, double, double) {};
    if (!evaluate<Vocabulary::particles>(program, {definitions, events.particles(event), {}},
                                         no_outputs)) {
      events.headers[event].vetoed = true;
    }
  }
};

ObservableProgram compile(std::vector<std::string> const& conditions, std::string const& key) {
  ExpressionParser const parser;
  std::vector<Statement> statements;
  statements.reserve(conditions.size());
  for (auto const& text : conditions) {
    statements.push_back({key, parser.parse(text, ValueType::condition, key)});
  }
  return compile_observables(statements, parser.parse("visible", ValueType::collection, key));
}

}  // namespace

EventFilter::EventFilter(Device const& device, Beams const& beams,
                         std::vector<std::string> const& conditions, std::string const& key,
                         double lepton_dressing)
    : beams_{beams},
      lepton_dressing_{lepton_dressing},
      program_{device, compile(conditions, key).instructions} {
  for (auto const& text : conditions) {
    if (can_test(text, key)) continue;
    throw InputError(
        (key + ": '").append(text).append("' needs jets or event shapes; use analysis.select"));
  }
}

bool EventFilter::can_test(std::string const& condition, std::string const& key) {
  return compile({condition}, key).clusters_a_particle() == 0;
}

void EventFilter::veto(EventBatch& events) const {
  launch(
      program_.device(), events.size(),
      VetoEvents{
          {.beams = beams_, .lepton_dressing = lepton_dressing_}, program_.span(), events.view()});
}

}  // namespace wellspring::physics
