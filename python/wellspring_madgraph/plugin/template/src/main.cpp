#include "process.hpp"
#include "wellspring/apps/program.hpp"

int main(int argc, char** argv) {
  using namespace wellspring::apps;
  return run_program(Program::PROGRAM, argc, argv, &generated_process());
}
