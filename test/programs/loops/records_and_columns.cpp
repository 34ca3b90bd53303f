// Arrays of small classes give the serial result however the body reaches their elements, and so do
// nests and serial loops that go across a table's layout.
#include <weft/weft.hpp>

#include <algorithm>
#include <cstdio>

using weft::Array;

struct Point {
  int x = 0, y = 0, z = 0, mass = 0;

  int height() const { return z > 0 ? z : -y; }
  const int &first() const { return x; }
};

struct Odd {
  unsigned char parts[3];
};

int gap(const Point &a, const Point &b) { return a.x > b.x ? a.y - b.y : std::max(a.z, b.mass); }
int other_gap(const Point &a, const Point &b) { return &a == &b ? 1000 : gap(a, b); }
const Point &heavier(const Point &a, const Point &b) { return a.mass < b.mass ? b : a; }
int shade(const Odd &odd) { return odd.parts[0] > 100 ? odd.parts[1] : odd.parts[2]; }
int gap_of(const Point &a, const Point &b, const Point &c) { return gap(a, b) + 3 * gap(b, c); }

Array<Point> points(int n) {
  const Array<Point> all(n);
  for (int k = 0; Point &point : all.host()) {
    point = {k * 7 % 101, k * 11 % 103, k * 13 % 107 - 50, k % 17};
    ++k;
  }
  return all;
}

template <int... Shifts> long long shifted_gaps(Array<const Point> p, int n) {
  long long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n - 5; ++i)
    total += gap_of(p[i + Shifts]...) + gap(p[i], p[n - 1 - i]);
  return total;
}

void read_records(int n) {
  const Array<Point> p = points(n);
  const Array<Odd> odd(n);
  for (int k = 0; k < n; ++k)
    odd[k] = {{(unsigned char)(k * 3), (unsigned char)(k * 5), (unsigned char)k}};
  long long gaps = 0, same = 0, kept = 0, before = 0;
  [[weft::parallel, weft::sum(gaps, same, kept, before)]]
  for (int i = 0; i < n; ++i) {
    const Point &own = p[i];
    const Point *best = &p[i];
    for (int k = 0; k < i % 4; ++k) {
      const int j = (i + k * k * 31) % n;
      gaps += gap(own, p[j]) + p[j].height() + shade(odd[j]) + p[j].mass;
      same += other_gap(p[i], p[j]);
      best = &heavier(*best, p[j]);
    }
    kept += best->first();
    const Point &previous = p[i > 0 ? i - 1 : 0];
    if (i > 0)
      before += previous.height();
  }
  std::printf("read_%d %lld %lld %lld %lld %lld\n", n, gaps, same, kept, before,
              shifted_gaps<0, 2, 5>(p, n));
}

void turn(Array<const Point> in, Array<Point> out) {
  [[weft::parallel]]
  for (int i = 0; i < int(out.size()); ++i) {
    const Point &old = in[i];
    out[i].x = old.y;
    out[i].y = old.x + old.height();
  }
}

long long weighted(Array<const Point> all) {
  long long total = 0;
  for (int k = 0; const Point &point : all.host_read())
    total += (point.x + 3LL * point.y) * (++k % 1000);
  return total;
}

void alias_records(int n) {
  const Array<Point> in = points(n), out(n);
  turn(in, out);
  turn(in, in);
  const Array<int> words(4 * n + 1);
  for (int k = 0; int &word : words.host())
    word = k++ % 19;
  const Array<Point> skewed(n);
  turn(Array<const Point>::wrap(reinterpret_cast<const Point *>(words.device_read() + 1), n),
       skewed);
  std::printf("alias_%d %lld %lld %lld\n", n, weighted(out), weighted(in), weighted(skewed));
}

void across(int rows, int columns, int layers) {
  const Array<int, 3, weft::Native> a(rows, columns, layers), b(rows, columns, layers);
  const Array<int, 2> flipped(columns, rows);
  [[weft::parallel, weft::collapse(3)]]
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      for (int k = layers - 1; k >= 0; --k)
        a(i, j, k) = (i * 31 + j * 17 + k * 5) % 1009;
  [[weft::parallel, weft::collapse(3)]]
  for (int i = 1; i < rows; ++i)
    for (int j = 0; j < columns; j += 2)
      for (int k = 1; k < layers; ++k)
        b(i, j, k) += a(i - 1, j, k) - 2 * a(i, j, k - 1);
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      flipped(j, i) = b(i, j, layers - 1);

  long long total = 0;
  int least = 0, at = -1;
  [[weft::parallel, weft::collapse(2), weft::sum(total)]]
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      for (int k = 0; k < layers; ++k)
        if (b(i, j, k) > -100)
          total += (b(i, j, k) + flipped(j, i)) * (i % 7 + j % 5 + k);
  [[weft::parallel, weft::collapse(2), weft::minloc(least, at)]]
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      if (flipped(j, i) < least) {
        least = flipped(j, i);
        at = i * columns + j;
      }
  std::printf("across_%d_%d_%d %lld %d %d\n", rows, columns, layers, total, least, at);
}

int main() {
  for (const int n : {7, 300007}) {
    read_records(n);
    alias_records(n);
  }
  across(701, 403, 5);
  across(3, 70, 1300);
  across(130, 66, 37);
}
