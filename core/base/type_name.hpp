// A type's name as the compiler spells it, with no need for run-time type information.
#pragma once

#include <string_view>

namespace cohort::detail {

template <class T>
constexpr const char* signature_with() {
  return __PRETTY_FUNCTION__;
}

/// The type in a result of signature_with, which ends in "T = name]".
constexpr std::string_view type_in(std::string_view signature) {
  constexpr std::string_view lead = "T = ";
  signature.remove_prefix(signature.find(lead) + lead.size());
  signature.remove_suffix(1);
  return signature;
}

}  // namespace cohort::detail
