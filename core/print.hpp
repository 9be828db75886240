// Prints a View of any space to a stream, in brief, as NumPy prints its arrays.
#pragma once

#include <cohort/core/launch/parallel_for.hpp>
#include <cohort/core/print/brief.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/views.hpp>

#include <ostream>
#include <vector>

namespace cohort {
namespace detail {

/// SharedHostPinnedSpace, which a backend defines and so has no name in core.
template <class Execution>
struct PinnedMemory : MemorySpaceBase<PinnedMemory<Execution>, Execution, MemoryKind::pinned> {
  static constexpr const char* name() { return "Pinned"; }
};

/// The elements at these offsets, side by side where the host can read them. It works on bytes, so
/// that one kernel serves every View.
template <class Execution>
View<char*, PinnedMemory<Execution>> gather_bytes(const void* data, std::size_t element_bytes,
                                                  const std::vector<std::ptrdiff_t>& offsets) {
  const auto options = view_alloc("cohort::print", WithoutInitializing);
  const View<std::ptrdiff_t*, PinnedMemory<Execution>> starts(options, offsets.size());
  for (std::size_t n = 0; n != offsets.size(); ++n) {
    starts(n) = offsets[n] * static_cast<std::ptrdiff_t>(element_bytes);
  }
  View<char*, PinnedMemory<Execution>> bytes(options, offsets.size() * element_bytes);
  const auto* const source = static_cast<const char*>(data);
  const Execution instance = instance_near<Execution>(data);
  parallel_for(
      "cohort::print", RangePolicy<Execution>(instance, 0, bytes.size()),
      COHORT_LAMBDA(std::size_t i) {
        bytes(i) = (source + starts(i / element_bytes))[i % element_bytes];
      });
  instance.fence("cohort::print");
  return bytes;
}

template <class V, std::size_t... R>
std::ptrdiff_t offset_in(const V& view, [[maybe_unused]] const Shape& shape,
                         [[maybe_unused]] const std::size_t* index,
                         std::index_sequence<R...> /*dimensions*/) {
  if constexpr (HasStrides<V>) {
    return static_cast<std::ptrdiff_t>((std::size_t{0} + ... + (index[R] * shape.stride[R])));
  } else {
    return ViewAccess::state(as_view(view)).offset(static_cast<std::ptrdiff_t>(index[R])...);
  }
}

template <class T>
void print_element(std::ostream& out, const T& value) {
  if constexpr (OneOf<T, char, signed char, unsigned char>) {
    out << +value;
  } else {
    out << value;
  }
}

template <class V>
concept HasPrintableElements =
    requires(std::ostream& out, typename V::traits::const_value_type& value) { out << value; };

}  // namespace detail

/// Waits for all work, and prints the elements with the stream's format. Of more than 1,000 it
/// shows, and fetches from a GPU, only the first and last three in each dimension. For host code.
template <detail::HasPrintableElements V>
  requires AnyView<V>
std::ostream& operator<<(std::ostream& out, const V& array) {
  using T = typename V::traits::non_const_value_type;
  using Memory = typename V::traits::memory_space;
  const auto& view = detail::base_of(array);
  const detail::Shape shape = detail::shape_of(view);
  if (view.size() == 0) return out << "[]";
  if (view.data() == nullptr) return out << "(no memory)";

  std::vector<std::ptrdiff_t> offsets;
  detail::for_each_shown(shape, [&](const std::size_t* index) {
    offsets.push_back(
        detail::offset_in(view, shape, index, std::make_index_sequence<V::traits::rank>{}));
  });
  // Kernels on the host, and those of the emulated GPU, can print too.
  if (!detail::inside_kernel) fence("cohort::print");
  if constexpr (Memory::kind == detail::MemoryKind::device) {
    if (!detail::views_are_bytes) {
      const auto bytes =
          detail::gather_bytes<typename Memory::execution_space>(view.data(), sizeof(T), offsets);
      detail::print_in_brief(out, shape, [&](std::ostream& text, std::size_t n) {
        detail::print_element(text, reinterpret_cast<const T*>(bytes.data())[n]);
      });
      return out;
    }
  }
  detail::print_in_brief(out, shape, [&](std::ostream& text, std::size_t n) {
    detail::print_element(text, view.data()[offsets[n]]);
  });
  return out;
}

template <class D, class... P>
  requires(!detail::HasPrintableElements<View<D, P...>>)
void operator<<(std::ostream&, const View<D, P...>&) = delete;  // Define << for the elements.

}  // namespace cohort
