// AddressSanitizer's interface. The symbols are weak, so that a program can be built with the
// sanitizer while the library is not.
#pragma once

#include <sanitizer/asan_interface.h>

#pragma weak __asan_poison_memory_region
#pragma weak __asan_unpoison_memory_region
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

namespace cohort::detail::emulated {

inline bool has_address_sanitizer() { return &__asan_poison_memory_region != nullptr; }

}  // namespace cohort::detail::emulated
