#include <algorithm>

#include "process_names.hpp"
#include "wellspring/core/detail/toml.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::run {

std::string default_card(std::string const& process_line) {
  ProcessNames const names{process_line};
  auto const count = [&](auto const& is_kind) {
    return std::ranges::count_if(names.outgoing, is_kind);
  };
  auto const jets = count(names_parton);
  auto const leptons = count(names_charged_lepton);
  std::string const start = "process = " + toml_string(process_line) + "\n\n[beams]\n";
  if (std::ranges::any_of(names.incoming, names_charged_lepton)) {
    if (std::ranges::any_of(names.incoming, names_parton)) {
      return start + "type = \"ep\"\nenergies = [27.5, 920]\n\n[cuts]\nq2_min = 10\n" +
             (jets > 1 ? "jet_pt = 5\njet_dr = 0.4\n" : "");
    }
    return start + "type = \"ee\"\nsqrt_s = 91.2\n" +
           (jets > 2 ? "\n[cuts]\njet_kt = 9.12  # Durham y = 0.01\n" : "");
  }
  std::string cuts;
  // The MadGraph plugin's run_card.py has the same values, and a test compares them.
  if (jets > 0) cuts += "jet_pt = 15\n";
  if (jets > 1) cuts += "jet_dr = 0.4\n";
  if (leptons > 1) cuts += "mll_min = 50\n";
  return start + "type = \"pp\"\nsqrt_s = 13600\npdf = \"cteq6l1\"\n" +
         (cuts.empty() ? "" : "\n[cuts]\n" + cuts);
}

}  // namespace wellspring::run
