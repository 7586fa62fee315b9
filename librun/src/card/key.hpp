#pragma once

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <concepts>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/detail/toml.hpp"
#include "wellspring/run/card.hpp"

// How each type of setting is read from a card and written back.
namespace wellspring::run {

/// What is wrong with a value, to follow the key's name in a message.
struct ValueError {
  std::string problem;
};

/// One setting of a Card, which it refers to.
struct Key {
  /// "section.key"
  std::string name;
  /// The stage whose results depend on it first.
  RunStage stage;
  /// Says what a value must be, to end the sentence "it must be ...".
  std::string wanted;
  /// False if the value is not what is wanted. It throws ValueError where it can say more.
  std::function<bool(Value const&)> read;
  /// As TOML; empty if it is not set. Null for a shorthand, which another key writes.
  std::function<std::string()> write;
};

/// The section, which is empty at the top level, and the key within it.
inline std::pair<std::string_view, std::string_view> split_name(std::string_view name) {
  auto const dot = name.find('.');
  if (dot == std::string_view::npos) return {"", name};
  return {name.substr(0, dot), name.substr(dot + 1)};
}

/// Reads an entry into the key of its name. Throws InputError, with the entry's place, if there is
/// none or the value is not what it wants.
void read_entry(std::vector<Key> const& keys, Entry const& entry);

/// Every key, in the order of a written card.
std::vector<Key> keys_of(Card& card);

/// Has `wanted()`, `read(value, setting)` and `write(setting)`, as Key describes them.
template <class T>
struct Spelling;

template <>
struct Spelling<bool> {
  static std::string wanted() { return "true or false, without quotes"; }
  static bool read(Value const& value, bool& setting) {
    auto const* flag = std::get_if<bool>(&value.data);
    if (flag != nullptr) setting = *flag;
    return flag != nullptr;
  }
  static std::string write(bool setting) { return setting ? "true" : "false"; }
};

template <>
struct Spelling<double> {
  static std::string wanted() { return "a finite number, without quotes"; }
  static bool read(Value const& value, double& setting) {
    if (auto const* integer = std::get_if<std::int64_t>(&value.data)) {
      setting = static_cast<double>(*integer);
      return true;
    }
    auto const* real = std::get_if<double>(&value.data);
    if (real == nullptr || !std::isfinite(*real)) return false;
    setting = *real;
    return true;
  }
  static std::string write(double setting) { return fmt::format("{}", setting); }
};

/// Counts, which may be written as 1e6.
template <std::integral T>
struct Spelling<T> {
  static constexpr double largest = std::min<double>(std::numeric_limits<T>::max(), 0x1p53 - 1);

  static std::string wanted() {
    return fmt::format("a whole number from 0 to {}, without quotes", largest);
  }
  static bool read(Value const& value, T& setting) {
    double count = 0;
    if (!Spelling<double>::read(value, count)) return false;
    if (count < 0 || count > largest || count != std::floor(count)) return false;
    setting = static_cast<T>(count);
    return true;
  }
  static std::string write(T setting) { return std::to_string(setting); }
};

template <>
struct Spelling<std::string> {
  static std::string wanted() { return "a text in quotes"; }
  static bool read(Value const& value, std::string& setting) {
    auto const* text = std::get_if<std::string>(&value.data);
    if (text != nullptr) setting = trimmed(*text);
    return text != nullptr;
  }
  static std::string write(std::string const& setting) { return toml_string(setting); }
};

/// Specialised with `list`: an array of the pairs of an enumerator and its word.
template <class Enum>
struct Words;

template <class Enum>
  requires std::is_enum_v<Enum>
struct Spelling<Enum> {
  static std::string wanted() {
    std::string words;
    for (auto const& [choice, word] : Words<Enum>::list) {
      words += (words.empty() ? "one of " : ", ") + toml_string(word);
    }
    return words;
  }
  static bool read(Value const& value, Enum& setting) {
    std::string text;
    if (!Spelling<std::string>::read(value, text)) return false;
    for (auto const& [choice, word] : Words<Enum>::list) {
      if (lower_case(text) != lower_case(word)) continue;
      setting = choice;
      return true;
    }
    return false;
  }
  static std::string write(Enum setting) {
    for (auto const& [choice, word] : Words<Enum>::list) {
      if (choice == setting) return toml_string(word);
    }
    return "";
  }
};

template <class T>
struct Spelling<std::optional<T>> {
  static std::string wanted() { return Spelling<T>::wanted(); }
  static bool read(Value const& value, std::optional<T>& setting) {
    return Spelling<T>::read(value, setting.emplace());
  }
  static std::string write(std::optional<T> const& setting) {
    return setting ? Spelling<T>::write(*setting) : "";
  }
};

template <class List>
bool read_items(Value const& value, List& setting) {
  auto const* items = std::get_if<Value::List>(&value.data);
  if (items == nullptr || items->size() != setting.size()) return false;
  for (std::size_t i = 0; i < setting.size(); ++i) {
    if (!Spelling<typename List::value_type>::read((*items)[i], setting[i])) return false;
  }
  return true;
}

template <class List>
std::string write_items(List const& setting) {
  std::string items;
  for (auto const& item : setting) {
    items += (items.empty() ? "" : ", ") + Spelling<typename List::value_type>::write(item);
  }
  return fmt::format("[{}]", items);
}

template <class T, std::size_t size>
struct Spelling<std::array<T, size>> {
  static std::string wanted() {
    return fmt::format("a list of {} in brackets, each {}", size, Spelling<T>::wanted());
  }
  static bool read(Value const& value, std::array<T, size>& setting) {
    return read_items(value, setting);
  }
  static std::string write(std::array<T, size> const& setting) { return write_items(setting); }
};

/// One item needs no brackets.
template <class T>
struct Spelling<std::vector<T>> {
  static std::string wanted() { return Spelling<T>::wanted() + ", or a list of such"; }
  static bool read(Value const& value, std::vector<T>& setting) {
    auto const* items = std::get_if<Value::List>(&value.data);
    setting.resize(items != nullptr ? items->size() : 1);
    return items != nullptr ? read_items(value, setting) : Spelling<T>::read(value, setting[0]);
  }
  static std::string write(std::vector<T> const& setting) {
    return setting.size() == 1 ? Spelling<T>::write(setting[0]) : write_items(setting);
  }
};

template <class T>
Key make_key(std::string name, RunStage stage, T& setting) {
  return {std::move(name), stage, Spelling<T>::wanted(),
          [&setting](Value const& value) { return Spelling<T>::read(value, setting); },
          [&setting] { return Spelling<T>::write(setting); }};
}

}  // namespace wellspring::run
