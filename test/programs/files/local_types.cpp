// Files share the static variables that belong to the local types of a function with a kernel.
// untranslated: Inputs/counts.cpp
#include "Inputs/local_types.hpp"

#include <cstdio>

int main() {
  int cells[4];
  count_elsewhere(cells);
  const int in_class = count_in_local_class(cells);
  const int by_lambda = count_by_lambda(cells);
  std::printf("%d %d %d\n", in_class, by_lambda, cells[3]);
}
