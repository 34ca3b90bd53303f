#include <weft/detail/cpu/value_range.hpp>

#include <weft/detail/cpu/plan.hpp>

#include <algorithm>
#include <cstring>
#include <limits>
#include <mutex>

namespace weft::detail::cpu {
namespace {

constexpr LoopTraits search_traits{.simd = true, .cost = 2, .device_legal = true};

template <class T> class Search : Plan {
public:
  Search(const Site &site, const Integers &values)
      : Plan(site, search_traits, {}, {LoopKind::parallel, values.count, 0, 0, false, 0}),
        values_(values) {}

  ValueRange find() {
    const auto work = [](Plan &plan, Worker &worker) {
      for (Range range = worker.next(); range.begin != range.end; range = worker.next())
        static_cast<Search &>(plan).add(range);
    };
    run(work, &mutex_);
    return {static_cast<double>(least_), static_cast<double>(greatest_)};
  }

private:
  void add(Range range) {
    T least = std::numeric_limits<T>::max();
    T greatest = std::numeric_limits<T>::min();
    const auto *const first = static_cast<const std::byte *>(values_.first);
    const auto visit = [&](Index pitch) {
      for (Index i = range.begin; i < range.end; ++i) {
        T value = 0;
        std::memcpy(&value, first + (i * pitch), sizeof value);
        least = std::min(least, value);
        greatest = std::max(greatest, value);
      }
    };
    // A constant pitch lets the loop vectorise.
    if (values_.stride == 1)
      visit(sizeof(T));
    else
      visit(values_.stride * Index{sizeof(T)});
    const std::scoped_lock lock(mutex_);
    least_ = std::min(least_, least);
    greatest_ = std::max(greatest_, greatest);
  }

  const Integers &values_;
  std::mutex mutex_;
  T least_ = std::numeric_limits<T>::max();
  T greatest_ = std::numeric_limits<T>::min();
};

template <class Signed> ValueRange search(const Site &site, const Integers &values) {
  return values.is_signed ? Search<Signed>(site, values).find()
                          : Search<std::make_unsigned_t<Signed>>(site, values).find();
}

} // namespace

ValueRange range_of(const Site &site, const Integers &values) {
  switch (values.bytes) {
  case 1:
    return search<std::int8_t>(site, values);
  case 2:
    return search<std::int16_t>(site, values);
  case 4:
    return search<std::int32_t>(site, values);
  default:
    return search<std::int64_t>(site, values);
  }
}

} // namespace weft::detail::cpu
