// Functions with kernels, whose local types are parts of other symbols.
#ifndef LOCAL_TYPES_HPP
#define LOCAL_TYPES_HPP

template <class Tag> int count_for(Tag /*tag*/) {
  static int calls;
  return ++calls;
}

inline int count_in_local_class(int *cells) {
  struct Counter {
    static int next() {
      static int calls;
      return ++calls;
    }
  };
  [[weft::parallel]]
  for (int i = 0; i < 4; ++i)
    cells[i] = i;
  return Counter::next();
}

inline int count_by_lambda(int *cells) {
  [[weft::parallel]]
  for (int i = 0; i < 4; ++i)
    cells[i] += i;
  return count_for([] {});
}

void count_elsewhere(int *cells);

#endif
