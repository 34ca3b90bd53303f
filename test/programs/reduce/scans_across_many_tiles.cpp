// Scans keep their order across thousands of tiles, from any alignment, and floats repeat bit for
// bit.
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>

using weft::Array;

/// x -> scale * x + shift. Composing these is associative but not commutative.
struct Affine {
  std::uint32_t scale, shift;
};
struct Compose {
  Affine identity() const { return {1, 0}; }
  void join(Affine &into, const Affine &next) const {
    into = {into.scale * next.scale, into.shift * next.scale + next.shift};
  }
};

template <class T> unsigned long long checksum(Array<T> a) {
  unsigned long long check = 0;
  for (const T value : a.host_read())
    check = check * 31 + (unsigned long long)value;
  return check;
}

void prefix_sums(Array<const float> x, Array<float> out) {
  float total = 0.1F;
  [[weft::parallel, weft::scan(total)]]
  for (weft::Index i = 0; i < x.size(); ++i) {
    total += x[i];
    out[i] = total;
  }
}

int main() {
  const int n = 5000011;
  Array<std::uint32_t> x(n), out(n), kept(n);
  Array<float> real(n), first(n), again(n);
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    x[i] = std::uint32_t(i) * 2654435761U >> 7;
    real[i] = 1.0F / float(1 + i % 977);
  }

  const Compose compose;
  for (const int start : {0, 1, n - 8200}) {
    Affine map{3, 5};
    [[weft::parallel, weft::scan(map, compose)]]
    for (int i = start; i < n; ++i) {
      out[i] = map.shift;
      compose.join(map, Affine{x[i] | 1, x[i]});
    }
    int count = 0, lowest = 1 << 30, where = -1;
    [[weft::parallel, weft::scan(count), weft::minloc(lowest, where)]]
    for (int i = start; i < n; ++i) {
      if (int(x[i] % 100003) < lowest) {
        lowest = int(x[i] % 100003);
        where = i;
      }
      if (x[i] % 3 == 0)
        kept[count++] = x[i];
    }
    std::printf("from_%d %u %llu %d %llu %d %d\n", start, map.shift, checksum(out), count,
                checksum(kept), lowest, where);
  }

  int offset = 0, parities[2] = {};
  [[weft::parallel, weft::scan(offset), weft::sum(parities)]]
  for (int row = 0; row < n / 16; ++row) {
    int odd = 0;
    [[weft::lanes, weft::sum(odd)]]
    for (int k = 0; k < 16; ++k)
      odd += int(x[row * 16 + k] % 2);
    out[row] = std::uint32_t(offset);
    offset += odd;
    ++parities[odd % 2];
  }
  std::printf("with_lanes_and_bins %d %llu %d %d\n", offset, checksum(out), parities[0],
              parities[1]);

  int changed = 0;
  prefix_sums(real, first);
  for (int run = 0; run < 5; ++run) {
    prefix_sums(real, again);
    [[weft::parallel, weft::sum(changed)]]
    for (int i = 0; i < n; ++i)
      changed += first[i] != again[i];
  }
  std::printf("changed %d\n", changed);
}
