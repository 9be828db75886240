// A Kokkos Tools library that writes down what it hears. It shares no header with Cohort, so the
// test also checks the binary interface.
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace {

struct Space {
  char name[64];
};

std::vector<std::string> events;
std::uint64_t last_id = 100;

void begin(const std::string& kind, const char* name, std::uint32_t device, std::uint64_t* id) {
  events.push_back(kind + " " + name + " on " + std::to_string(device >> 24));
  *id = ++last_id;
}

void end(const std::string& kind, std::uint64_t id) {
  events.push_back((id == last_id ? "end " : "wrong id for ") + kind);
}

void memory(const std::string& verb, const Space& space, const char* label, std::uint64_t bytes) {
  events.push_back(verb + " " + label + " " + std::to_string(bytes) + " " + space.name);
}

}  // namespace

extern "C" {

void recorder_take(std::vector<std::string>* taken) { *taken = std::exchange(events, {}); }

void kokkosp_init_library(int /*sequence*/, std::uint64_t version, std::uint32_t /*devices*/,
                          void* /*device_info*/) {
  events.push_back("init " + std::to_string(version));
}
void kokkosp_parse_args(int argc, char** argv) {
  for (int i = 0; i < argc; ++i) events.push_back(std::string("argument ") + argv[i]);
}
void kokkosp_finalize_library() { events.emplace_back("finalize"); }

void kokkosp_begin_parallel_for(const char* name, std::uint32_t device, std::uint64_t* id) {
  begin("for", name, device, id);
}
void kokkosp_begin_parallel_reduce(const char* name, std::uint32_t device, std::uint64_t* id) {
  begin("reduce", name, device, id);
}
void kokkosp_begin_parallel_scan(const char* name, std::uint32_t device, std::uint64_t* id) {
  begin("scan", name, device, id);
}
void kokkosp_end_parallel_for(std::uint64_t id) { end("for", id); }
void kokkosp_end_parallel_reduce(std::uint64_t id) { end("reduce", id); }
void kokkosp_end_parallel_scan(std::uint64_t id) { end("scan", id); }

void kokkosp_push_profile_region(const char* name) {
  events.push_back(std::string("push ") + name);
}
void kokkosp_pop_profile_region() { events.emplace_back("pop"); }

void kokkosp_allocate_data(Space space, const char* label, const void* /*pointer*/,
                           std::uint64_t bytes) {
  memory("allocate", space, label, bytes);
}
void kokkosp_deallocate_data(Space space, const char* label, const void* /*pointer*/,
                             std::uint64_t bytes) {
  memory("free", space, label, bytes);
}
}
