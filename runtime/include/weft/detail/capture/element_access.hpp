// Elements that the runtime loads in its own way, whatever kind of array they belong to.
#ifndef WEFT_DETAIL_CAPTURE_ELEMENT_ACCESS_HPP
#define WEFT_DETAIL_CAPTURE_ELEMENT_ACCESS_HPP

#include <weft/detail/capture/arguments.hpp>

namespace weft::detail {

/// A number of any type. Once the body is inlined, its size is a constant and its bytes are a
/// register.
struct HeldNumber {
  alignas(8) unsigned char bytes[8];
  void *home;
  int size;

  WEFT_HOST_DEVICE WEFT_INLINE void write_back() const {
    write_back_if<std::uint8_t>();
    write_back_if<std::uint16_t>();
    write_back_if<std::uint32_t>();
    write_back_if<std::uint64_t>();
  }

  template <class Word> WEFT_HOST_DEVICE WEFT_INLINE Word get() const {
    Word word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word;
  }
  template <class Word> WEFT_HOST_DEVICE WEFT_INLINE void set(Word word) {
    __builtin_memcpy(bytes, &word, sizeof word);
  }

private:
  template <class Word> WEFT_HOST_DEVICE WEFT_INLINE void write_back_if() const {
    if (size == sizeof(Word))
      *static_cast<Word *>(home) = get<Word>();
  }
};

/// The body's parameter. The flags, and whether there are numbers, are constants in each variant.
struct ElementAccess {
  bool is_read_only;
  /// The body only calls `fetch` for each held element.
  bool is_fetching;
  HeldNumber *numbers;

  /// nvcc would copy a constant aggregate from memory, and lose its values.
  WEFT_HOST_DEVICE WEFT_INLINE ElementAccess(bool read_only, bool fetching, HeldNumber *held)
      : is_read_only(read_only), is_fetching(fetching), numbers(held) {}

  template <class T> WEFT_HOST_DEVICE WEFT_INLINE T load(const T &element) const {
    return is_read_only ? detail::load_read_only(&element) : element;
  }

  template <class T> WEFT_HOST_DEVICE WEFT_INLINE void fetch(int number, const T &element) const {
    numbers[number].set(element);
    numbers[number].home = const_cast<T *>(&element);
    numbers[number].size = sizeof(T);
  }

  template <class T> WEFT_HOST_DEVICE WEFT_INLINE T &held(int number, T &element) const {
    return numbers != nullptr ? *reinterpret_cast<T *>(numbers[number].bytes) : element;
  }
};

/// An element that an iteration updates, or else an operand of a tile.
struct Held {
  /// A bit for each axis along which it stays the same.
  unsigned shared_along = 0;
  /// The next step's is adjacent to it.
  bool along_steps = false;
};

/// A variant whose held elements are in `numbers`.
template <class Variant> struct Holding : Variant {
  bool is_fetching;
  HeldNumber *numbers;
};

/// The capture and the argument that lead to that parameter.
template <Held... Each> struct ElementAccessArg {
  static constexpr int count = sizeof...(Each);

  /// Bit `n` tells whether element `n` has the property.
  static constexpr unsigned shared_along(int axis) {
    [[maybe_unused]] int number = 0;
    unsigned bits = 0;
    ((bits |= (Each.shared_along >> axis & 1U) << number++), ...);
    return bits;
  }
  static constexpr unsigned along_steps() {
    [[maybe_unused]] int number = 0;
    unsigned bits = 0;
    ((bits |= unsigned{Each.along_steps} << number++), ...);
    return bits;
  }

  template <class Binder> void declare(Binder & /*binder*/) const {}
  template <class Binder> ElementAccessArg bind(const Binder & /*binder*/) const { return {}; }

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE ElementAccess open([[maybe_unused]] const Variant &variant) const {
    if constexpr (requires { variant.numbers; })
      return {Variant::read_only, variant.is_fetching, variant.numbers};
    else
      return {Variant::read_only, false, nullptr};
  }
};

template <Held... Each> ElementAccessArg<Each...> element_access() { return {}; }

template <class... Args> struct FindElementAccess : ElementAccessArg<> {
  static constexpr bool exists = false;
};
template <class First, class... Rest>
struct FindElementAccess<First, Rest...> : FindElementAccess<Rest...> {};
template <Held... Each, class... Rest>
struct FindElementAccess<ElementAccessArg<Each...>, Rest...> : ElementAccessArg<Each...> {
  static constexpr bool exists = true;
};

/// That of a kernel's captures or arguments.
template <class Arguments> struct ElementAccessIn;
template <class... Args> struct ElementAccessIn<Tuple<Args...>> : FindElementAccess<Args...> {};

} // namespace weft::detail

#endif
