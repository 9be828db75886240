// A borrowed callable, with which templates hand their loops to the compiled library.
#pragma once

namespace cohort::detail {

template <class Signature>
class FunctionRef;

template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  FunctionRef() = default;

  template <class Callable>
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* borrowed, Args... args) -> Result {
          return (*static_cast<const Callable*>(borrowed))(args...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, args...); }
  explicit operator bool() const { return call_ != nullptr; }
  bool operator==(const FunctionRef&) const = default;

 private:
  const void* callable_ = nullptr;
  Result (*call_)(const void*, Args...) = nullptr;
};

}  // namespace cohort::detail
