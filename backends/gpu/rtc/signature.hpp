// The parameters of a kernel that is compiled at run time. HIP has no call that lists them, so the
// compiler is made to write them into the code, where they can be read with no device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cohort::detail {

enum class ParameterKind : std::uint8_t { integer, floating, pointer, other };

struct Parameter {
  ParameterKind kind;
  std::size_t bytes;
};

/// Source that follows the user's, and records the parameters of `kernel`.
std::string signature_probe(const std::string& kernel);

/// What the probe left in machine code.
std::optional<std::vector<Parameter>> find_signature(std::string_view code);

/// Throws unless each argument can stand for its parameter with no conversion.
void check_signature(std::string_view label, std::span<const Parameter> parameters,
                     std::span<const Parameter> arguments);

}  // namespace cohort::detail
