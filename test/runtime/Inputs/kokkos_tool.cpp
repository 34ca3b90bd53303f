// A library for the Kokkos Tools interface that prints each call.
#include <cstdint>
#include <cstdio>

namespace {

void begin(const char *pattern, const char *name, std::uint64_t *id) {
  static std::uint64_t next_id = 100;
  *id = next_id++;
  std::printf("tool: begin %s %s\n", pattern, name);
}

void end(const char *pattern, std::uint64_t id) {
  std::printf("tool: end %s %d\n", pattern, static_cast<int>(id));
}

} // namespace

extern "C" {

void kokkosp_init_library(int, std::uint64_t, std::uint32_t, void *) { std::puts("tool: init"); }
void kokkosp_finalize_library() { std::puts("tool: finalize"); }

void kokkosp_begin_parallel_for(const char *name, std::uint32_t, std::uint64_t *id) {
  begin("for", name, id);
}
void kokkosp_begin_parallel_reduce(const char *name, std::uint32_t, std::uint64_t *id) {
  begin("reduce", name, id);
}
void kokkosp_begin_parallel_scan(const char *name, std::uint32_t, std::uint64_t *id) {
  begin("scan", name, id);
}

void kokkosp_end_parallel_for(std::uint64_t id) { end("for", id); }
void kokkosp_end_parallel_reduce(std::uint64_t id) { end("reduce", id); }
void kokkosp_end_parallel_scan(std::uint64_t id) { end("scan", id); }
}
