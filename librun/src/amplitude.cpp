#include "wellspring/run/amplitude.hpp"

#include <fmt/core.h>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/processes/from_madgraph.hpp"

namespace wellspring::run {

std::vector<double> squared_amplitudes(Card const& card, std::string const& momenta_path,
                                       Options const& options) {
  auto const* const generated = options.generated;
  std::size_t const particles = generated != nullptr
                                    ? processes::particle_count(*generated, card.process)
                                    : processes::particle_count(card.process);
  std::string const text = read_text_file(momenta_path, max_momenta_bytes);
  std::vector<physics::FourVector> momenta;
  std::vector<double> numbers;
  TextLines lines{text, momenta_path};
  while (auto line = lines.next()) {
    numbers.clear();
    for (auto word = take_word(*line); !word.empty() && word[0] != '#'; word = take_word(*line)) {
      numbers.push_back(lines.real(word));
    }
    if (numbers.size() != 4 * particles) {
      lines.fail(fmt::format("found {} numbers, where E px py pz of {} particles make {}",
                             numbers.size(), particles, 4 * particles));
    }
    for (std::size_t i = 0; i < numbers.size(); i += 4) {
      momenta.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
    }
  }
  if (momenta.empty()) throw InputError(momenta_path + " has no points");
  if (generated != nullptr) {
    return processes::squared_amplitudes(options.device, *generated, card.process, momenta);
  }
  return processes::squared_amplitudes(options.device, card.process, momenta);
}

}  // namespace wellspring::run
