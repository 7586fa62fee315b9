#pragma once
#include <cstdlib>
#include <string>
inline double knob(char const* name, double value) {
  char const* const text = std::getenv((std::string{"WS_"} + name).c_str());
  return text != nullptr ? std::atof(text) : value;
}
