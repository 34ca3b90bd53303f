// Every way to mention a name that a GPU's headers declare too, and the strings that are made of
// it.
#ifndef M_PI
#define M_PI 3.14
#endif
#ifndef INFINITY
#define INFINITY 1000
#endif

#include <cstdio>

int has_span() {
#if __cpp_lib_span || defined(SIZE_MAX)
  return 1;
#else
  return 0;
#endif
}

#define SHOW(value) std::printf("%s = %g\n", #value, static_cast<double>(value))
#define STRING(text) #text
#define EXPANDED_STRING(text) STRING(text)
#define WHERE() std::puts(__func__)

namespace geometry {
struct norm {
  double length;
};
struct Box {
  int width, height;
};
inline Box max(Box a, Box b) { return {a.width + b.width, a.height + b.height}; }
template <class T> T min(T a, T b) { return a * b; }
} // namespace geometry
using geometry::min;
using geometry::norm;

template <class T> T max(T a, T /*b*/) { return a; }
template <class T> T larger(T a, T b) { return max(a, b); }

template <class T> struct any {
  explicit any(T given) : value(given) {}
  T value;
};
any(char) -> any<int>;
template <template <class> class Holder> int held() { return Holder<int>(3).value; }

template <class T>
concept all = sizeof(T) > 1;
template <all T> int one(T /*value*/) { return 1; }
int two(all auto /*value*/) { return 2; }

namespace gamma {
inline int three() { return 3; }
} // namespace gamma
namespace float2 {
inline int four() { return 4; }
} // namespace float2
namespace third = gamma;
using namespace gamma;

struct float3 {
  float x;
};

int ballot(int x) {
  std::puts(__func__);
  WHERE();
  return x;
}

int main() {
  int products[4];
  [[weft::parallel]]
  for (int i = 0; i < 4; ++i)
    products[i] = min(i, 5) + gamma::three() + has_span();

  const norm unit{1};
  const any boxed('a');
  std::printf("%g %d %d %d\n", unit.length, boxed.value, held<any>(), one(1) + two(1));
  std::printf("%d %d %d\n", three() + third::three() + float2::four(), min(3, 4), products[3]);
  std::printf("%d\n", larger(geometry::Box{1, 9}, geometry::Box{2, 3}).height);
  SHOW(ballot(2));
  std::printf("%s %zu\n", EXPANDED_STRING(float3), sizeof(float3));
  std::printf("%.5f %d\n", M_PI, INFINITY);
}
