// The search phase of the Itanium C++ ABI's unwinding, which finds a handler and runs nothing.
#include <weft/detail/library/handlers.hpp>

#include "heap/interval.hpp"

#include <weft/error.hpp>

#include <cstring>
#include <optional>
#include <stdexcept>
#include <typeinfo>
#include <unwind.h>
#include <variant>

namespace weft::detail {
namespace {

/// DWARF's pointer encodings.
enum Encoding : unsigned char {
  uleb128 = 0x01,
  udata2 = 0x02,
  udata4 = 0x03,
  sleb128 = 0x09,
  sdata2 = 0x0a,
  sdata4 = 0x0b,
  format_bits = 0x0f,
  relative = 0x10,
  indirect = 0x80,
  omitted = 0xff
};

/// Reads a function's table of call sites and handlers.
class Reader {
public:
  explicit Reader(Address at) : at_(at) {}

  [[nodiscard]] Address at() const { return at_; }
  unsigned byte() { return fixed<unsigned char>(); }

  Address read(unsigned encoding) {
    const Address start = at_;
    Address value = number(encoding & format_bits);
    if (value != 0 && (encoding & relative) != 0)
      value += start;
    return value != 0 && (encoding & indirect) != 0 ? Reader(value).fixed<Address>() : value;
  }

  static std::size_t size_of(unsigned encoding) {
    switch (encoding & format_bits) {
    case udata2:
    case sdata2:
      return 2;
    case udata4:
    case sdata4:
      return 4;
    default:
      return sizeof(Address);
    }
  }

private:
  template <class T> T fixed() {
    T value = 0;
    std::memcpy(&value, bytes_at(at_), sizeof value);
    at_ += sizeof value;
    return value;
  }

  Address variable(bool is_signed) {
    Address value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const Address next = byte();
      value |= (next & 0x7fU) << shift;
      if ((next & 0x80U) == 0)
        return is_signed && (next & 0x40U) != 0 ? value - (Address{0x80} << shift) : value;
    }
  }

  Address number(unsigned format) {
    switch (format) {
    case uleb128:
    case sleb128:
      return variable(format == sleb128);
    case udata2:
      return fixed<std::uint16_t>();
    case sdata2:
      return fixed<std::int16_t>();
    case udata4:
      return fixed<std::uint32_t>();
    case sdata4:
      return fixed<std::int32_t>();
    default:
      return fixed<Address>();
    }
  }

  Address at_;
};

/// Null stands for `...`.
bool catches_from_kernel(const std::type_info *caught) {
  return caught == nullptr ||
         std::ranges::any_of(
             std::initializer_list<const std::type_info *>{
                 &typeid(std::exception), &typeid(std::bad_alloc),
                 &typeid(std::bad_optional_access), &typeid(std::bad_variant_access),
                 &typeid(std::logic_error), &typeid(std::domain_error),
                 &typeid(std::invalid_argument), &typeid(std::length_error),
                 &typeid(std::out_of_range), &typeid(std::runtime_error), &typeid(std::range_error),
                 &typeid(std::overflow_error), &typeid(std::underflow_error)},
             [&](const std::type_info *thrown) { return *thrown == *caught; });
}

enum class Outcome : unsigned char { passes, is_caught, terminates };

/// The types lie before `types_end`, and an action names one by its distance from there.
Outcome follow_actions(Address action, Address types_end, unsigned type_encoding) {
  while (true) {
    Reader record(action);
    if (const auto filter = static_cast<Index>(record.read(sleb128)); filter > 0) {
      const Address type =
          Reader(types_end - (filter * Reader::size_of(type_encoding))).read(type_encoding);
      if (catches_from_kernel(reinterpret_cast<const std::type_info *>(bytes_at(type))))
        return Outcome::is_caught;
    }
    const Address link = record.at();
    const Address step = record.read(sleb128);
    if (step == 0)
      return Outcome::passes;
    action = link + step;
  }
}

/// What becomes of an exception from the call at `offset` in a function with this `table`.
Outcome outcome_at(Address table, Address offset) {
  Reader header(table);
  if (const unsigned pad_encoding = header.byte(); pad_encoding != omitted)
    header.read(pad_encoding);
  const unsigned type_encoding = header.byte();
  Address types_end = type_encoding != omitted ? header.read(uleb128) : 0;
  types_end += header.at();
  const unsigned encoding = header.byte();
  Address actions = header.read(uleb128);
  actions += header.at();
  for (Reader sites = header; sites.at() < actions;) {
    const Address start = sites.read(encoding);
    const Address length = sites.read(encoding);
    const Address pad = sites.read(encoding);
    const Address action = sites.read(uleb128);
    if (start <= offset && offset < start + length)
      return pad == 0 || action == 0
                 ? Outcome::passes
                 : follow_actions(actions + action - 1, types_end, type_encoding);
  }
  return Outcome::terminates;
}

_Unwind_Reason_Code search_frame(_Unwind_Context *frame, void *result) {
  const Address table = address(_Unwind_GetLanguageSpecificData(frame));
  if (table == 0)
    return _URC_NO_REASON;
  int is_at_call = 0;
  const Address next = _Unwind_GetIPInfo(frame, &is_at_call);
  Outcome &outcome = *static_cast<Outcome *>(result);
  outcome = outcome_at(table, next - (is_at_call != 0 ? 0 : 1) - _Unwind_GetRegionStart(frame));
  return outcome == Outcome::passes ? _URC_NO_REASON : _URC_NORMAL_STOP;
}

} // namespace

void require_no_handler(const Site &site) {
  Outcome outcome = Outcome::passes;
  _Unwind_Backtrace(search_frame, &outcome);
  if (outcome == Outcome::is_caught)
    fail(site,
         "it may throw, and a GPU cannot bring the exception to the handler around this call; "
         "use an unchecked access, report through a reducer, or mark the loop 'weft::host'");
}

} // namespace weft::detail
