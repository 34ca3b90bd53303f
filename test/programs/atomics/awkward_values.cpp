// NaN, subnormal numbers, padding and operands of other types behave as in the plain statement.
#include <weft/weft.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <limits>

struct Tagged {
  char tag;
  int value;
};
struct Link {
  const int *next;
  short version;
  bool marks[2];
};

/// Gives the padding of an object bits that no copy of its value has.
template <class T> void soil(T &object) {
  auto *bytes = reinterpret_cast<unsigned char *>(&object);
  for (unsigned k = 0; k < sizeof(T); ++k)
    bytes[k] = 0xa5;
}

void padding() {
  const int n = 100;
  weft::Array<Tagged> tagged(n);
  weft::Array<Link> links(n);
  for (int i = 0; i < n; ++i) {
    soil(tagged[i]);
    tagged[i].tag = 1, tagged[i].value = i;
    soil(links[i]);
    links[i].next = nullptr, links[i].version = short(i);
    links[i].marks[0] = links[i].marks[1] = true;
  }
  int stored = 0, wrongly_stored = 0;
  [[weft::parallel, weft::sum(stored, wrongly_stored)]]
  for (int i = 0; i < n; ++i) {
    wrongly_stored += weft::atomic_compare_exchange_strong(&tagged[i], {2, i}, {});
    wrongly_stored +=
        weft::atomic_compare_exchange_strong(&links[i], {nullptr, short(i), {true, false}}, {});
    stored += weft::atomic_compare_exchange_strong(&tagged[i], {1, i}, {});
    stored +=
        weft::atomic_compare_exchange_strong(&links[i], {nullptr, short(i), {true, true}}, {});
  }
  std::printf("padding %d %d\n", stored, wrongly_stored);
}

void floating_point() {
  const float nan = std::numeric_limits<float>::quiet_NaN(), tiny = std::bit_cast<float>(1u);
  weft::Array<float> x(7);
  x[0] = x[1] = x[2] = nan;
  x[4] = x[5] = tiny;
  x[6] = -0.0f;
  int zeros_confused = 0;
  [[weft::parallel, weft::sum(zeros_confused)]]
  for (int i = 0; i < 3000; ++i) {
    weft::atomic_mul(&x[0], 2);
    weft::atomic_min(&x[1], float(i));
    [[weft::atomic]] x[2] = std::fmax(x[2], float(i));
    weft::atomic_max(&x[3], i % 2 ? nan : float(i));
    weft::atomic_add(&x[4], tiny);
    weft::atomic_add(&x[5], 0);
    zeros_confused += weft::atomic_compare_exchange_strong(&x[6], 0.0f, 1.0f);
  }
  std::printf("nan %d %d %g %g\n", std::isnan(x[0]), std::isnan(x[1]), x[2], x[3]);
  std::printf("subnormal %u %u\n", std::bit_cast<unsigned>(x[4]), std::bit_cast<unsigned>(x[5]));
  std::printf("zeros %d\n", zeros_confused);
}

void mixed_operands() {
  weft::Array<int> whole(4);
  weft::Array<float> real(2);
  weft::Array<unsigned char> byte(1);
  whole[0] = 1, whole[1] = 1000, whole[2] = 1 << 20;
  real[0] = 1;
  byte[0] = 200;
  [[weft::parallel]]
  for (int i = 0; i < 12; ++i) {
    [[weft::atomic]] whole[0] *= 2.5;
    [[weft::atomic]] whole[1] += -0.5;
    [[weft::atomic]] whole[2] /= 2L;
    [[weft::atomic]] whole[3] += (1LL << 32) + i;
    [[weft::atomic]] real[1] += 0.25;
    if (i == 0) {
      [[weft::atomic]] real[0] -= 0.999999999;
      [[weft::atomic]] byte[0] /= 258;
    }
  }
  std::printf("mixed %d %d %d %d %g %g %d\n", whole[0], whole[1], whole[2], whole[3], real[0],
              real[1], byte[0]);
}

int main() {
  padding();
  floating_point();
  mixed_operands();
}
