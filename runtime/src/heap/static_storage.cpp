#include "heap/static_storage.hpp"

#include <atomic>
#include <cstring>
#include <fcntl.h>
#include <link.h>
#include <optional>
#include <span>
#include <string>
#include <sys/stat.h>

namespace weft::detail {
namespace {

using Segment = ElfW(Phdr);

struct Module {
  Address bias = 0;
  /// Empty for the executable.
  const char *path = "";
  std::span<const Segment> segments;

  explicit Module(const dl_phdr_info &info)
      : bias(info.dlpi_addr), path(info.dlpi_name), segments(info.dlpi_phdr, info.dlpi_phnum) {}

  [[nodiscard]] Interval bytes_of(const Segment &segment) const {
    return {bias + segment.p_vaddr, bias + segment.p_vaddr + segment.p_memsz};
  }

  /// The data segment that holds the address, or ends at it.
  [[nodiscard]] Interval data_around(Address at) const {
    Interval found;
    for (const Segment &segment : segments) {
      // A linker that does not set code apart puts it in the first segment, with the constants.
      const bool is_code =
          (segment.p_flags & PF_X) != 0 && (segment.p_flags & PF_W) == 0 && segment.p_offset != 0;
      const Interval bytes = bytes_of(segment);
      if (segment.p_type == PT_LOAD && !is_code && bytes.begin <= at && at <= bytes.end)
        found = bytes;
    }
    return found;
  }

  /// The program headers and the notes, which hold the build ID.
  [[nodiscard]] std::string fingerprint() const {
    std::string text(reinterpret_cast<const char *>(segments.data()), segments.size_bytes());
    for (const Segment &segment : segments)
      if (segment.p_type == PT_NOTE)
        text.append(bytes_at(bytes_of(segment).begin), segment.p_filesz);
    return text;
  }
};

class ElfFile {
public:
  explicit ElfFile(const char *path) : file_(open(path, O_RDONLY | O_CLOEXEC)) {
    if (struct stat status{}; file_ >= 0 && fstat(file_, &status) == 0)
      bytes_ = status.st_size;
    if (const auto header = table<ElfW(Ehdr)>(0, 1); !header.empty())
      header_ = header[0];
  }
  ElfFile(const ElfFile &) = delete;
  ElfFile &operator=(const ElfFile &) = delete;
  ~ElfFile() {
    if (file_ >= 0)
      close(file_);
  }

  [[nodiscard]] std::string fingerprint() const {
    const auto segments = table<Segment>(header_.e_phoff, header_.e_phnum);
    std::string text(reinterpret_cast<const char *>(segments.data()),
                     segments.size() * sizeof(Segment));
    for (const Segment &segment : segments) {
      if (segment.p_type == PT_NOTE) {
        const auto note = table<char>(segment.p_offset, segment.p_filesz);
        text.append(note.begin(), note.end());
      }
    }
    return text;
  }

  /// Not the dynamic symbols: an unnamed variable might end where one of those starts.
  [[nodiscard]] std::vector<ElfW(Sym)> symbols() const {
    for (const auto &section : table<ElfW(Shdr)>(header_.e_shoff, header_.e_shnum))
      if (section.sh_type == SHT_SYMTAB)
        return table<ElfW(Sym)>(section.sh_offset, section.sh_size / sizeof(ElfW(Sym)));
    return {};
  }

private:
  template <class T> [[nodiscard]] std::vector<T> table(std::size_t at, std::size_t count) const {
    if (at > bytes_ || count > (bytes_ - at) / sizeof(T))
      return {};
    std::vector<T> entries(count);
    if (pread(file_, entries.data(), count * sizeof(T), static_cast<off_t>(at)) !=
        static_cast<ssize_t>(count * sizeof(T)))
      entries.clear();
    return entries;
  }

