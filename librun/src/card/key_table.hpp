#pragma once

#include <string>
#include <utility>
#include <vector>

#include "key.hpp"

namespace wellspring::run {

template <class Enum>
using Word = std::pair<Enum, char const*>;

/// Collects the keys of a card, a section at a time.
class KeyTable {
 public:
  void section(std::string const& name, RunStage stage) {
    prefix_ = name + ".";
    stage_ = stage;
  }
  template <class T>
  void key(char const* name, T& setting) {
    keys.push_back(make_key(prefix_ + name, stage_, setting));
  }
  /// For a list that counts as not set while it is empty.
  void list(char const* name, std::vector<std::string>& items) {
    key(name, items);
    keys.back().write = [&items] { return items.empty() ? "" : write_items(items); };
  }

  std::vector<Key> keys;

 private:
  std::string prefix_;
  RunStage stage_ = RunStage::integration;
};

void add_process_keys(KeyTable& table, processes::ProcessSettings& process);
/// The table is in the section [shower].
void add_shower_keys(KeyTable& table, shower::Preset& preset, shower::Settings& shower);
Key level_key(Level& level);
void add_hadron_keys(KeyTable& table, hadrons::Settings& settings);
void add_analysis_keys(KeyTable& table, analysis::Settings& analysis);

}  // namespace wellspring::run
