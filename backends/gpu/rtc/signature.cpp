#include <cohort/backends/gpu/rtc/signature.hpp>

#include <cohort/core/base/error.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <cstring>

namespace cohort::detail {
namespace {

/// The probe's record is this mark, a count, and then 4 x bytes + kind for each parameter.
constexpr std::uint32_t mark[] = {0xC0407A51, 0x9E3779B9, 0x7F4A7C15, 0xF39CC060};

// Its names all start with cohort_, since the user's defines may be called T or N.
constexpr const char* probe = R"(
#line 1 "cohort's check of the kernel's name"
template <class cohort_T> struct cohort_kind {
  static const unsigned cohort_is = __is_class(cohort_T) || __is_union(cohort_T) ? 3 : 0;
};
template <> struct cohort_kind<float> { static const unsigned cohort_is = 1; };
template <> struct cohort_kind<double> { static const unsigned cohort_is = 1; };
template <class cohort_T> struct cohort_kind<cohort_T*> { static const unsigned cohort_is = 2; };
template <unsigned cohort_N> struct cohort_record { unsigned cohort_words[cohort_N + 5]; };
template <class... cohort_P>
__device__ constexpr cohort_record<sizeof...(cohort_P)> cohort_describe(void (*)(cohort_P...)) {
  return {{%uu, %uu, %uu, %uu, sizeof...(cohort_P),
           (4 * sizeof(cohort_P) + cohort_kind<cohort_P>::cohort_is)...}};
}
using cohort_kernel = decltype(&%s);
__device__ auto cohort_signature = cohort_describe(cohort_kernel());
)";

std::string describe(Parameter parameter) {
  constexpr const char* kinds[] = {"an integer", "a floating-point number", "a pointer",
                                   "a struct"};
  return format_text("%s of %zu bytes", kinds[static_cast<int>(parameter.kind)], parameter.bytes);
}

}  // namespace

std::string signature_probe(const std::string& kernel) {
  return format_text(probe, mark[0], mark[1], mark[2], mark[3], kernel.c_str());
}

std::optional<std::vector<Parameter>> find_signature(std::string_view code) {
  const std::size_t start =
      code.find(std::string_view(reinterpret_cast<const char*>(mark), sizeof(mark)));
  if (start == std::string_view::npos) return std::nullopt;
  code.remove_prefix(start + sizeof(mark));
  const auto word = [&](std::size_t index) {
    std::uint32_t value = 0;
    std::memcpy(&value, code.data() + index * sizeof(value), sizeof(value));
    return value;
  };
  const std::size_t words = code.size() / sizeof(std::uint32_t);
  if (words == 0 || word(0) >= words) return std::nullopt;
  std::vector<Parameter> parameters;
  for (std::size_t i = 1; i <= word(0); ++i) {
    parameters.push_back({static_cast<ParameterKind>(word(i) % 4), word(i) / 4});
  }
  return parameters;
}

void check_signature(std::string_view label, std::span<const Parameter> parameters,
                     std::span<const Parameter> arguments) {
  if (arguments.size() != parameters.size()) {
    fail("cohort: the kernel %s cannot run: it takes %zu arguments, but was given %zu.",
         in_quotes(label).c_str(), parameters.size(), arguments.size());
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Parameter given = arguments[i];
    const Parameter wanted = parameters[i];
    // A struct may wrap a number or a pointer, as __half does.
    const bool same_kind = given.kind == wanted.kind || given.kind == ParameterKind::other ||
                           wanted.kind == ParameterKind::other;
    if (same_kind && given.bytes == wanted.bytes) continue;
    fail(
        "cohort: the kernel %s cannot run: argument %zu is %s, but its parameter is %s. Cast the "
        "argument to the parameter's type.",
        in_quotes(label).c_str(), i + 1, describe(given).c_str(), describe(wanted).c_str());
  }
}

}  // namespace cohort::detail
