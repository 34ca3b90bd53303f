// Loops long enough to be staged give the same elements for any mix of sizes, alignments and
// aliases.
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>

using weft::Array;
using weft::Index;

constexpr int length = 400009;

template <class T, int N> struct Parts {
  T part[N];
};

template <class T> T make(Index i) {
  if constexpr (std::is_arithmetic_v<T>) {
    return T(i * 37 % 101);
  } else {
    T value{};
    for (auto &part : value.part)
      part = static_cast<std::remove_reference_t<decltype(part)>>(i++ * 37 % 101);
    return value;
  }
}

template <class T> long long weight(const T &value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return (long long)value;
  } else {
    long long total = 0;
    for (const auto part : value.part)
      total = 3 * total + (long long)part;
    return total;
  }
}

template <class T> Array<T> filled() {
  Array<T> a(length);
  for (Index i = 0; T &element : a.host())
    element = make<T>(i++);
  return a;
}

template <class T> unsigned long long checksum(Array<T> a) {
  unsigned long long check = 0;
  for (const T &element : a.host_read())
    check = check * 31 + (unsigned long long)weight(element);
  return check;
}

template <class From, class To> void convert(const char *label) {
  const Array<From> from = filled<From>();
  const Array<To> to = filled<To>();
  long long seen = 0;
  for (const int skew : {0, 1, 3}) {
    const auto x = from.slice(weft::Range{skew, length});
    const auto y = to.slice(weft::Range{skew / 2, length});
    [[weft::parallel]]
    for (int i = 5 * skew; i < length - 7; ++i)
      y[i] = make<To>(weight(x[i]) + i);
    [[weft::parallel, weft::sum(seen)]]
    for (int i = skew; i < length - 3; ++i)
      seen += weight(x[i]) * weight(y[i]);
  }
  std::printf("%s %llu %lld\n", label, checksum(to), seen);
}

void update_twice(Array<int> first, Array<int> second, Array<const int> read) {
  [[weft::parallel]]
  for (Index i = 0; i < first.size(); ++i) {
    first[i] += 5;
    second[i] += read[i];
  }
}

void write_then_gather(Array<int, 2> written, Array<const int, 2> read) {
  [[weft::parallel]]
  for (int row = 0; row < length; ++row) {
    const int before = read(row, 0);
    written(row, 0) = row;
    written(row, 1) = read(row, 0) - before;
  }
}

int main() {
  convert<std::uint8_t, std::uint8_t>("bytes");
  convert<std::uint8_t, double>("byte_to_double");
  convert<float, std::int16_t>("float_to_short");
  convert<Parts<std::uint8_t, 3>, Parts<float, 3>>("three_parts");
  convert<Parts<double, 2>, Parts<double, 9>>("wide");

  const Array<int> a = filled<int>(), b = filled<int>();
  update_twice(a, a, b);
  update_twice(a, b, a);
  std::printf("aliased %llu %llu\n", checksum(a), checksum(b));

  const Array<int, 2> table(length, 2);
  write_then_gather(table, table);
  std::printf("read_after_write %d %d\n", table(77, 1), table(length - 1, 1));
}
