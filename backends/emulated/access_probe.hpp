// Finds out what a kernel does with an element that it indexes.
//
// A View gives a reference, so a read, a write of the value that is there already and `&view(i)`
// all look alike, and only the first would be a race. Where that matters, a forked child runs the
// block again and gives that one expression a reference to a closed page. The page faults tell.
#pragma once

#include <cohort/backends/emulated/access_order.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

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
  /// `byte` is the one that `access` is about. In the child this returns `none`, and the caller
  /// must go on with the block and then run it again.
  ElementUse use_of(const ScratchAccess& access, char* byte);

  bool is_child() const { return byte_ != nullptr; }

  // For the child. Each of these ends it once the answer is known.

  void start_block() { is_watching_ = true; }
  void begin_turn(int thread, unsigned turn);
  /// The address to give to this expression.
  void* redirect(Site site, void* element, std::size_t bytes) const;
  /// An atomic operation is no plain use.
  void before_atomic(const char* address, std::size_t bytes);
  void end_turn();
  [[noreturn]] static void end_child();

 private:
  /// Empty if the child did not come to the expression.
  std::optional<ElementUse> ask_child(const ScratchAccess& access, char* byte,
                                      bool watches_at_once);

  void remove_mark();

  ScratchAccess access_{};
  char* byte_ = nullptr;
  bool is_watching_ = false;
  bool is_in_watched_turn_ = false;
  /// The byte holds this from the start of a watched turn, which shows a write through a pointer.
  char mark_ = 0;
  /// While it is marked, what it held before.
  std::optional<char> unmarked_;
};

}  // namespace cohort::detail::emulated
