// What a host thread does while it waits for work.
#pragma once

namespace cohort::detail {

/// This thread has found `times` times in a row that it has none.
void idle_on_host(unsigned times);

}  // namespace cohort::detail
