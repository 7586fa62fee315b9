#pragma once

#include "wellspring/processes/generated_process.hpp"

/// For run::Options::generated.
wellspring::processes::GeneratedProcess const& generated_process();
