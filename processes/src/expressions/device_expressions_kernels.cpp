#include "device_expressions.hpp"
#include "evaluate_hard.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

struct ApplyExpressions {
  [[maybe_unused]] static constexpr int max_threads = 128;

  physics::Beams beams;
  bool has_renormalisation, has_factorisation;
  BatchView batch;
  Span<physics::Instruction const> program;
  OtherIds const* other_ids;
  std::uint32_t* faults;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    if (!batch.hard.is_live(slot)) return;
    HardValues const values = evaluate_hard<physics::Vocabulary::all>(
        program, beams, batch.hard.point(slot), other_ids[batch.hard.components[slot]].ids);
    if (!values.passes) return batch.hard.drop(slot);
    auto const take = [&](HardOutput output, double& scale) {
      scale = values.outputs[output];
      if (!HardValues::is_scale(scale)) atomic_add(faults + output, 1U);
    };
    if (has_renormalisation) take(renormalisation_output, batch.hard.scales[slot].renormalisation);
    if (has_factorisation) take(factorisation_output, batch.hard.scales[slot].factorisation);
    if (batch.bias_variables != nullptr) {
      // The weights undo any bias, so it only has to be positive.
      double const variable = values.outputs[bias_output];
      batch.bias_variables[slot] = HardValues::is_scale(variable) ? variable : 0;
    }
  }
};

}  // namespace

DeviceExpressions::DeviceExpressions(Device const& device, CardExpressions const& expressions,
                                     std::vector<OtherIds> const& other_ids)
    : expressions_{expressions},
      program_{device, expressions.program},
      other_ids_{device, other_ids},
      bias_variables_{device},
      faults_{device, 2} {}

void DeviceExpressions::apply(ProcessView const& process, BatchView& batch) {
  if (process.bias.variable == BiasVariable::expression) {
    bias_variables_.resize(batch.hard.size);
    batch.bias_variables = bias_variables_.data();
  }
  bool const has_renormalisation = process.renormalisation.kind == Scale::Kind::expression;
  bool const has_factorisation = process.factorisation.kind == Scale::Kind::expression;
  faults_.zero();
  launch(program_.device(), batch.hard.size,
         ApplyExpressions{process.beams, has_renormalisation, has_factorisation, batch,
                          program_.span(), other_ids_.data(), faults_.data()});
  if (!has_renormalisation && !has_factorisation) return;
  auto const faults = faults_.to_host();
  for (HardOutput const scale : {renormalisation_output, factorisation_output}) {
    if (faults[scale] > 0) expressions_.refuse_scale(scale, "at some points that pass the cuts");
  }
}

}  // namespace wellspring::processes
