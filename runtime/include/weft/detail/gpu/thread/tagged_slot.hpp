// Hands values to other blocks and to the host without a fence. Each 32-bit word travels in one
// 64-bit store together with a tag, so a reader that sees the launch's tag has the word too, and
// slots need no clearing between launches.
#ifndef WEFT_DETAIL_GPU_THREAD_TAGGED_SLOT_HPP
#define WEFT_DETAIL_GPU_THREAD_TAGGED_SLOT_HPP

#include <weft/detail/arch/intrinsics.hpp>
#include <weft/detail/arch/words.hpp>
#include <weft/detail/gpu/tuning.hpp>

namespace weft::detail::gpu {

WEFT_GPU_INLINE void publish_word(std::uint64_t *slot, unsigned tag, unsigned word) {
  store_coherent(slot, std::uint64_t{tag} << 32 | word);
}

/// An array of tagged slots for values of type `T`. Each `Group` of them is stored word by word, so
/// that the accesses of threads to adjacent ones coalesce.
template <class T, int Group = 1> class TaggedSlots {
  static constexpr int count = Words<T>::count;

public:
  WEFT_GPU_INLINE TaggedSlots(std::uint64_t *slots, unsigned tag) : slots_(slots), tag_(tag) {}

  /// The slots from `index` on.
  [[nodiscard]] WEFT_GPU_INLINE TaggedSlots from(Index index) const {
    static_assert(Group == 1);
    return {slots_ + index * count, tag_};
  }

  WEFT_GPU_INLINE void publish(Index index, const T &value) const {
    const auto words = Words<T>::of(value);
    WEFT_UNROLL(Words<T>::unroll)
    for (int w = 0; w < count; ++w)
      publish_word(word(index, w), tag_, words.word[w]);
  }

  /// Whether the value has arrived. If not, `value` is left with meaningless bytes.
  WEFT_GPU_INLINE bool try_load(Index index, T &value) const {
    Words<T> words;
    bool arrived = true;
    WEFT_UNROLL(Words<T>::unroll)
    for (int w = 0; w < count; ++w) {
      const std::uint64_t slot = load_coherent(word(index, w));
      words.word[w] = unsigned(slot);
      arrived &= unsigned(slot >> 32) == tag_;
    }
    words.copy_to(value);
    return arrived;
  }

  WEFT_GPU_INLINE void await(Index index, T &value) const {
    while (!try_load(index, value))
      nanosleep(tuning::look_back_pause_nanoseconds);
  }

  WEFT_GPU_INLINE void clear(Index index) const {
    WEFT_UNROLL(Words<T>::unroll)
    for (int w = 0; w < count; ++w)
      *word(index, w) = 0;
  }

private:
  [[nodiscard]] WEFT_GPU_INLINE std::uint64_t *word(Index index, int w) const {
    const Index place = index & (Group - 1);
    return slots_ + ((index - place) * count + place) + Index{w} * Group;
  }

  std::uint64_t *slots_;
  unsigned tag_;
};

} // namespace weft::detail::gpu

#endif
