// The flags behind a UniqueToken.
#pragma once

#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/view/allocation.hpp>

namespace cohort::detail {

/// A flag is 0 while its token is free.
struct TokenFlags {
  Owner owner;
  void* data = nullptr;
  unsigned count = 0;
  /// From one try to the next, on a GPU.
  unsigned step = 1;
};

/// A step that visits all of `count` tokens, and moves a warp past all those that it has just
/// tried.
unsigned token_step(unsigned count);

/// The flags that the whole process shares for a space. The first call gets them from `make`.
TokenFlags global_token_flags(const char* space, int device, FunctionRef<TokenFlags()> make);

}  // namespace cohort::detail
