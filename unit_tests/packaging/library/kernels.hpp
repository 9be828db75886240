// A user's library, which hides its kernel behind a plain function.
#pragma once

/// Prints the sum of 1 to 100, computed by a kernel, or that there is no device.
void print_sum();
