#pragma once

namespace wellspring::apps {

/// From now on, a signal that ends the program first removes its unfinished files.
void clean_up_on_signals();

/// From now on, SIGTERM and SIGINT only ask the run to stop. A second SIGINT, a second or more
/// after the first signal, ends the program at once. Call it after clean_up_on_signals.
void catch_stop_signals();
bool was_asked_to_stop();

}  // namespace wellspring::apps
