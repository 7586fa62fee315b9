#include "wellspring/physics/detail/particle_names.hpp"

#include <utility>

namespace wellspring::physics {
namespace {

constexpr std::pair<int, std::string_view> names[] = {
    {1, "d"},   {-1, "d~"},   {2, "u"},    {-2, "u~"},   {3, "s"},    {-3, "s~"},
    {4, "c"},   {-4, "c~"},   {5, "b"},    {-5, "b~"},   {6, "t"},    {-6, "t~"},
    {11, "e-"}, {-11, "e+"},  {12, "ve"},  {-12, "ve~"}, {13, "mu-"}, {-13, "mu+"},
    {14, "vm"}, {-14, "vm~"}, {15, "ta-"}, {-15, "ta+"}, {16, "vt"},  {-16, "vt~"},
    {21, "g"},  {22, "a"},    {23, "z"},   {24, "w+"},   {-24, "w-"}, {25, "h"}};

}  // namespace

std::string particle_name(int id) {
  for (auto const& [known, name] : names) {
    if (known == id) return std::string{name};
  }
  return std::to_string(id);
}

std::optional<int> particle_from_name(std::string_view name) {
  for (auto const& [id, known] : names) {
    if (known == name) return id;
  }
  return std::nullopt;
}

}  // namespace wellspring::physics
