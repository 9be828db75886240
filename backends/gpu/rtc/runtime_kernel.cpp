// Compiles and loads through NVRTC or hipRTC, which differ in a prefix and in their rtc.hpp.
#include <cohort/backends/gpu/rtc/runtime_kernel.hpp>

#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/backends/gpu/runtime/native_kernel.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include COHORT_VENDOR_RTC_HEADER

#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>
#include <mutex>

namespace cohort {
namespace {

namespace rtc = detail::vendor::rtc;
using detail::fail;
using detail::format_text;
using detail::in_quotes;

/// One use of the compiler.
class Program {
 public:
  Program(const std::string& source, const std::string& kernel) : kernel_(kernel) {
    check(
        COHORT_RTC(CreateProgram)(&handle_, source.c_str(), "kernel_defines", 0, nullptr, nullptr));
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { static_cast<void>(COHORT_RTC(DestroyProgram)(&handle_)); }

  void compile(const std::vector<std::string>& options) {
    std::vector<const char*> words(options.size());
    std::ranges::transform(options, words.begin(), [](const auto& word) { return word.c_str(); });
    check(COHORT_RTC(AddNameExpression)(handle_, kernel_.c_str()));
    check(COHORT_RTC(CompileProgram)(handle_, static_cast<int>(words.size()), words.data()));
  }

  std::string log() const {
    std::size_t size = 0;
    if (handle_ == nullptr || COHORT_RTC(GetProgramLogSize)(handle_, &size) != rtc::success) {
      return {};
    }
    // Only NVRTC counts and writes the final null.
    std::string text(size, '\0');
    static_cast<void>(COHORT_RTC(GetProgramLog)(handle_, text.data()));
    text.resize(std::strlen(text.c_str()));
    return text;
  }

  std::string code() const {
    std::size_t size = 0;
    check(rtc::get_code_size(handle_, &size));
    std::string bytes(size, '\0');
    if (size > 0) check(rtc::get_code(handle_, bytes.data()));
    return bytes;
  }

  std::string symbol() const {
    const char* lowered = nullptr;
    check(COHORT_RTC(GetLoweredName)(handle_, kernel_.c_str(), &lowered));
    return lowered;
  }

  [[noreturn]] void refuse(const char* cause) const {
    throw CompileError(format_text("cohort: %s could not compile the kernel %s: %s.\n",
                                   rtc::compiler, in_quotes(kernel_).c_str(), cause) +
                       log());
  }

 private:
  void check(COHORT_RTC(Result) result) const {
    if (result != rtc::success) refuse(COHORT_RTC(GetErrorString)(result));
  }

  std::string kernel_;
  COHORT_RTC(Program) handle_ = nullptr;
};

bool is_identifier(const std::string& name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::ranges::all_of(name, allowed) && (name[0] < '0' || name[0] > '9');
}

/// Not -D options, with which a name such as T would break the compiler's own headers.
std::string preamble_for(const KernelProperties& properties) {
  std::string text;
  for (const auto& [name, value] : properties.defines) {
    if (!is_identifier(name) || value.find('\n') != std::string::npos || value.ends_with('\\')) {
      fail(
          "cohort: the define %s must be an identifier with a value of one line, like {\"N\", "
          "\"4\"}.",
          in_quotes(name).c_str());
    }
    text += format_text("#define %s %s\n", name.c_str(), value.c_str());
  }
  return text + "#line 1 \"kernel_source\"\n";
}

std::vector<std::string> options_for(const KernelProperties& properties) {
  const std::string architecture = properties.architecture.empty()
                                       ? rtc::architecture_of(detail::gpu_id())
                                       : properties.architecture;
  // hipRTC 5.2 corrupts the heap when it does not know the name.
  if (!architecture.starts_with(rtc::architecture_prefix)) {
    fail("cohort: %s is no architecture for %s: their names begin with \"%s\".",
         in_quotes(architecture).c_str(), rtc::compiler, rtc::architecture_prefix);
  }
  std::vector<std::string> options{rtc::architecture_option + architecture};
  options.insert(options.end(), properties.options.begin(), properties.options.end());
  return options;
}

}  // namespace

struct RuntimeKernel::State {
  ~State() {
    for (const auto& entry : on_device) {
      if (entry.second.module == nullptr) continue;
      detail::vendor::defer_faults([&] {
        detail::wait_for_gpu(entry.first);  // The kernel may still be running.
        rtc::unload(entry.second.module);
      });
    }
  }

  struct Loaded {
    rtc::Module module = nullptr;
    detail::NativeKernel kernel;
  };

  std::string log;
  std::string code;
  std::string symbol;
  std::vector<detail::Parameter> parameters;
  std::size_t shared_bytes = 0;

  std::mutex mutex;
  std::map<int, Loaded> on_device;
};

RuntimeKernel::RuntimeKernel(std::string_view source, std::string_view name,
                             const KernelProperties& properties)
    : state_(std::make_shared<State>()) {
  const std::string kernel(name);
  // A file that was read whole may end in a null, which would hide the probe.
  source = source.substr(0, source.find_last_not_of('\0') + 1);
  Program program(preamble_for(properties).append(source) + "\n" + detail::signature_probe(kernel),
                  kernel);
  program.compile(options_for(properties));
  state_->log = program.log();
  state_->code = program.code();
  state_->symbol = program.symbol();
  state_->shared_bytes = properties.shared_bytes;
  auto parameters = detail::find_signature(state_->code);
  if (!parameters) {
    program.refuse(
        "it made no machine code. Name a real architecture, and no option that needs a link step");
  }
  state_->parameters = std::move(*parameters);
}

const std::string& RuntimeKernel::log() const { return state_->log; }

const detail::NativeKernel& loaded_kernel(const RuntimeKernel& kernel, int device) {
  RuntimeKernel::State& state = *kernel.state_;
  const std::lock_guard lock(state.mutex);
  RuntimeKernel::State::Loaded& loaded = state.on_device[device];
  if (loaded.module == nullptr) loaded.module = rtc::load(device, state.code);
  if (loaded.kernel.handle == nullptr) {
    detail::NativeKernel found = rtc::find_kernel(device, loaded.module, state.symbol);
    found.facts = detail::as_native(found.facts);
    found.shared_bytes = state.shared_bytes;
    loaded.kernel = found;
  }
  return loaded.kernel;
}

void check_arguments(const RuntimeKernel& kernel, std::string_view label,
                     std::initializer_list<detail::Parameter> arguments) {
  detail::check_signature(label, kernel.state_->parameters, {arguments.begin(), arguments.size()});
}

void detail::refuse_strided_view(std::string_view label) {
  fail(
      "cohort: the kernel %s cannot run: a View with gaps cannot stand for a pointer. Pass its "
      "data() and its strides.",
      in_quotes(label).c_str());
}

}  // namespace cohort
