// Two ways to one host object give one address, although the kernel only reads it.
#include <array>
#include <cstdio>
#include <functional>
#include <span>
#include <vector>
#include <weft/weft.hpp>

struct Body {
  int mass, charge;
};

template <class Bodies> int othersOf(const Bodies &bodies, const Body &me) {
  int mass = 0;
  [[weft::parallel, weft::sum(mass)]]
  for (int i = 0; i < static_cast<int>(std::size(bodies)); ++i)
    if (&bodies[i] != &me)
      mass += bodies[i].mass;
  return mass;
}

int othersInRange(const std::vector<Body> &bodies, const Body &me) {
  int mass = 0;
  [[weft::parallel, weft::sum(mass)]]
  for (const Body &other : bodies)
    if (&other != &me)
      mass += other.mass;
  return mass;
}

struct Cluster {
  Body members[3] = {{1, 0}, {20, 0}, {300, 0}};

  int before(const Body &me) const {
    int mass = 0;
    [[weft::parallel, weft::sum(mass)]]
    for (int i = 0; i < 3; ++i)
      if (std::less<const Body *>()(&members[i], &me))
        mass += members[i].mass;
    return mass;
  }

  int matches(const Cluster &other) const {
    int count = 0;
    [[weft::parallel, weft::sum(count)]]
    for (int i = 0; i < 3; ++i)
      count += this == &other ? members[i].mass : 0;
    return count;
  }
};

int main() {
  const Body plain[3] = {{1, 0}, {20, 0}, {300, 0}};
  const std::array<Body, 3> fixed = {{{1, 0}, {20, 0}, {300, 0}}};
  std::vector<Body> few(plain, plain + 3), many(5000, Body{2, 0});
  const Body stranger = plain[1];
  std::printf("others %d %d %d %d %d %d\n", othersOf(plain, plain[1]), othersOf(fixed, fixed[2]),
              othersOf(few, few[0]), othersOf(many, many[4321]),
              othersOf(std::span<const Body>(few), few[1]), othersOf(plain, stranger));
  std::printf("in_range %d\n", othersInRange(few, few[2]));

  const Cluster one, two;
  std::printf("members %d %d %d\n", one.before(one.members[2]), one.matches(one), one.matches(two));

  const int levels[4] = {5, 6, 7, 8};
  const std::span<const int> upper(levels + 2, 2);
  int distance = 0;
  [[weft::parallel, weft::sum(distance)]]
  for (int i = 0; i < 2; ++i)
    distance += static_cast<int>(&upper[i] - levels);
  std::printf("distance %d\n", distance);
}
