// Records what a walk takes for pointers, and what for numbers.
#include "heap/large_blocks.hpp"
#include "launch/plausibility.hpp"
#include "launch/walker.hpp"

namespace weft::detail {

bool Walker::note_origin(const Location &place, const UsePlan &plan, Trust trust) {
  const bool is_origin = !plan.slots.empty() && !place.is_foreign() &&
                         (trust < Trust::likely || plan.stores_pointers ||
                          (place.extent.bytes.contains({place.at, place.at + plan.layout->bytes}) &&
                           is_plausible(place.at, plan)));
  if (is_origin)
    reach_.claims.origins.push_back(place.at);
  if (is_origin && trust == Trust::sure)
    reach_.claims.sure_origins.push_back(place.at);
  return is_origin;
}

void Walker::note_guess(const Location &place, Guess guess, Interval bytes, Guess::Side side) {
  const bool is_certain = guess.trust < Trust::likely &&
                          bytes == Interval{guess.origin, guess.origin + guess.plan->layout->bytes};
  // Stale words lead into the mappings of libraries, where one guess would only meet another.
  const bool is_stale =
      guess.trust >= Trust::guessed && place.extent.kind == Extent::Kind::mappings;
  if (is_certain || is_stale || bytes.empty() || guess.plan->slots.empty())
    return;
  guess.bytes = bytes;
  guess.side = side;
  reach_.claims.guesses.add(guess);
}

void Walker::note_numbers(const Location &place, Interval bytes, const UsePlan &plan, Trust trust,
                          bool is_open) {
  const std::size_t size = plan.layout->bytes;
  const Likeness likeness = plan.layout->likeness;
  if (!plan.is_used || place.is_foreign() || bytes.empty() || likeness == Likeness::none ||
      size == plan.slots.size() * sizeof(Address))
    return;
  const bool are_sure = trust == Trust::sure && (!is_open || deferred_ != nullptr);
  const bool are_wide = likeness == Likeness::by_design && plan.slots.empty();
  const Numbers numbers{.bytes = bytes,
                        .name = plan.name.c_str(),
                        .is_open = is_open,
                        .are_wide = are_wide,
                        .are_sure = are_sure,
                        .plan = plan.slots.empty() ? nullptr : &plan,
                        .lead = is_open && !are_wide ? size : 0,
                        .fit_addresses = size >= sizeof(Address),
                        .least_in_word = likeness == Likeness::by_design ? sizeof(Address)
                                         : size == sizeof(int)           ? size
                                                                         : 1};
  // Characters may be the bytes of any object. Among many raw pointers, some may dangle: their
  // numbers take a word only if there are enough for one to equal an address by chance.
  if (size > 1 && (are_sure || (trust <= Trust::likely && plan.slots.empty() &&
                                place.extent.bytes.size() >= large_blocks::min_bytes)))
    reach_.claims.numbers.add(numbers);
  else if (trust != Trust::stray)
    reach_.claims.possible_numbers.add(numbers);
}

} // namespace weft::detail
