// run.cmake edits this header, to see that what includes it is rebuilt.
#pragma once

constexpr int revision = 1;

/// Prints which compiler built report.cpp, and which flags reached it.
void report();
