// With separate memory, a kernel that no GPU could run goes to the host, where a device pointer
// would crash it.
// RUN: not %weftc --backend=pthreads --separate-memory %s -o %t.cpp -- %cflags 2>&1 | FileCheck %s -DKIND=error
// RUN: %weftc --backend=pthreads --separate-memory %s -o %t.cpp -- %cflags -Ddevice_read=data 2>&1 | FileCheck %s -DKIND=warning
// RUN: %weftc --backend=pthreads %s -o %t.cpp -- %cflags 2>&1 | FileCheck %s -DKIND=warning
#include <weft/weft.hpp>

template <class In> void shift(In in, weft::Array<int> out, const int &first) {
  const auto at = [cells = in.device_read()](int i) { return cells[i]; };
  [[weft::parallel]]
  for (int i = 0; i < 8; ++i)
    // CHECK: device_pointers.cpp:[[@LINE+1]]:{{[0-9]+}}: [[KIND]]: a GPU gets only 'first' itself
    out[i] = at(i) + (&first)[i];
}

template void shift(weft::Array<int>, weft::Array<int>, const int &);
