// A pointer that the host made never leads to a GPU's copy of a constant.
// RUN: %verify
#include <weft/weft.hpp>

#include <cstring>
#include <numeric>
#include <span>

struct Material {
  double density;

  bool is_steel() const;
  Material &operator=(const Material &other) {
    if (this != &other)
      density = other.density;
    return *this;
  }
};
constexpr Material steel{7.8};
constexpr double weights[] = {0.25, 0.5, 0.25};
constexpr const char *unnamed = "none";

bool Material::is_steel() const {
  return this == &steel; // expected-error {{which the address of 'chosen' never equals}}
}

struct Cell {
  const Material *material;
};

void refused(weft::Array<long> a, const Cell *cells, const Material &chosen, const char *name,
             std::span<const double> some) {
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    a[i] = cells[i].material == &steel; // expected-error {{take the constant's address in a variable before the loop}}
    a[i] += chosen.is_steel();          // expected-note {{is_steel}}
    a[i] += name != unnamed;            // expected-error {{the address of 'name' never equals}}
    a[i] += &some[i] - weights;         // expected-error {{the address of 'some' never equals}}
  }
}

// The launch can only tell a pointer to a constant in read-only memory.
double measure();
const Material measured{measure()};
const Material *or_measured(const Material *material) { return material ? material : &measured; }

void either_on_both_sides(weft::Array<long> a, const Cell *cells, char *name, const Material *&out) {
  constexpr Material lead{11.3};
  out = &lead;
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    const Material *const own = cells[i].material;
    a[i] = or_measured(own) == or_measured(cells[i + 1].material); // expected-error {{never equals}}
    a[i] += (i == 0 ? own : &lead) == (i == 1 ? own : &lead); // expected-error {{the address of 'cells.material' never equals}}
    a[i] += name == unnamed; // expected-error {{the address of 'name' never equals}}
  }
}

void other_routes(weft::Array<long> a, weft::Array<const double> wrapped, Material *material) {
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    a[i] = &wrapped[i] == weights; // expected-error {{the address of 'wrapped' never equals}}
    a[i] += material == &steel;    // expected-error {{the address of 'material' never equals}}
  }
}

void by_bytes(weft::Array<long> a, const Cell *cells) {
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    const Material *const own = &steel;
    a[i] = std::memcmp(&cells[i].material, &own, sizeof own); // expected-error {{never equals}}
    const Cell whole{&steel};
    a[i] += std::memcmp(&cells[i], &whole, sizeof whole); // expected-error {{never equals}} expected-error {{keep it in a named member}}
    a[i] += std::memcmp(&cells[i], &cells[i + 1], sizeof whole);
    a[i] += std::memcmp(cells[i].material, &steel, sizeof steel);
  }
}

void by_first_bytes(weft::Array<long> a, const char *snapshot) {
  struct Header {
    int tag[2];
    const char *name;
  };
  const Header headers[2] = {};
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    const Header wanted{{1, 2}, "wanted"};
    a[i] = std::memcmp(&headers[i], &wanted, sizeof wanted.tag);
    a[i] += std::memcmp(reinterpret_cast<const char *>(&headers[i]) + 8, // expected-error {{never equals}} expected-error {{keep it in a named member}}
                        reinterpret_cast<const char *>(&wanted) + 8, 8);
    a[i] += std::memcmp(snapshot, unnamed, 4);
    a[i] += std::memcmp(&headers[i], snapshot, sizeof wanted); // expected-error {{lies in 'snapshot' as another type}}
  }
}

void allowed(weft::Array<double> a, Material *materials, const Cell *cells, const double *own) {
  const Material *const wanted = &steel;
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i) {
    materials[i] = steel;
    a[i] = cells[i].material == wanted;
    const double *const first = own != nullptr ? own : weights;
    for (const double *weight = first; weight != first + 3; ++weight)
      a[i] += *weight;
    a[i] += std::accumulate(first, first + 3, 0.0);
  }
}
