#include <cohort/backends/emulated/access_probe.hpp>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <new>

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
  ElementUse* answer = nullptr;

  bool is_in_element(const void* address) const {
    return element != nullptr && address >= element && address < element + element_bytes;
  }
} closed_pages;

/// The first fault opens the pages for reading, so that only a write causes a second.
void on_probe_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal != SIGSEGV || !closed_pages.is_in_element(info->si_addr)) AccessProbe::end_child();
  ElementUse& answer = *closed_pages.answer;
  const auto offset =
      static_cast<std::size_t>(static_cast<char*>(info->si_addr) - closed_pages.element);
  if (answer.kind == ElementUse::Kind::reads) {
    if (offset == answer.offset) answer.kind = ElementUse::Kind::writes;
    AccessProbe::end_child();
  }
  answer = {ElementUse::Kind::reads, offset};
  mprotect(closed_pages.start, ClosedPages::bytes, PROT_READ);
}

/// The block runs on data that it has changed already, so it may fail in any way, or never end.
void prepare_child(ElementUse* answer) {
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

ElementUse AccessProbe::use_at(const void* site, int thread, const void* element) {
  if (is_child()) return {};
  const auto [entry, is_new] = known_.try_emplace(site);
  if (!is_new) return entry->second;

  void* const page =
      mmap(nullptr, sizeof(ElementUse), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return {};
  auto* const answer = new (page) ElementUse;
  const pid_t child = fork();
  if (child == 0) {
    prepare_child(answer);
    site_ = site;
    thread_ = thread;
    element_ = element;
    return {};
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  entry->second = *answer;
  munmap(page, sizeof(ElementUse));
  return entry->second;
}

void* AccessProbe::redirect(const void* site, int thread, void* element, std::size_t bytes) const {
  if (closed_pages.answer->kind != ElementUse::Kind::none) end_child();
  if (site != site_ || thread != thread_ || element != element_) return element;
  closed_pages.element = closed_pages.start + ClosedPages::bytes / 2;
  closed_pages.element_bytes = bytes;
  return closed_pages.element;
}

void AccessProbe::before_atomic(const void* address) {
  if (closed_pages.is_in_element(address)) end_child();
}

void AccessProbe::before_wait() {
  if (closed_pages.element != nullptr) end_child();
}

void AccessProbe::end_child() { _exit(0); }

}  // namespace cohort::detail::emulated
