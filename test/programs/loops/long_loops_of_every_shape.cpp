// Lengths around every vector, block and share boundary give the serial result, for counts over
// bytes, locations, compactions, slices and nests with large planes.
#include <cstdio>
#include <weft/weft.hpp>

using u64 = unsigned long long;
u64 mix(u64 check, long long value) { return check * 1000003 + u64(value); }
unsigned noise(unsigned i) { return (i * 2654435761u >> 11) * 40503u >> 8; }

u64 bytes(int n) {
  weft::Array<unsigned char> x(n);
  for (int i = 0; i < n; ++i)
    x[i] = i < 20000 ? 255 : noise(i);
  int above = 1, total = 2, down = 3;
  long long either = 4;
  [[weft::parallel, weft::sum(above, total, down, either)]]
  for (int i = 0; i < n; ++i) {
    if (x[i] > 100)
      ++above;
    total += x[i];
    down -= x[i] & 1;
    either += x[i] > 7;
    either += x[i] > 200;
  }
  return mix(mix(mix(above, total), down), either);
}

u64 histogram(int n) {
  weft::Array<unsigned char> x(n);
  weft::Array<int> bins(256);
  for (int i = 0; i < n; ++i)
    x[i] = noise(i);
  bins[0] = 5;
  [[weft::parallel, weft::sum(bins)]]
  for (int i = 0; i < n; ++i)
    ++bins[x[i]];
  u64 check = 0;
  for (int v : bins.host_read())
    check = mix(check, v);
  return check;
}

u64 locations(int n) {
  weft::Array<float> x(n);
  for (int i = 0; i < n; ++i)
    x[i] = float(noise(i) % 5003);
  float low = 2000, high = -1, last = 1e9f;
  int atLow = -1, atLast = -1;
  long long atHigh = -1;
  [[weft::parallel, weft::minloc(low, atLow), weft::maxloc(high, atHigh)]]
  for (int i = 0; i < n; ++i) {
    if (x[i] < low) {
      low = x[i];
      atLow = i;
    }
    if (x[i] > high) {
      high = x[i];
      atHigh = i;
    }
  }
  [[weft::parallel, weft::minloc(last, atLast)]]
  for (int i = 0; i < n; ++i)
    if (x[i] <= last) {
      last = x[i];
      atLast = i;
    }

  // This body has an effect, which must not happen twice.
  float again = 1e9f;
  int atAgain = -1;
  [[weft::parallel, weft::minloc(again, atAgain)]]
  for (int i = 0; i < n; ++i) {
    x[i] += 1;
    if (x[i] < again) {
      again = x[i];
      atAgain = i;
    }
  }
  return mix(mix(mix(mix(mix(atLow, atHigh), atLast), atAgain), int(low + high + again)),
             int(x[atAgain]));
}

u64 partitions(int n) {
  weft::Array<int> x(n), kept(2 * n), rejectedAt(n);
  for (int i = 0; i < n; ++i)
    x[i] = noise(i) % 4;
  int size = 0;
  [[weft::parallel, weft::scan(size)]]
  for (int i = 0; i < n; ++i) {
    if (x[i] == 0) {
      rejectedAt[i] = size;
    } else if (x[i] > 1) {
      kept[size] = i;
      size += x[i] - 1;
    }
  }
  u64 check = size;
  for (int v : kept.host_read())
    check = mix(check, v);
  for (int v : rejectedAt.host_read())
    check = mix(check, v);
  return check;
}

long long dot(weft::Array<const int, 1, weft::Strided> a,
              weft::Array<const int, 1, weft::Strided> b) {
  long long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (unsigned i = 0; i < a.size(); ++i)
    total += a[i] * b[i];
  return total;
}

u64 slices(int n) {
  weft::Array<int, 2> rows(2, n), columns(n, 3);
  for (int i = 0; i < n; ++i)
    rows(1, i) = columns(i, 2) = noise(i) % 100;
  const auto row = rows.slice(1, weft::all), column = columns.slice(weft::all, 2);
  return mix(dot(row, row), dot(row, column));
}

u64 nest(int planes, int rows, int columns) {
  weft::Array<int, 3> a(planes, rows, columns);
  long long total = 0;
  [[weft::parallel, weft::collapse(3), weft::sum(total)]]
  for (int i = planes - 1; i >= 0; --i)
    for (int j = 0; j < rows; ++j)
      for (int k = 1; k < columns; k += 2) {
        a(i, j, k) += i + 3 * j + 7 * k;
        total += i ^ j ^ k;
      }
  u64 check = total;
  for (int v : a.host_read())
    check = mix(check, v);
  return check;
}

int main() {
  for (int n : {1, 63, 64, 127, 129, 2047, 2049, 8193, 32769, 70001, 1000003})
    std::printf("%d %llu %llu %llu %llu\n", n, mix(bytes(n), histogram(n)), locations(n),
                partitions(n), slices(n));
  std::printf("nests %llu %llu %llu\n", nest(4, 503, 601), nest(3, 2, 300001), nest(5003, 7, 4));
}
