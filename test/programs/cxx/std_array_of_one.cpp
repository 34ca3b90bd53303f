// A C array of one element may stand for a longer one. A std::array does not.
#include <array>
#include <cstdio>

namespace {

struct Point {
  int x, y;
};

struct Body : Point {
  int id;
};

template <std::size_t Count> struct Mover {
  void move() const {
    [[weft::parallel]]
    for (Point &point : bodies)
      point = {point.y + 1, point.x};
  }

  std::array<Body, Count> &bodies;
};

} // namespace

int main() {
  std::array<Body, 1> one{{{{1, 2}, 3}}};
  std::array<Body, 2> two{{{{4, 5}, 6}, {{7, 8}, 9}}};
  Mover<1>{one}.move();
  Mover<2>{two}.move();
  for (const Body &body : {one[0], two[0], two[1]})
    std::printf("%d %d %d\n", body.x, body.y, body.id);
}
