// A GPU has a separate copy of what a constant reference names in a class's table.
// RUN: %verify
#include <weft/weft.hpp>

struct Scale {
  static constexpr int steps[] = {1, 3, 9, 27};
  static constexpr const int &third = steps[2];
  static constexpr const auto &all = steps;
};

bool is_third(const int &step) {
  return &step == &Scale::third; // expected-error {{copy of 'Scale::third', whose address is not in 'Scale::steps'}}
}
long place() {
  return &(Scale::third) - Scale::steps; // expected-error {{a separate copy of 'Scale::third'}}
}
int after(Scale scale, int i) {
  return (&scale.third)[i]; // expected-error {{a separate copy of 'Scale::third'}}
}

// Any copy has the same value, and these three tables have one address each.
constexpr int levels[] = {10, 20, 30};
constexpr const int &middle = levels[1];
int load(const int *p) { return *p; }
long allowed() {
  static constexpr int own[] = {4, 5};
  static constexpr const int &last = own[1];
  return Scale::third + load(&Scale::third) + (&Scale::all == &Scale::steps) + (&middle - levels) +
         (&last - own);
}

void f(weft::Array<long> a) {
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    a[i] = is_third(Scale::steps[i]); // expected-note {{is_third}}
    a[i] += place();                  // expected-note {{place}}
    a[i] += after({}, i);             // expected-note {{after}}
    a[i] += allowed();
  }
}

// The address may get there through other pointers and references.
int at(const int *p, int i) {
  return p[i]; // expected-error {{a separate copy of 'Scale::third'}}
}
bool same(const int &one, const int &other) {
  return &one == &other; // expected-error {{a separate copy of 'Scale::third'}}
}
int beyond(int i) { return at(&Scale::third, i); }
bool is_step(int i) { return same(Scale::third, Scale::steps[i]); }

void g(weft::Array<long> a) {
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    a[i] = beyond(i);     // expected-note {{beyond}}
    a[i] += is_step(i);   // expected-note {{is_step}}
    a[i] += (&middle)[i]; // expected-error {{a GPU gets only 'middle' itself}}
  }
}
