#include <cohort/backends/emulated/fibre.hpp>

#include <cohort/backends/emulated/sanitizer.hpp>

#include <boost/context/protected_fixedsize_stack.hpp>

#include <memory>
#include <utility>

namespace cohort::detail::emulated {
namespace {

/// As much as CUDA allows a thread. Pages are only taken when touched.
constexpr std::size_t stack_bytes = std::size_t{512} << 10;

boost::context::protected_fixedsize_stack stacks() { return {stack_bytes}; }

/// Stacks a whole number of pages apart would all compete for the same cache sets.
std::size_t next_stagger() {
  static std::size_t count = 0;
  return count++ % 61 * 1088;
}

}  // namespace

Fibre::Fibre(void (*task)()) : stack_(stacks().allocate()) {
  const std::size_t stagger = next_stagger();
  const boost::context::preallocated place(static_cast<char*>(stack_.sp) - stagger,
                                           stack_.size - stagger, stack_);
  self_ = {std::allocator_arg, place, stacks(),
           [this, task](boost::context::fiber&& caller) -> boost::context::fiber {
             caller_ = std::move(caller);
             if (has_address_sanitizer()) {
               __sanitizer_finish_switch_fiber(nullptr, &caller_stack_, &caller_stack_bytes_);
             }
             for (;;) {
               task();
               pause();
             }
           }};
}

void Fibre::resume() {
  void* frames = nullptr;
  if (has_address_sanitizer()) {
    __sanitizer_start_switch_fiber(&frames, static_cast<char*>(stack_.sp) - stack_.size,
                                   stack_.size);
  }
  void* caller_history = nullptr;
  if (has_thread_sanitizer()) {
    if (own_history_ == nullptr) own_history_ = __tsan_create_fiber(0);
    caller_history = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(own_history_, 0);
  }
  self_ = std::move(self_).resume();
  if (has_thread_sanitizer()) __tsan_switch_to_fiber(caller_history, 0);
  if (has_address_sanitizer()) __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
}

void Fibre::pause() {
  if (has_address_sanitizer()) {
    __sanitizer_start_switch_fiber(&saved_frames_, caller_stack_, caller_stack_bytes_);
  }
  caller_ = std::move(caller_).resume();
  if (has_address_sanitizer()) {
    __sanitizer_finish_switch_fiber(saved_frames_, &caller_stack_, &caller_stack_bytes_);
  }
}

}  // namespace cohort::detail::emulated
