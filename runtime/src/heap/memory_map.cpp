#include "heap/arena.hpp"
#include "heap/extent.hpp"
#include "heap/mode.hpp"

#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <optional>
#include <string>

namespace weft::detail {
namespace {

struct Mapping {
  Interval bytes;
  char permissions[5] = {};
  /// Empty if it is anonymous.
  std::string name;
};

std::optional<Mapping> parse(const std::string &line) {
  Mapping mapping;
  int name_at = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote them.
  if (std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR " %4s %*s %*s %*s %n",
                  &mapping.bytes.begin, &mapping.bytes.end, mapping.permissions, &name_at) != 3)
    return std::nullopt;
  mapping.name = line.substr(name_at);
  return mapping;
}

bool is_device(const std::string &name) {
  if (name.starts_with("/dev/"))
    return !name.starts_with("/dev/zero") && !name.starts_with("/dev/shm/") &&
           !name.starts_with("/dev/hugepages/");
  return name.starts_with("/sys/") || name.starts_with("anon_inode:") || name.starts_with("[v");
}

/// glibc aligns the heaps of other threads, and the fourth word of each is its accessible size.
bool is_glibc_heap(const Mapping &mapping) {
  constexpr std::size_t alignment = std::size_t{64} << 20;
  if (mapping.name == "[heap]")
    return true;
  if (!mapping.name.empty() || mapping.bytes.begin % alignment != 0)
    return false;
  std::size_t header[4];
  read_loosely(header, {mapping.bytes.begin, mapping.bytes.begin + sizeof header});
  return header[0] != 0 && header[2] <= header[3] && header[3] == mapping.bytes.size();
}

bool holds_data(const Mapping &mapping) {
  // Valgrind's heap is executable.
  const bool is_code = mapping.permissions[2] == 'x' && mapping.permissions[1] != 'w';
  const Address begin = mapping.bytes.begin;
  return mapping.permissions[0] == 'r' && !is_code && !is_device(mapping.name) &&
         !is_shadow_memory(begin) && !arena::contains(begin) &&
         !arena::contains(begin - arena::side_offset) &&
         !(is_interposed() && is_glibc_heap(mapping));
}

} // namespace

void MemoryMap::read() {
  if (!all_.empty())
    return;
  std::string last_name;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const std::optional<Mapping> mapping = parse(line);
    if (mapping)
      all_.push_back(mapping->bytes);
    if (!mapping || !holds_data(*mapping))
      continue;
    if (!runs_.empty() && runs_.back().end >= mapping->bytes.begin && mapping->name == last_name)
      runs_.back() = runs_.back() | mapping->bytes;
    else
      runs_.push_back(mapping->bytes);
    last_name = mapping->name;
  }
}

Extent MemoryMap::find(Address at) {
  read();
  const auto next = std::ranges::upper_bound(runs_, at, {}, &Interval::begin);
  if (next == runs_.begin() || at > next[-1].end)
    return {};
  return {Extent::Kind::mappings, next[-1]};
}

bool MemoryMap::is_near_any(Address at) {
  // Resident pages leave a hole while they are on the device.
  if (arena::contains(at) || is_in_executable({at, at + 1}))
    return true;
  read();
  const auto next = std::ranges::lower_bound(all_, at, {}, &Interval::end);
  return next != all_.end() && next->begin <= at + page_bytes();
}

} // namespace weft::detail
