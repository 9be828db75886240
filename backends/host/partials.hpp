// The partial results of a host reduction, one for each piece of the work.
#pragma once

#include <cohort/backends/host/arena.hpp>
#include <cohort/core/arithmetic.hpp>
#include <cohort/core/results.hpp>

#include <new>
#include <type_traits>

namespace cohort::detail {

template <class Body>
class Partials {
  using Value = typename Body::value_type;
  using Element = std::conditional_t<Body::is_array, std::remove_pointer_t<Value>, Value>;
  static_assert(alignof(Element) <= memory_alignment,
                "cohort: a value can be aligned to 256 bytes at most");

 public:
  /// A slot is first touched by the thread that fills it, unless its type has a constructor to run.
  /// There is always one, which holds the identity for an empty launch.
  Partials(std::string_view label, const Body& body, std::size_t slots)
      : body_(body),
        slots_(Body::reduces ? larger(slots, 1) : 0),
        stride_(round_up(body.value_bytes(), false_sharing_bytes)),
        arena_(multiply_sizes(slots_, stride_), label) {
    for_each_element([](Element* element) { ::new (static_cast<void*>(element)) Element; });
    if (slots == 0) accumulate(0, [](Value& /*identity*/) {});
  }
  Partials(const Partials&) = delete;
  Partials& operator=(const Partials&) = delete;
  ~Partials() {
    for_each_element([](Element* element) { element->~Element(); });
  }

  /// A reference to the value, or a pointer to the array.
  decltype(auto) operator[](std::size_t slot) const {
    if constexpr (Body::is_array) {
      return elements(slot);
    } else {
      return *elements(slot);
    }
  }

  /// Calls `run(value)` on the identity, in a local that the compiler can keep in registers.
  template <class Run>
  [[gnu::always_inline]] void accumulate(std::size_t slot, const Run& run) const {
    Value value = Value();
    if constexpr (Body::is_array) value = (*this)[slot];
    body_.init(value);
    run(value);
    if constexpr (Body::reduces && !Body::is_array) (*this)[slot] = value;
  }

  /// Joins the slots in order and writes the results.
  void finish(const TargetsOf<Body>& targets) const {
    if constexpr (Body::reduces) {
      auto&& total = (*this)[0];
      for (std::size_t slot = 1; slot < slots_; ++slot) body_.join(total, (*this)[slot]);
      body_.final(total);
      store_results(body_, total, targets);
    }
  }

 private:
  Element* elements(std::size_t slot) const {
    return static_cast<Element*>(static_cast<void*>(arena_.data() + slot * stride_));
  }

  template <class Visit>
  void for_each_element(const Visit& visit) const {
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      for (std::size_t i = 0; i < body_.value_bytes() / sizeof(Element); ++i)
        visit(elements(slot) + i);
    }
  }

  const Body& body_;
  std::size_t slots_;
  std::size_t stride_;
  Arena arena_;
};

}  // namespace cohort::detail
