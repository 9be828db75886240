#include <cohort/backends/emulated/access_probe.hpp>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <new>
#include <utility>

namespace cohort::detail::emulated {
namespace {

/// The closed pages of a child. The element is in their middle, so that a pointer that is derived
/// from its address faults too.
struct ClosedPages {
  static constexpr std::size_t bytes = std::size_t{64} << 20;

  char* start = nullptr;
  /// Null until the expression has run.
  char* element = nullptr;
  std::size_t element_bytes = 0;
  /// Shared with the parent.
  std::optional<ElementUse>* answer = nullptr;

  bool is_in_element(const void* address) const {
    return element != nullptr && address >= element && address < element + element_bytes;
  }
} closed_pages;

/// The first fault opens the pages for reading, so that only a write causes a second.
void on_probe_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal != SIGSEGV || !closed_pages.is_in_element(info->si_addr)) AccessProbe::end_child();
  std::optional<ElementUse>& answer = *closed_pages.answer;
  const auto offset =
      static_cast<std::size_t>(static_cast<char*>(info->si_addr) - closed_pages.element);
  if (answer && answer->kind == ElementUse::Kind::reads) {
    if (offset == answer->offset) answer->kind = ElementUse::Kind::writes;
    AccessProbe::end_child();
  }
  answer = ElementUse{ElementUse::Kind::reads, offset};
  mprotect(closed_pages.start, ClosedPages::bytes, PROT_READ);
}

/// The block runs on data that it has changed already, so it may fail in any way, or never end.
void prepare_child(std::optional<ElementUse>* answer) {
  constexpr unsigned most_seconds = 60;
  close(STDOUT_FILENO);
  close(STDERR_FILENO);
  struct sigaction action{};
  action.sa_sigaction = on_probe_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) {
    sigaction(signal, &action, nullptr);
  }
  alarm(most_seconds);
  void* const pages = mmap(nullptr, ClosedPages::bytes, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) AccessProbe::end_child();
  closed_pages.start = static_cast<char*>(pages);
  closed_pages.answer = answer;
}

}  // namespace

ElementUse AccessProbe::use_of(const ScratchAccess& access, char* byte) {
  // The same turn of a second run is the best guide, since an accessor that is not inlined reads in
  // one turn and writes in another. A kernel that uses up its input has only the first run's rest.
  std::optional<ElementUse> use = ask_child(access, byte, false);
  if (!use) use = ask_child(access, byte, true);
  return use.value_or(ElementUse{});
}

std::optional<ElementUse> AccessProbe::ask_child(const ScratchAccess& access, char* byte,
                                                 bool watches_at_once) {
  using Answer = std::optional<ElementUse>;
  if (is_child()) return std::nullopt;
  void* const page =
      mmap(nullptr, sizeof(Answer), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return std::nullopt;
  auto* const shared = new (page) Answer;
  const pid_t child = fork();
  if (child == 0) {
    prepare_child(shared);
    access_ = access;
    byte_ = byte;
    is_watching_ = watches_at_once;
    mark_ = static_cast<char>(~*byte);
    return std::nullopt;
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  const Answer answer = *shared;
  munmap(page, sizeof(Answer));
  return answer;
}

void AccessProbe::begin_turn(int thread, unsigned turn) {
  is_in_watched_turn_ =
      is_watching_ && thread == static_cast<int>(access_.thread) && turn >= access_.turn;
  if (is_in_watched_turn_) unmarked_ = std::exchange(*byte_, mark_);
}

void* AccessProbe::redirect(Site site, void* element, std::size_t bytes) const {
  std::optional<ElementUse>& answer = *closed_pages.answer;
  if (answer && answer->kind != ElementUse::Kind::none) end_child();
  if (!is_in_watched_turn_ || site != access_.site || element != byte_ - access_.offset)
    return element;
  if (unmarked_ && *byte_ != mark_) {
    answer = ElementUse{ElementUse::Kind::writes, access_.offset};
    end_child();
  }
  answer = ElementUse{};
  closed_pages.element = closed_pages.start + ClosedPages::bytes / 2;
  closed_pages.element_bytes = bytes;
  return closed_pages.element;
}

void AccessProbe::before_atomic(const char* address, std::size_t bytes) {
  if (closed_pages.is_in_element(address)) end_child();
  if (byte_ >= address && byte_ < address + bytes) remove_mark();
}

void AccessProbe::end_turn() {
  if (closed_pages.element != nullptr) end_child();
  is_in_watched_turn_ = false;
  remove_mark();
}

void AccessProbe::remove_mark() {
  if (unmarked_ && *byte_ == mark_) *byte_ = *unmarked_;
  unmarked_.reset();
}

void AccessProbe::end_child() { _exit(0); }

}  // namespace cohort::detail::emulated
