#pragma once

// Pythia 8.312 includes this header, and uses nothing of it. HighFive 3 no longer has it.
