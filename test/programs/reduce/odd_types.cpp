// Reducers keep the serial result on bools, enumerations, wide integers, structs and non-bool
// flags.
#include <weft/weft.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>

struct Moments {
  double sum = 0, squares = 0;
  short count = 0;
  Moments &operator+=(const Moments &o) {
    sum += o.sum;
    squares += o.squares;
    count = short(count + o.count);
    return *this;
  }
};

struct Offer {
  int price, seller;
  bool operator<(const Offer &o) const { return price < o.price; }
};

enum class Level : unsigned char { low, middle, high };

template <class T> T product(T start, int n) {
  [[weft::parallel, weft::prod(start)]]
  for (int i = 0; i < n; ++i)
    start *= T(2 * i + 1);
  return start;
}

int main() {
  const int n = 30011;
  Moments moments{1, 2, 3};
  Offer cheapest{1000, -1};
  Level level = Level::low;
  std::byte mask{0x80};
  unsigned __int128 wide = 1;
  [[weft::parallel, weft::sum(moments, wide), weft::min(cheapest), weft::max(level),
    weft::bor(mask)]]
  for (int i = 0; i < n; ++i) {
    moments += Moments{0.5 * i, 1.0 * i * i, 3};
    cheapest = std::min(cheapest, Offer{(i * 37 + 50) % 211, i});
    level = std::max(level, Level(i % 1000 / 999));
    mask |= std::byte(1 << i % 3);
    wide += static_cast<unsigned __int128>(i) << 60;
  }
  std::printf("struct %.12g %.12g %d\n", moments.sum, moments.squares, moments.count);
  std::printf("first_of_equals %d %d\n", cheapest.price, cheapest.seller);
  std::printf("enumerations %d %d\n", int(level), int(mask));
  std::printf("wide %llu %llu\n", (unsigned long long)(wide >> 64), (unsigned long long)wide);
  std::printf("products %d %d %llu\n", product<std::uint8_t>(3, n), product<std::uint16_t>(3, 1000),
              (unsigned long long)product<std::uint64_t>(3, n));

  int untouched = 5, normalised = 5, cleared = 5;
  char raised = 0;
  [[weft::parallel, weft::land(untouched, normalised, cleared), weft::lor(raised)]]
  for (int i = 0; i < n; ++i) {
    if (i < 0)
      untouched = untouched && i;
    if (i == 777)
      normalised = normalised && i;
    cleared = cleared && i != 20000;
    raised = raised || i == n - 1;
  }
  std::printf("logical %d %d %d %d\n", untouched, normalised, cleared, raised);
}
