#include "launch/use_plan.hpp"

#include "launch/parts.hpp"

#include <deque>
#include <map>
#include <ranges>
#include <string_view>
#include <unordered_map>

namespace weft::detail {
namespace {

using Kind = TypeLayout::Kind;

constexpr unsigned accesses = use::read | use::write;
constexpr std::string_view indirection = "*";

/// A trie of the paths.
struct Place {
  unsigned bits = 0;
  std::map<std::string_view, Place> beneath;
  std::optional<std::size_t> use{};

  [[nodiscard]] Place *find(std::string_view step) {
    const auto entry = beneath.find(step);
    return entry != beneath.end() ? &entry->second : nullptr;
  }

  void absorb(Place other) {
    bits = ((bits | other.bits) & ~use::single) | (bits & other.bits & use::single);
    for (auto &[step, place] : other.beneath) {
      if (Place *own = find(step))
        own->absorb(std::move(place));
      else
        beneath.emplace(step, std::move(place));
    }
  }

  /// The bits of this place, and of its members at any depth. Following a pointer reads it.
  [[nodiscard]] unsigned bits_within() const {
    unsigned all = bits;
    for (const auto &[step, place] : beneath)
      all |= step == indirection ? use::read : place.bits_within();
    return all;
  }
};

Place trie_of(Uses uses) {
  Place root;
  if (uses.size() == 0)
    root.bits = accesses | use::deep;
  for (const Use &use : uses) {
    Place *place = &root;
    for (const auto step : std::views::split(std::string_view(use.path), '.'))
      place = &place->beneath[{step.begin(), step.end()}];
    place->bits |= use.bits;
    place->use = &use - uses.begin();
  }
  return root;
}

class Planner {
public:
  Planner(std::deque<UsePlan> &plans, Uses uses) : plans_(plans), root_(trie_of(uses)) {}

  const UsePlan &run(const char *name, const TypeLayout &layout) {
    const UsePlan *plan = nullptr;
    do {
      made_.clear();
      repeats_.clear();
      plan = &make(layout, &root_, 0, name);
      // Each turn moves uses nearer to the root.
      if (!repeats_.empty()) {
        const auto [from, to] = repeats_.front();
        to->absorb({(from->bits & ~(use::repeats | use::single)) | (to->bits & use::single),
                    std::exchange(from->beneath, {})});
        from->bits &= use::repeats | use::single;
      }
    } while (!repeats_.empty());
    return *plan;
  }

private:
  /// A position within one object.
  struct Cursor {
    Place *place;
    std::size_t offset;
    /// What is done to an object around it, and to everything from here on.
    unsigned covering;
    unsigned inherited;
    std::string name;
    std::vector<UsePlan::Part> guards;
  };

  struct Open {
    UsePlan *plan;
    Place *place;
  };

  const UsePlan &make(const TypeLayout &declared, Place *place, unsigned inherited,
                      const std::string &name) {
    const unsigned bits = place != nullptr ? place->bits : 0;
    const bool is_downcast = (bits & use::derived) != 0 && declared.derived != nullptr;
    const TypeLayout &layout = is_downcast ? declared.derived() : declared;
    if ((bits & use::repeats) != 0) {
      if (const UsePlan *earlier = repeat(layout, *place, inherited))
        return *earlier;
      inherited = accesses;
    }

    UsePlan *&known = made_[{&declared, place, inherited}];
    if (known != nullptr)
      return close_cycle(*known);
    UsePlan &plan = *(known = &plans_.emplace_back());
    plan.layout = &layout;
    plan.name = name;
    if (is_downcast) {
      constexpr Address anywhere = Address{1} << 32U;
      plan.shift =
          static_cast<std::ptrdiff_t>(address(declared.downcast(bytes_at(anywhere))) - anywhere);
    }
    const unsigned within = inherited | (place != nullptr ? place->bits_within() : 0);
    plan.is_used = (within & (accesses | use::single | use::derived | use::deep)) != 0;
    plan.is_written = (within & use::write) != 0;
    plan.excludes_constants = (within & use::no_constant) != 0;
    plan.is_compared = (root_.bits & use::compared) != 0;
    plan.may_be_compared =
        plan.is_compared || (root_.bits_within() & use::deep) != 0 || inherited != 0;

    open_.push_back({&plan, place});
    visit(plan, layout, {place, 0, inherited, inherited, name, {}});
    open_.pop_back();
    std::ranges::sort(plan.slots);
    std::ranges::sort(plan.used_slots);
    return plan;
  }

  const UsePlan *repeat(const TypeLayout &layout, Place &place, unsigned inherited) {
    const auto earlier = std::ranges::find_if(open_.rbegin(), open_.rend(), [&](const Open &each) {
      return each.plan->layout == &layout;
    });
    if (earlier == open_.rend() || earlier->place == nullptr || inherited != 0)
      return nullptr;
    if (!place.beneath.empty() || (place.bits & ~(use::repeats | use::single)) != 0)
      repeats_.emplace_back(&place, earlier->place);
    return &close_cycle(*earlier->plan);
  }

