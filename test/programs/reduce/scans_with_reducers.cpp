// Scans keep the loop's order with any associative reducer, on nests and into Array elements.
#include <weft/weft.hpp>

#include <algorithm>
#include <cstdio>

// x -> scale * x + shift, modulo 2^32. Composition does not commute.
struct Affine {
  Affine(unsigned a, unsigned b) : scale(a), shift(b) {}
  unsigned scale, shift;
};
struct Compose {
  Affine identity() const { return {1, 0}; }
  void join(Affine &first, const Affine &then) const {
    first = {first.scale * then.scale, first.shift * then.scale + then.shift};
  }
};

template <class T> unsigned long long checksum(const weft::Array<T> &a) {
  unsigned long long check = 0;
  for (weft::Index i = 0; i < a.size(); ++i)
    check = check * 31 + (unsigned long long)(long long)a[i];
  return check;
}

int main() {
  for (int n : {1, 257, 400009}) {
    weft::Array<unsigned> states(n);
    weft::Array<float> peaks(n);
    Affine map(3, 4);
    const Compose compose;
    float peak = -5;
    unsigned power = 7;
    [[weft::parallel, weft::scan(map, compose), weft::scan(peak, weft::Max<float>{}),
      weft::scan(power, weft::Prod<unsigned>{})]]
    for (int i = n - 1; i >= 0; --i) {
      compose.join(map, Affine(2 * i + 1, i % 13));
      peaks[i] = peak;
      const int height = (n - i) % 1000 + (n - i) / 50;
      peak = std::max(peak, float(height));
      power *= 3;
      states[i] = map.shift ^ power;
    }
    std::printf("ordered_%d %u %u %g %llu %llu\n", n, map.scale, map.shift, peak, checksum(states),
                checksum(peaks));
  }

  weft::Array<int> kept(2), out(20000);
  kept[1] = 3;
  int farthest = -1, where = -1;
  for (int round = 0; round < 2; ++round) {
    [[weft::parallel, weft::collapse(2), weft::scan(kept[1]), weft::maxloc(farthest, where)]]
    for (int r = -60; r <= 60; r += 2) for (int c = 70; c > -70; --c) {
      if (r * r + c * c > 2500)
        continue;
      out[kept[1]++] = r * 1000 + c + round;
      if (r * r + c * c > farthest) {
        farthest = r * r + c * c;
        where = r * 1000 + c;
      }
    }
  }
  std::printf("collapsed %d %d %d %d %llu\n", kept[0], kept[1], farthest, where, checksum(out));
}
