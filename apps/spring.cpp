#include "wellspring/apps/program.hpp"

int main(int argc, char** argv) {
  using namespace wellspring::apps;
  return run_program(Program::spring, argc, argv);
}
