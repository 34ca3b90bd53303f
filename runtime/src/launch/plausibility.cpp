#include "launch/plausibility.hpp"

#include "heap/arena.hpp"
#include "launch/reach.hpp"

namespace weft::detail {
namespace {

bool is_live(Address value) {
  if (!may_be_address(value))
    return false;
  const Location place = locate(value);
  return place.is_foreign() || place.extent.kind != Extent::Kind::none;
}

} // namespace

/// For subscripts from 1, a pointer may lie just before a mapping.
bool is_pointer(Address value) {
  return may_be_address(value) && (is_live(value) || arena::contains(value) || is_mapped(value) ||
                                   is_mapped(value + page_bytes()));
}

bool is_plausible(Address object, const UsePlan &plan) {
  return std::ranges::any_of(
             plan.edges,
             [&](const UsePlan::Edge &edge) {
               return edge.layout->slots > 0 &&
                      is_live(load_word(object + edge.offset + edge.layout->first_slot));
             }) ||
         std::ranges::all_of(plan.slots, [&](Slot slot) {
           const Address value = load_word(object + slot.at());
           return value == 0 || is_pointer(value);
         });
}

bool is_border(Address at, Address object, const UsePlan &plan) {
  const std::size_t size = plan.layout->bytes;
  const std::size_t offset =
      at >= object ? (at - object) % size : size - 1 - (object - 1 - at) % size;
  return !slots_within(plan.slots, Interval{offset, offset + 1}.rounded_out(sizeof(Address)))
              .empty();
}

bool holds_pointer(Address object, const UsePlan &plan) {
  return std::ranges::any_of(plan.slots,
                             [&](Slot slot) { return is_pointer(load_word(object + slot.at())); });
}

} // namespace weft::detail
