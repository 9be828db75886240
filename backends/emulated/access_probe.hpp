// Finds out what a kernel does with an element that it indexes.
//
// A View gives a reference, so a read, a write of the value that is there already and `&view(i)`
// all look alike, and only the first would be a race. Where that matters, a forked child runs the
// block again and gives that one expression a reference to a closed page. The page faults tell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace cohort::detail::emulated {

/// What an expression does with its element before the thread next waits.
struct ElementUse {
  enum class Kind : std::uint8_t { none, reads, writes };
  Kind kind = Kind::none;
  /// The first byte that it touches.
  std::size_t offset = 0;
};

class AccessProbe {
 public:
  /// `site` is the expression's address in the program, and is probed only once. In the child this
  /// returns `none`, and the caller must go on with the block and then run it again.
  ElementUse use_at(const void* site, int thread, const void* element);

  bool is_child() const { return site_ != nullptr; }

  // For the child. Each of these ends it once the answer is known.

  /// The address to give to this expression.
  void* redirect(const void* site, int thread, void* element, std::size_t bytes) const;
  /// An atomic operation is no plain use.
  static void before_atomic(const void* address);
  static void before_wait();
  [[noreturn]] static void end_child();

 private:
  std::unordered_map<const void*, ElementUse> known_;
  const void* site_ = nullptr;
  int thread_ = 0;
  const void* element_ = nullptr;
};

}  // namespace cohort::detail::emulated
