// Tells the runtime where a type keeps its pointers, and what they lead to.
#ifndef WEFT_DETAIL_CAPTURE_LAYOUT_HPP
#define WEFT_DETAIL_CAPTURE_LAYOUT_HPP

#include <weft/array.hpp>
#include <weft/detail/base/containers.hpp>
#include <weft/detail/base/scalar.hpp>

namespace weft::detail {

template <class T> WEFT_INLINE const void *address_of(const T &object) {
  // No named cast drops `__restrict__` under nvcc.
  return (const void *)__builtin_addressof(object); // NOLINT(google-readability-casting)
}

/// How likely the bytes of a type's values are to be those of an address.
enum class Likeness : unsigned char {
  /// Only a subnormal `double` is.
  none,
  by_chance,
  /// An integer that can hold an address, or a class of such.
  by_design
};

template <class T> constexpr Likeness likeness_of() {
  using Scalar = std::remove_all_extents_t<T>;
  if constexpr (std::is_same_v<Scalar, double>)
    return Likeness::none;
  else if constexpr (!std::is_object_v<Scalar> || !Complete<Scalar>)
    return Likeness::by_chance;
  else
    return alignof(Scalar) >= sizeof(void *) && std::has_unique_object_representations_v<Scalar>
               ? Likeness::by_design
               : Likeness::by_chance;
}

struct TypeLayout;
class PartList;
/// A function, because a type may lead to itself.
using LayoutSource = const TypeLayout &(*)();

/// What a handle refers to.
struct Elements {
  const void *first;
  std::size_t count;
  std::size_t capacity;
};

struct TypeLayout {
  enum class Kind : unsigned char {
    /// It leads nowhere.
    plain,
    /// It has parts: a class, a fixed array, or an optional value.
    record,
    /// To an unknown number of objects, or to none.
    pointer,
    reference,
    /// A container or view that knows its size.
    sequence,
    array,
    /// A class whose parts cannot be listed, and may include Arrays.
    opaque
  };

  Kind kind = Kind::plain;
  Likeness likeness = Likeness::by_chance;
  std::size_t bytes = 1;

  /// Record: names the parts of an object that was never constructed.
  void (*list)(const void *dummy, PartList &parts) = nullptr;
  /// Null if the parts always exist.
  bool (*has_parts)(const void *object) = nullptr;

  /// The kinds from `pointer` to `array`: their pointers, and what those lead to.
  std::size_t first_slot = 0;
  std::size_t slots = 0;
  std::size_t slot_stride = sizeof(void *);
  LayoutSource target = nullptr;
  bool target_is_constant = false;
  Elements (*elements)(const void *object) = nullptr;
  const StorageHandle *(*handle)(const void *array) = nullptr;

