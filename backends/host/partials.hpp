// The partial results of a host reduction, one for each chunk of the work.
#pragma once

#include <cohort/backends/host/arena.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/launch/results.hpp>

#include <new>
#include <type_traits>

namespace cohort::detail {

/// A view of the partial results, small enough for a task to copy. Each has its own cache lines.
template <class Body>
struct Slots {
  using Value = typename Body::value_type;
  using Element = std::conditional_t<Body::is_array, std::remove_pointer_t<Value>, Value>;
  static_assert(alignof(Element) <= memory_alignment,
                "cohort: a value can be aligned to 256 bytes at most");

  Body body;
  char* data;

  static std::size_t stride(const Body& body) {
    return round_up(body.value_bytes(), false_sharing_bytes);
  }

  Element* elements(std::size_t slot) const {
    return static_cast<Element*>(static_cast<void*>(data + slot * stride(body)));
  }

  /// A reference to the value, or a pointer to the array.
  decltype(auto) operator[](std::size_t slot) const {
    if constexpr (Body::is_array) {
      return elements(slot);
    } else {
      return *elements(slot);
    }
  }

  static constexpr bool fits_stack = sizeof(Value) <= most_stack_bytes;

  /// Calls `run(value)` on a slot's value, in a local if the compiler might keep that in registers.
  /// It starts as the identity, unless the call `Resumes`.
  template <bool Resumes = false, class Run>
  [[gnu::always_inline]] void accumulate(std::size_t slot, const Run& run) const {
    if constexpr (Body::is_array || !fits_stack) {
      auto&& value = (*this)[slot];
      if constexpr (!Resumes) body.init(value);
      run(value);
    } else {
      Value value = Value();
      if constexpr (Resumes) {
        value = (*this)[slot];
      } else {
        body.init(value);
      }
      run(value);
      if constexpr (Body::reduces) (*this)[slot] = value;
    }
  }
};

/// Owns the slots of one launch.
template <class Body>
class Partials {
  using Element = typename Slots<Body>::Element;

 public:
  /// A slot is first touched by the thread that fills it, unless it has to be constructed.
  /// There is always one, which holds the identity for an empty launch.
  Partials(std::string_view label, const Body& body, std::size_t count)
      : count_(Body::reduces ? larger(count, 1) : 0),
        arena_(multiply_sizes(count_, Slots<Body>::stride(body)), label, ArenaUse::scratch),
        slots_{body, arena_.data()} {
    for_each_element([](Element* element) {
      if constexpr (Slots<Body>::fits_stack) {
        ::new (static_cast<void*>(element)) Element;
      } else {
        ::new (static_cast<void*>(element)) Element();  // As a local one would start.
      }
    });
    if (count == 0) slots_.accumulate(0, [](auto& /*identity*/) {});
  }
  ~Partials() {
    for_each_element([](Element* element) { element->~Element(); });
  }

  Slots<Body> slots() const { return slots_; }

  /// Joins the slots in order and writes the results.
  void finish(const TargetsOf<Body>& targets) const {
    if constexpr (Body::reduces) {
      auto&& total = slots_[0];
      for (std::size_t slot = 1; slot < count_; ++slot) slots_.body.join(total, slots_[slot]);
      slots_.body.final(total);
      store_results(slots_.body, total, targets);
    }
  }

 private:
  template <class Visit>
  void for_each_element(const Visit& visit) const {
    for (std::size_t slot = 0; slot < count_; ++slot) {
      for (std::size_t i = 0; i < slots_.body.value_bytes() / sizeof(Element); ++i)
        visit(slots_.elements(slot) + i);
    }
  }

  std::size_t count_;
  Arena arena_;
  Slots<Body> slots_;
};

}  // namespace cohort::detail