  int file_;
  std::size_t bytes_ = 0;
  ElfW(Ehdr) header_ {};
};

/// Sorted and disjoint. Empty if the file is stripped, or is no longer the one that was loaded.
std::vector<Interval> read_variables(const Module &module) {
  const ElfFile file(*module.path == '\0' ? "/proc/self/exe" : module.path);
  if (file.fingerprint() != module.fingerprint())
    return {};
  std::vector<Interval> all;
  for (const auto &symbol : file.symbols())
    if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size > 0 &&
        symbol.st_shndx != SHN_UNDEF && symbol.st_shndx != SHN_ABS)
      all.push_back(Interval::of(bytes_at(module.bias + symbol.st_value), symbol.st_size));
  std::ranges::sort(all, {}, &Interval::begin);
  std::vector<Interval> variables;
  for (const Interval variable : all) {
    if (!variables.empty() && variables.back().overlaps(variable))
      variables.back() = variables.back() | variable;
    else
      variables.push_back(variable);
  }
  return variables;
}

const std::vector<Interval> &variables_of(const Module &module) {
  struct Known {
    Address bias;
    std::string fingerprint;
    std::vector<Interval> variables;
    const Known *next;
  };
  static constinit std::atomic<const Known *> latest{nullptr};

  // A library may have been unloaded, and another put in its place.
  for (const Known *known = latest; known != nullptr; known = known->next)
    if (known->bias == module.bias &&
        (*module.path == '\0' || known->fingerprint == module.fingerprint()))
      return known->variables;
  auto *const known = new Known{module.bias, module.fingerprint(), read_variables(module), latest};
  while (!latest.compare_exchange_weak(known->next, known)) {
  }
  return known->variables;
}

/// The first for which the test holds. The executable comes first.
template <class Test> std::optional<Module> find_module(Test test) {
  struct Search {
    Test &test;
    std::optional<Module> found;
  } search{test, std::nullopt};
  dl_iterate_phdr(
      [](dl_phdr_info *info, std::size_t, void *data) {
        auto &search = *static_cast<Search *>(data);
        if (const Module module(*info); search.test(module))
          search.found = module;
        return static_cast<int>(search.found.has_value());
      },
      &search);
  return search.found;
}

} // namespace

Extent find_static_storage(Address at) {
  const std::optional<Module> module =
      find_module([&](const Module &candidate) { return !candidate.data_around(at).empty(); });
  if (!module)
    return {};
  const Interval segment = module->data_around(at);
  const std::vector<Interval> &variables = variables_of(*module);
  const auto next = std::ranges::upper_bound(variables, at, {}, &Interval::begin);
  const Address gap_end = next == variables.end() ? segment.end : next->begin;
  if (next == variables.begin())
    return {Extent::Kind::segment, segment & Interval{segment.begin, gap_end}};

  const Interval last = next[-1];
  if (at > last.end)
    return {Extent::Kind::segment, segment & Interval{last.end, gap_end}};
  // Something without a name, such as a string literal, may start here.
  if (at == last.end)
    return {Extent::Kind::segment, segment & Interval{last.begin, gap_end}};
  if (at == last.begin && next - 1 != variables.begin() && next[-2].end == at)
    return {Extent::Kind::segment, segment & (next[-2] | last)};
  return {Extent::Kind::variable, last};
}

bool is_read_only_storage(Address at) {
  const auto holds = [&](const Module &module) {
    // Without RELRO, constants that hold addresses lie among the variables.
    const bool has_relro = std::ranges::count(module.segments, PT_GNU_RELRO, &Segment::p_type) > 0;
    return std::ranges::any_of(module.segments, [&](const Segment &segment) {
      return (segment.p_type == PT_GNU_RELRO ||
              (segment.p_type == PT_LOAD && ((segment.p_flags & PF_W) == 0 || !has_relro))) &&
             module.bytes_of(segment).contains(at);
    });
  };
  return find_module(holds).has_value();
}

bool is_in_c_library(Address at) {
  static const std::optional<Module> library = find_module(
      [](const Module &module) { return std::string_view(module.path).ends_with("/libc.so.6"); });
  return library && !library->data_around(at).empty();
}

bool is_in_executable(Interval bytes) {
  static const Module executable = *find_module([](const Module &) { return true; });
  bool is_writable = false;
  for (const Segment &segment : executable.segments) {
    const Interval place = executable.bytes_of(segment);
    if (segment.p_type == PT_GNU_RELRO && place.overlaps(bytes))
      return false;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0 && place.contains(bytes))
      is_writable = true;
  }
  return is_writable;
}

} // namespace weft::detail
