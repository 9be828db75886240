#include <cohort/core/profile/functor_name.hpp>

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace cohort::detail::profile {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The first place at which `wanted` stands outside all brackets that open in `text`.
std::size_t find_outside_brackets(std::string_view text, std::string_view wanted) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (depth == 0 && text.substr(at).starts_with(wanted)) return at;
    if (text[at] == '<' || text[at] == '(') ++depth;
    if (text[at] == '>' || text[at] == ')') --depth;
  }
  return nowhere;
}

struct TemplateArguments {
  std::vector<std::string_view> each;
  /// Of the template's name and all its arguments.
  std::size_t length = 0;
};

/// For the template whose name begins `text`. There are none if its brackets do not match.
TemplateArguments arguments_of(std::string_view text) {
  const std::size_t first = text.find('<') + 1;
  const std::size_t count = find_outside_brackets(text.substr(first), ">");
  if (first == 0 || count == nowhere) return {};
  TemplateArguments found{{}, first + count + 1};
  for (std::string_view rest = text.substr(first, count);;) {
    const std::size_t comma = find_outside_brackets(rest, ", ");
    found.each.push_back(rest.substr(0, comma));
    if (comma == nowhere) return found;
    rest.remove_prefix(comma + 2);
  }
}

/// nvcc's wrapper of a lambda has a tag<signature, function, ..., number> among its arguments.
void shorten_nvcc_lambdas(std::string& name) {
  for (std::size_t at = name.find("__nv_"); at != nowhere; at = name.find("__nv_", at + 1)) {
    const TemplateArguments wrapper = arguments_of(std::string_view(name).substr(at));
    const auto tag = std::ranges::find_if(
        wrapper.each, [](std::string_view each) { return each.starts_with("__nv_dl_"); });
    if (tag == wrapper.each.end()) continue;
    const std::vector<std::string_view> parts = arguments_of(*tag).each;
    if (parts.size() < 3) continue;
    std::string function(parts[1].substr(parts[1].starts_with('&') ? 1 : 0));
    const std::string number(parts.back().substr(0, parts.back().find(' ')));
    name.replace(at, wrapper.length, function.append(", lambda ").append(number));
  }
}

/// g++ writes function(parameters)::<lambda(parameters)>, and demangles that with #number.
void shorten_gcc_lambda(std::string& name, const char* mangled) {
  const std::size_t lambda = find_outside_brackets(name, "::<lambda(");
  if (lambda == nowhere) return;
  std::size_t parameters = find_outside_brackets(name, "(");
  if (name.substr(0, parameters).ends_with("operator")) parameters += 2;
  name = name.substr(0, std::min(parameters, lambda)) + ", lambda";
  if (mangled == nullptr) return;
  char* const demangled = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
  const std::string_view text = demangled != nullptr ? demangled : "";
  if (const std::size_t mark = text.rfind('#'); mark != nowhere && text.ends_with('}')) {
    name.append(" ").append(text.substr(mark + 1, text.size() - mark - 2));
  }
  std::free(demangled);
}

}  // namespace

std::string functor_name(std::string_view type, const char* mangled) {
  std::string name(type);
  shorten_nvcc_lambdas(name);
  shorten_gcc_lambda(name, mangled);
  for (const char* const anonymous : {"_GLOBAL__N_", "{anonymous}", "(anonymous namespace)"}) {
    for (std::size_t at = name.find(anonymous); at != nowhere; at = name.find(anonymous, at)) {
      const std::size_t end = name.find("::", at);
      name.erase(at, end == nowhere ? nowhere : end + 2 - at);
    }
  }
  return name;
}

}  // namespace cohort::detail::profile
