// resize and realloc as free functions, for the containers that have them as members.
#pragma once

#include <cohort/core/view/mapping.hpp>

namespace cohort {
namespace detail {

template <class T>
concept Resizable = requires(T& container) { container.realloc(1); };

}  // namespace detail

template <detail::Resizable Container, detail::Extent... Sizes>
void resize(Container& container, Sizes... sizes) {
  container.resize(sizes...);
}

template <class How, detail::Resizable Container, detail::Extent... Sizes>
void resize(const How& how, Container& container, Sizes... sizes) {
  container.resize(how, sizes...);
}

template <detail::Resizable Container, detail::Extent... Sizes>
void realloc(Container& container, Sizes... sizes) {
  container.realloc(sizes...);
}

template <class How, detail::Resizable Container, detail::Extent... Sizes>
void realloc(const How& how, Container& container, Sizes... sizes) {
  container.realloc(how, sizes...);
}

}  // namespace cohort
