// The second buffer of a sort.
#ifndef WEFT_DETAIL_SORT_SPARE_HPP
#define WEFT_DETAIL_SORT_SPARE_HPP

#include <weft/sort.hpp>

namespace weft_library {

template <class Values> inline constexpr bool has_values = !std::is_same_v<Values, NoValues>;

enum class Holds { keys, values, positions };

/// Borrows the buffer that the last sort of this type left. That is never destroyed, since a static
/// object's destructor may sort.
template <class Elements, Holds Role> class Spare {
public:
  using Buffer = weft::Array<typename Elements::value_type>;

  explicit Spare(weft::Index count) : own_(replace_kept(nullptr)) {
    if (!own_ || own_->size() < count) {
      delete own_;
      own_ = new Buffer(weft::uninitialized, count);
    }
  }
  Spare(const Spare &) = delete;
  Spare &operator=(const Spare &) = delete;
  ~Spare() { delete replace_kept(own_); }

  [[nodiscard]] Buffer elements() const { return *own_; }

private:
  static Buffer *replace_kept(Buffer *next) {
    static Buffer *kept = nullptr;
    return __atomic_exchange_n(&kept, next, __ATOMIC_ACQ_REL);
  }

  Buffer *own_;
};

template <Holds Role> struct Spare<NoValues, Role> {
  explicit Spare(weft::Index /*count*/) {}
  static NoValues elements() { return {}; }
};

} // namespace weft_library

#endif