  /// For a `Base<Derived>`.
  LayoutSource derived = nullptr;
  const void *(*downcast)(const void *base) = nullptr;
};

/// Collects the parts of a record. A part without a name adds no step to a path of uses.
class PartList {
public:
  void add(const char *name, const void *part, const TypeLayout &layout, std::size_t count = 1);
  /// `value` is what the dummy's reference holds, which tells where it lies.
  void add_reference(const char *name, const void *value, const TypeLayout &layout);
  /// A part that every use of its owner reads.
  void add_state(const void *part, const TypeLayout &layout);

protected:
  PartList() = default;
};

template <class T, class Base>
concept DerivesFrom = Complete<T> && std::is_base_of_v<Base, T>;

/// The first of `Ts` that derives from `Base`, or else `Base`.
template <class Base, class... Ts> struct FirstDerived : std::type_identity<Base> {};
template <class Base, class T, class... Ts>
struct FirstDerived<Base, T, Ts...>
    : std::conditional_t<DerivesFrom<T, Base>, std::type_identity<T>, FirstDerived<Base, Ts...>> {};

/// For templates of other shapes than those below, weftc adds the member `weft_derived`.
template <class T> struct NamedDerived : std::type_identity<T> {};
template <class T>
  requires requires { typename T::weft_derived; }
struct NamedDerived<T> : FirstDerived<T, typename T::weft_derived> {};

template <class T> struct DerivedOf : NamedDerived<T> {};
template <template <class...> class C, class... Ts>
struct DerivedOf<C<Ts...>> : FirstDerived<C<Ts...>, Ts...> {};
template <template <class, auto, class...> class C, class T, auto V, class... Ts>
struct DerivedOf<C<T, V, Ts...>> : FirstDerived<C<T, V, Ts...>, T, Ts...> {};

/// Describes types. A class takes part by naming its members in a function
/// `void weft_members(Members &) const`. weftc adds that only in the files whose kernels need it,
/// so `File` keeps the linker from taking one file's description of a class for another's.
template <class File> class MembersIn {
public:
  template <class Base> void base(const Base &object) { member(nullptr, object); }

  template <class T> void member(const char *name, const T &value) {
    if constexpr (leads_elsewhere<Unrestricted<T>>())
      parts_.add(name, address_of(value), layout_of<Unrestricted<T>>());
  }

  template <class T, class Owner> void reference(const char *name, T &target, const Owner &) {
    if constexpr (std::is_object_v<T>)
      parts_.add_reference(name, address_of(target), stored<T &>());
  }

  template <class As, class T> void state(const T &value) {
    parts_.add_state(address_of(value), layout_of<As>());
  }

  template <class T> static const TypeLayout &layout_of() { return stored<std::remove_cv_t<T>>(); }

  /// Whether a `T` may refer to memory outside its own bytes.
  template <class T> static constexpr bool leads_elsewhere() {
    using Plain = std::remove_cv_t<T>;
    if constexpr (is_fixed_array<Plain>)
      return sizeof(Plain) > 1 && leads_elsewhere<FixedElement<Plain>>();
    else
      return kind_of<Plain>() != Kind::plain;
  }

private:
  using Kind = TypeLayout::Kind;
  template <class T> using FixedElement = Unrestricted<decltype(std::declval<T &>()[0])>;

  template <class T>
  static constexpr bool has_members =
      requires(const T &object, MembersIn &members) { object.weft_members(members); };

  explicit MembersIn(PartList &parts) : parts_(parts) {}

  template <class T> static const TypeLayout &stored() {
    static constexpr TypeLayout layout = describe<T>();
    return layout;
  }

  template <class T> static constexpr Kind kind_of() {
    if constexpr (std::is_reference_v<T>)
      return Kind::reference;
    else if constexpr (std::is_pointer_v<T>)
      return std::is_function_v<std::remove_pointer_t<T>> ? Kind::plain : Kind::pointer;
    else if constexpr (is_fixed_array<T>)
      return leads_elsewhere<T>() ? Kind::record : Kind::plain;
    else if constexpr (!std::is_class_v<T> || !Complete<T>)
      return Kind::plain;
    else if constexpr (is_array<T>)
      return Kind::array;
    else if constexpr (has_members<T> || PairLike<T> || IsTuple<T>::value || OptionalLike<T>)
      return Kind::record;
    else if constexpr (VectorLike<T> || is_span<T> || StringLike<T> || is_initializer_list<T>)
      return Kind::sequence;
    else if constexpr (SmartPointerLike<T> || PointerIterator<T> || is_strided_iterator<T>)
      return Kind::pointer;
    else if constexpr (ReferenceWrapperLike<T>)
      return Kind::reference;
    else
      return std::is_trivially_destructible_v<T> ? Kind::plain : Kind::opaque;
  }

  template <class T> static constexpr TypeLayout describe() {
    constexpr Kind kind = kind_of<T>();
    TypeLayout layout{kind, likeness_of<T>()};
    if constexpr (std::is_reference_v<T>)
      layout.bytes = sizeof(void *);
    else if constexpr (std::is_object_v<T> && Complete<T>)
      layout.bytes = sizeof(T);

    if constexpr (kind == Kind::record) {
      layout.list = list<T>;
      if constexpr (OptionalLike<T> && !has_members<T>)
        layout.has_parts = has_value<T>;
    } else if constexpr (kind >= Kind::pointer && kind <= Kind::array) {
      describe_handle<T>(layout);
    }
    if constexpr (std::is_class_v<T> && Complete<T>) {
      using Derived = typename DerivedOf<T>::type;
      if constexpr (!std::is_same_v<Derived, T>) {
        layout.derived = layout_of<Derived>;
        layout.downcast = downcast<T, Derived>;
      }
    }
    return layout;
  }

  template <class T> static constexpr void describe_handle(TypeLayout &layout) {
    using Handle = std::conditional_t<std::is_reference_v<T>, std::remove_reference_t<T> *, T>;
    using Target = std::remove_pointer_t<decltype(first_of(std::declval<Handle &>()))>;
    layout.target = layout_of<Target>;
    // A constant class may have mutable members.
    layout.target_is_constant =
        std::is_const_v<Target> && (!std::is_class_v<Target> || is_array<T>);
    layout.slots = VectorLike<Handle> ? 3 : 1;
    // These come after an allocator, a deleter or a length.
    if constexpr (VectorLike<Handle> || requires { typename Handle::deleter_type; } ||
                  (StringLike<Handle> && std::is_trivially_destructible_v<Handle>))
      layout.first_slot = layout.bytes - layout.slots * sizeof(void *);
    // A debug vector ends with a size of its own.
    if constexpr (DebugVector<Handle>)
      layout.first_slot -= sizeof(std::size_t);
    if constexpr (BitVectorLike<Handle>)
      describe_bits<Handle>(layout);
    else if constexpr (kind_of<T>() >= Kind::sequence)
      layout.elements = elements<T>;
    if constexpr (is_array<T>)
      layout.handle = handle<T>;
  }

  /// The elements of a `std::vector<bool>` are its words. libstdc++ keeps two iterators, each a
  /// pointer and an offset, and the end of the storage; libc++ a pointer and two sizes.
  template <class T> static constexpr void describe_bits(TypeLayout &layout) {
    constexpr std::size_t iterators = 5 * sizeof(void *);
    layout.first_slot = sizeof(T) >= iterators ? sizeof(T) - iterators : 0;
    layout.slots = sizeof(T) >= iterators ? 3 : 1;
    layout.slot_stride = 2 * sizeof(void *);
    layout.elements = words<T>;
  }

  template <class T> static Elements words(const void *object) {
    constexpr std::size_t width = 8 * sizeof(std::size_t);
    const T &bits = as<T>(object);
    return {first_of(bits), (bits.size() + width - 1) / width, bits.capacity() / width};
  }

  template <class T> static auto first_of(T &handle) {
    using Plain = std::remove_cv_t<T>;
    if constexpr (is_array<Plain>)
      return ArrayAccess::view(handle).data;
    else if constexpr (BitVectorLike<Plain>)
      return first_word(handle.begin());
    else if constexpr (requires { std::data(handle); })
      return std::data(handle);
    else if constexpr (SmartPointerLike<Plain>)
      return handle.get();
    else if constexpr (ReferenceWrapperLike<Plain>)
      return __builtin_addressof(handle.get());
    else if constexpr (std::is_pointer_v<Plain>)
      return handle;
    else
      return __builtin_addressof(*handle);
  }

  template <class Iterator> static std::size_t *first_word(const Iterator &start) {
    std::size_t *word = nullptr;
    __builtin_memcpy(static_cast<void *>(&word), address_of(start), sizeof word);
    return word;
  }

  template <class T> static const T &as(const void *object) {
    return *static_cast<const T *>(object);
  }

  template <class T> static Elements elements(const void *object) {
    const T &handle = as<T>(object);
    const auto *first =
        const_cast<const void *>(static_cast<const volatile void *>(first_of(handle)));
    if constexpr (is_array<T>) {
      const auto count = static_cast<std::size_t>(ArrayAccess::view(handle).span());
      return {first, count, count};
    } else if constexpr (VectorLike<T>) {
      return {first, detail::usable_size(handle), handle.capacity()};
    } else {
      const std::size_t count = handle.size() + (requires { handle.c_str(); } ? 1 : 0);
      return {first, count, count};
    }
  }

  template <class T> static const StorageHandle *handle(const void *array) {
    return &ArrayAccess::handle(as<T>(array));
  }
  template <class T> static bool has_value(const void *object) { return as<T>(object).has_value(); }

  /// Unlike static_cast, this cast also works from a private base.
  template <class T, class Derived> static const void *downcast(const void *base) {
    return (const Derived *)static_cast<const T *>(base); // NOLINT(google-readability-casting)
  }

  template <class T> static void list(const void *dummy, PartList &parts) {
    MembersIn members(parts);
    if constexpr (has_members<T>) {
      as<T>(dummy).weft_members(members);
    } else if constexpr (is_fixed_array<T>) {
      parts.add(nullptr, dummy, layout_of<FixedElement<T>>(), sizeof(T) / sizeof(FixedElement<T>));
    } else if constexpr (PairLike<T>) {
      members.part<typename T::first_type>("first", as<T>(dummy).first);
      members.part<typename T::second_type>("second", as<T>(dummy).second);
    } else if constexpr (IsTuple<T>::value) {
      members.list_tuple(as<T>(dummy), std::make_index_sequence<std::tuple_size_v<T>>());
    } else {
      parts.add(nullptr, dummy, layout_of<typename T::value_type>());
    }
  }

  template <class Declared, class T> void part(const char *name, T &value) {
    if constexpr (std::is_reference_v<Declared>)
      reference(name, value, 0);
    else
      member(name, value);
  }

  template <class T, std::size_t... I>
  void list_tuple([[maybe_unused]] const T &tuple, std::index_sequence<I...> /*positions*/) {
    (part<std::tuple_element_t<I, T>>("element", get<I>(tuple)), ...);
  }

  PartList &parts_;
};

namespace {
struct ThisFile {};
} // namespace
using Members = MembersIn<ThisFile>;

} // namespace weft::detail

#endif
