// Built as it is.
#include "local_types.hpp"

void count_elsewhere(int *cells) {
  count_in_local_class(cells);
  count_by_lambda(cells);
}
