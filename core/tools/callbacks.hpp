// The functions that hear of events: a tool's, or a program's own in their place.
#pragma once

#include <cohort/core/tools/interface.h>

namespace cohort::kokkos_tools::experimental {

/// A function for each event, or null.
using EventSet = Kokkos_Profiling_EventSet;

EventSet get_callbacks();
void set_callbacks(const EventSet& callbacks);

/// Removes all callbacks, and keeps them for resume_tools to put back.
void pause_tools();
void resume_tools();

/// set_EVENT_callback(function) replaces one callback, and null removes it. It may come before
/// initialize. Callbacks are never called on two threads at once.
#define COHORT_DECLARE_SETTER(Type, member, setter, symbol) \
  void set_##setter##_callback(Type callback);
COHORT_TOOL_EVENTS(COHORT_DECLARE_SETTER)
#undef COHORT_DECLARE_SETTER

}  // namespace cohort::kokkos_tools::experimental
