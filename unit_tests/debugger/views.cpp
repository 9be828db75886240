// Views for gdb to show. Each `// gdb:` line has a command, and after `=>` part of its answer.
#include <cohort/cohort.hpp>

#include <csignal>
#include <numeric>

using namespace cohort;

int main() {
  const ScopeGuard guard;
  const View<int*, HostSpace> line("a \"line\"", 1000);
  std::iota(line.data(), line.data() + line.size(), 0);
  // gdb: print -elements 3 -- line => View "a \042line\042" (1000) = {0, 1, 2...}

  const View<const int** [2], LayoutRight, HostSpace> right(line.data(), 3, 4);
  // gdb: print right => View (3, 4, 2) = {[0, 0, 0] = 0, [0, 0, 1] = 1, [0, 1, 0] = 2,
  // gdb: print $at(right, 2, 3, 1) => = 23
  // gdb: print $at(right, 3, 0, 0) => is no index

  const View<const int***, LayoutLeft, HostSpace, MemoryUnmanaged> left(line.data(), 3, 4, 2);
  // gdb: print $at(left, 1, 2, 1) => = 19

  const auto block = subview(left, pair(1, 3), pair(0, 2), 1);
  // gdb: print block => View (2, 2) = {[0, 0] = 13, [0, 1] = 16, [1, 0] = 14, [1, 1] = 17}

  const auto strided = subview(right, ALL, 1, 1);
  // gdb: print strided => View (3) = {3, 11, 19}

  const auto one = subview(line, 7);
  // gdb: print one => () = {7}

  const View<double[2]> on_device("on device");
  deep_copy(on_device, 1.5);
  const auto& reference = on_device;
  // gdb: print reference => View "on device" (2) = {1.5, 1.5}

  const View<double[2]> unallocated;
  // gdb: print unallocated => View (2) with no memory

  std::raise(SIGTRAP);
  return static_cast<int>(block.size() + strided.size() + one.size() + reference.size() +
                          unallocated.size());
}
