// The flags behind a UniqueToken, and how a host thread takes one.
#pragma once

#include <cohort/backends/host/arena.hpp>
#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/view/allocation.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// A flag is 0 while its token is free.
struct TokenFlags {
  Owner owner;
  void* data = nullptr;
  unsigned count = 0;
  /// From one try to the next, on a GPU.
  unsigned step = 1;
};

/// A step that visits all of `count` tokens, and takes a warp clear of the ones that it tried.
unsigned token_step(unsigned count);

/// The flags that the whole process shares for a space. The first call gets them from `make`.
TokenFlags global_token_flags(const char* space, FunctionRef<TokenFlags()> make);

/// Host threads' flags share no cache line, unless there are far more flags than threads.
inline std::size_t host_flag_stride(std::size_t count) {
  return count <= 4096 ? false_sharing_bytes / sizeof(std::uint64_t) : 1;
}

/// In a kernel with enough tokens to go round, a thread always gets the one of its own number, and
/// need not release it before it asks again.
int acquire_host_token(std::uint64_t* flags, unsigned count) noexcept;

}  // namespace cohort::detail
