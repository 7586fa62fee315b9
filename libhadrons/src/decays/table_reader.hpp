#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "wellspring/hadrons/detail/species.hpp"

namespace wellspring::hadrons {

struct TableContents {
  std::vector<Species> species;
  std::vector<Channel> channels;
};

/// Reads and checks the text of a decay table. Throws InputError with `source` and the line.
TableContents read_table(std::string_view text, std::string const& source);

}  // namespace wellspring::hadrons
