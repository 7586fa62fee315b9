#pragma once

namespace wellspring::processes {
struct GeneratedProcess;
}

namespace wellspring::apps {

enum class Program { bases, spring, shower, wellspring };

char const* name_of(Program program);

/// The whole of a program's `main`. Returns 0 for complete success, 2 for bad input, and 1 for
/// any other failure.
int run_program(Program program, int argc, char const* const* argv,
                processes::GeneratedProcess const* generated = nullptr);

}  // namespace wellspring::apps