  const UsePlan &close_cycle(UsePlan &plan) {
    if (std::ranges::find(open_, &plan, &Open::plan) != open_.end())
      plan.is_recursive = true;
    return plan;
  }

  void visit(UsePlan &plan, const TypeLayout &layout, Cursor at) {
    if (at.place != nullptr) {
      at.covering |= at.place->bits & accesses;
      at.inherited |= (at.place->bits & use::deep) != 0 ? at.place->bits & accesses : 0;
    }
    if (layout.kind == Kind::record)
      visit_record(plan, layout, std::move(at));
    else if (layout.kind == Kind::opaque)
      visit_opaque(plan, layout, at);
    else if (layout.kind != Kind::plain)
      visit_handle(plan, layout, at);
  }

  void visit_record(UsePlan &plan, const TypeLayout &layout, Cursor at) {
    if (layout.has_parts != nullptr)
      at.guards.push_back({&layout, at.offset});
    auto parts = parts_.find(&layout);
    if (parts == parts_.end())
      parts = parts_.emplace(&layout, parts_of(layout)).first;
    for (const RecordPart &part : parts->second) {
      Cursor inner = at;
      if (part.name != nullptr) {
        inner.place = at.place != nullptr ? at.place->find(part.name) : nullptr;
        inner.name.append(".").append(part.name);
      } else if (part.is_state) {
        inner.place = nullptr;
        inner.inherited = at.place != nullptr || at.covering != 0 ? use::read : 0;
      }
      for (std::size_t i = 0; i < part.count; ++i) {
        inner.offset = at.offset + part.offset + i * part.layout->bytes;
        visit(plan, *part.layout, inner);
      }
    }
  }

  void visit_opaque(UsePlan &plan, const TypeLayout &layout, const Cursor &at) {
    static constexpr TypeLayout bytes;
    const bool has_paths = at.place != nullptr && !at.place->beneath.empty();
    if ((at.covering & use::write) != 0)
      plan.stored_arrays.push_back({&layout, at.offset});
    if (const unsigned bits = has_paths ? accesses : at.inherited; bits != 0)
      plan.edges.push_back(
          {{&layout, at.offset}, &make(bytes, nullptr, bits, at.name), false, false, at.guards});
  }

  void visit_handle(UsePlan &plan, const TypeLayout &layout, const Cursor &at) {
    for (std::size_t i = 0; i < layout.slots; ++i)
      plan.slots.emplace_back(at.offset + layout.first_slot + i * layout.slot_stride,
                              layout.kind == Kind::array);
    if (at.place != nullptr || (at.covering | at.inherited) != 0)
      plan.used_slots.insert(plan.used_slots.end(), plan.slots.end() - std::ptrdiff_t(layout.slots),
                             plan.slots.end());
    if ((at.covering & use::write) != 0) {
      plan.stores_pointers = true;
      if (layout.kind == Kind::array)
        plan.stored_arrays.push_back({&layout, at.offset});
    }
    Place *const behind = at.place != nullptr ? at.place->find(indirection) : nullptr;
    if (behind == nullptr && at.inherited == 0)
      return;
    const unsigned inherited =
        layout.target_is_constant && at.inherited != 0 ? use::read : at.inherited;
    const bool is_single =
        layout.kind == Kind::reference || (at.inherited == 0 && (behind->bits & use::single) != 0);
    plan.edges.push_back({{&layout, at.offset},
                          &make(layout.target(), behind, inherited, at.name),
                          is_single,
                          behind != nullptr && (behind->bits & use::beyond) != 0,
                          at.guards,
                          behind != nullptr ? behind->use : std::nullopt});
  }

  std::deque<UsePlan> &plans_;
  Place root_;
  std::map<std::tuple<const TypeLayout *, const Place *, unsigned>, UsePlan *> made_;
  std::map<const TypeLayout *, std::vector<RecordPart>> parts_;
  std::vector<Open> open_;
  /// Places whose uses belong to an earlier one too.
  std::vector<std::pair<Place *, Place *>> repeats_;
};

/// The strings are literals, so their addresses stand for them.
struct Request {
  const char *name;
  const TypeLayout *layout;
  std::vector<Use> uses;
  const UsePlan *plan;
};

} // namespace

const UsePlan &plan_for(const char *name, const TypeLayout &layout, Uses uses) {
  static auto &plans = *new std::deque<UsePlan>;
  static auto &requests = *new std::unordered_multimap<std::size_t, Request>;

  std::size_t hash = address(name) * 31 + address(&layout);
  for (const Use &use : uses)
    hash = hash * 31 + address(use.path) + use.bits;
  const auto [first, last] = requests.equal_range(hash);
  for (const auto &[key, known] : std::ranges::subrange(first, last)) {
    if (known.name == name && known.layout == &layout &&
        std::ranges::equal(known.uses, uses, [](const Use &a, const Use &b) {
          return a.path == b.path && a.bits == b.bits;
        }))
      return *known.plan;
  }
  const UsePlan &plan = Planner(plans, uses).run(name, layout);
  requests.emplace(hash, Request{name, &layout, uses, &plan});
  return plan;
}

} // namespace weft::detail
