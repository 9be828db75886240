// What the run-time compiler does with no device: errors, properties and the check of arguments.
#include "support.hpp"

#include <cohort/rtc.hpp>

namespace cohort::test {
namespace {

using testing::HasSubstr;

RuntimeKernel compile(std::string_view source, std::string_view name,
                      KernelProperties properties = {}) {
  properties.architecture = COHORT_TEST_ARCHITECTURE;
  return {source, name, properties};
}

template <class... Parts>
auto fails_to_compile_with(const Parts&... parts) {
  return testing::ThrowsMessage<CompileError>(testing::AllOf(HasSubstr(parts)...));
}

/// Arguments that pass their check get as far as finding that the library has not been started.
template <class... Arguments>
auto launching(const RuntimeKernel& kernel, const Arguments&... arguments) {
  return [=] { launch("100%s", NativePolicy(1, 1), kernel, arguments...); };
}
auto is_accepted() { return throws_error_with("initialize"); }

TEST(RuntimeCompile, BadSourceThrowsWithTheCompilersLogAndItsOwnLineNumbers) {
  const auto attempt = [] {
    compile("\n\n__global__ void broken(int* x) { *x = no_such % 2; }", "broken",
            {.defines = {{"A"}}});
  };
  EXPECT_THAT(attempt, testing::ThrowsMessage<CompileError>(
                           testing::ContainsRegex("broken.*kernel_source[(:]3[):].*no_such")));
}

TEST(RuntimeCompile, AWrongNameIsReported) {
  EXPECT_THAT([] { compile("__global__ void present() {}", "absent"); },
              fails_to_compile_with("absent", "the kernel's name"));
}

TEST(RuntimeCompile, DefinesAndOptionsReachTheCompiler) {
  const char* const source = "static_assert(N + M == 7, \"not seven\"); __global__ void k(T) {}";
  const auto with = [&](const char* n) {
    return compile(source, "k", {.defines = {{"N", n}, {"T", "long long"}}, .options = {"-DM=4"}});
  };
  EXPECT_THAT(launching(with("3"), 1LL), is_accepted());
  EXPECT_THAT([&] { with("2"); }, fails_to_compile_with("not seven"));
}

TEST(RuntimeCompile, BadPropertiesAreReported) {
  const char* const source = "__global__ void k() {}";
  EXPECT_THAT([&] { compile(source, "k", {.options = {"--no-such-option"}}); },
              fails_to_compile_with("--no-such-option"));
  EXPECT_THAT([&] { compile(source, "k", {.defines = {{"N=4"}}}); },
              throws_error_with("N=4", "identifier"));
  EXPECT_THAT([&] { RuntimeKernel(source, "k", {.architecture = "hopper"}); },
              throws_error_with("hopper", "no architecture"));
}

TEST(RuntimeCompile, WarningsAreKept) {
  const RuntimeKernel kernel = compile("#warning look here\n__global__ void k() {}", "k");
  EXPECT_THAT(kernel.log(), HasSubstr("look here"));
  EXPECT_THAT(launching(kernel), is_accepted());
}

// The parameters are read from a marked record in the compiled binary
// (backends/gpu/rtc/signature.cpp). This fails if a compiler drops, splits or compresses that
// record.
TEST(RuntimeCompile, TheParametersAreFoundInDebugAndOptimisedCode) {
  const bool is_nvrtc = std::string_view(COHORT_TEST_ARCHITECTURE).starts_with("sm_");
  for (const char* const option : {is_nvrtc ? "-G" : "-O0", is_nvrtc ? "--use_fast_math" : "-O3"}) {
    const RuntimeKernel kernel =
        compile("__global__ void k(short, double) {}", "k", {.options = {option}});
    EXPECT_THAT(launching(kernel, short{1}, 1.0), is_accepted()) << option;
    EXPECT_THAT(launching(kernel, short{1}, 1.0F), throws_error_with("argument 2", "of 8 bytes"))
        << option;
  }
}

TEST(RuntimeCompile, ArgumentsAreCheckedByCountSizeAndKind) {
  struct Triple {
    int each[3];
  };
  const RuntimeKernel kernel = compile(R"(
    struct Triple { int each[3]; };
    namespace app {
    template <class Real>
    __global__ void k(const Real* __restrict__, const Real, short, Triple) {}
    })",
                                       "app::k<float>");
  const View<float*> x;
  const short n = 1;
  EXPECT_THAT(launching(kernel, x, 1.0F, n, Triple{}), is_accepted());
  EXPECT_THAT(launching(kernel, nullptr, 1.0F, n, Triple{}), is_accepted());
  EXPECT_THAT(launching(kernel, x), throws_error_with("100%s", "takes 4 arguments", "given 1"));
  EXPECT_THAT(launching(kernel, x, 1.0, n, Triple{}),
              throws_error_with("argument 2", "of 8 bytes", "of 4 bytes"));
  EXPECT_THAT(launching(kernel, x, 1, n, Triple{}),
              throws_error_with("argument 2 is an integer", "a floating-point number"));
  EXPECT_THAT(launching(kernel, 1L, 1.0F, n, Triple{}),
              throws_error_with("argument 1 is an integer", "a pointer"));
  EXPECT_THAT(launching(kernel, x, 1.0F, n, n), throws_error_with("a struct of 12 bytes"));

  const View<float*, LayoutStride> gaps(static_cast<float*>(nullptr), LayoutStride(4, 2));
  EXPECT_THAT(launching(kernel, gaps, 1.0F, n, Triple{}), throws_error_with("gaps", "strides"));
}

}  // namespace
}  // namespace cohort::test
