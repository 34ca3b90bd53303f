// Ordinary memory under the tools that people use, and the faults that stay faults.
//
// REQUIRES: gdb, valgrind, jemalloc
// RUN: %weftc --backend=pthreads --separate-memory %s -o %t.cpp -- %cflags
// RUN: %cxx -O0 -g %t.cpp -o %t.exe %{cflags-separate} %{libs-separate}
// RUN: %t.exe | FileCheck %s --check-prefixes=CHECK,RESIDENT
// RUN: env LD_PRELOAD=libjemalloc.so.2 %t.exe | FileCheck %s --check-prefixes=CHECK,RESIDENT
// RUN: env WEFT_MEMORY=Copy %t.exe | FileCheck %s --check-prefixes=CHECK,COPIED
// RUN: gdb -q -nx -batch -ex run %t.exe 2>&1 | FileCheck %s --check-prefixes=CHECK,COPIED \
// RUN:   --implicit-check-not=SIGSEGV
// RUN: env WEFT_NUM_THREADS=1 valgrind -q --error-exitcode=1 %t.exe \
// RUN:   | FileCheck %s --check-prefixes=CHECK,COPIED
// CHECK: large 30 small 30 stack 30
// RESIDENT: downloads in the loop: 0
// COPIED: downloads in the loop: 10
//
// RUN: not --crash env WEFT_MEMORY=move %t.exe 2>&1 | FileCheck %s --check-prefix=MISSPELT
// MISSPELT: WEFT_MEMORY must be 'protect' or 'copy', not 'move'
//
// RUN: sh -c '%t.exe null; echo status $?' 2>&1 | FileCheck %s --check-prefix=CRASH
// RUN: sh -c '%t.exe device; echo status $?' 2>&1 | FileCheck %s --check-prefix=CRASH
// CRASH: status 139
//
// RUN: not --crash %t.exe twice 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: free(): invalid pointer, or one that was already freed
//
// RUN: %t.exe freed | FileCheck %s --check-prefix=FREED
// FREED: tools.cpp:{{[0-9]+}}{{.*}}cannot tell how much memory 'from'
// FREED-NEXT: untouched 30
// RUN: env WEFT_SEPARATE_MEMORY_MIB=16 %t.exe huge | FileCheck %s --check-prefix=HUGE
// HUGE: tools.cpp:{{[0-9]+}}{{.*}}out of device memory: 'from' needs 33554432 bytes
// HUGE-NEXT: untouched 30
//
// RUN: not --crash %t.exe host 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: tools.cpp:{{[0-9]+}}{{.*}}'values' points into device memory, but this kernel runs on the
// host
//
// RUN: env WEFT_PROFILE=1 %t.exe alternate 2>&1 | FileCheck %s --check-prefix=PROFILE
//
// RUN: %cxx -O0 -g -fsanitize=address %t.cpp -o %t.asan %{cflags-separate} %{libs-separate}
// RUN: %t.asan | FileCheck %s --check-prefixes=CHECK,COPIED
// RUN: %t.asan table | FileCheck %s --check-prefix=TABLE
// TABLE: through a table 60
// RUN: not %t.asan overflow 2>&1 | FileCheck %s --check-prefix=OVERFLOW
#include <weft/weft.hpp>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <sys/mman.h>
#include <vector>

constexpr int n = 1 << 13;

void bump(int *values, int count) {
  [[weft::parallel, weft::name("bump")]]
  for (int i = 0; i < count; ++i)
    values[count - 1 - i] += 3;
}

void gather(std::vector<int> &to, const int *from) {
  try {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      to[i] = from[i / 2];
  } catch (const weft::Error &error) {
    std::printf("%s\nuntouched %d\n", error.what(), to[7]);
  }
}

int through_table(int *one, int *other) {
  int *rows[] = {one, other};
  int *const *const table = rows;
  const std::vector<int> order{1, 0};
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total += table[at][at];
  return total;
}

void clear_on_host(int *values) {
  [[weft::parallel, weft::host]]
  for (int i = 0; i < n; ++i)
    values[i] = 0;
}

int main(int argc, char **argv) {
  const std::string_view what = argc > 1 ? argv[1] : "";
  std::vector<int> large(n), small(10);
  int stack[10] = {};
  const std::size_t before = weft::detail::transfer_counts().downloads;
  for (int step = 0; step < 10; ++step)
    bump(large.data(), n);
  const std::size_t downloads = weft::detail::transfer_counts().downloads - before;
  for (int step = 0; step < 10; ++step) {
    bump(small.data(), 10);
    bump(stack, 10);
  }
  std::printf("large %d small %d stack %d\n", large[n - 1], small[9], stack[9]);
  std::printf("downloads in the loop: %zu\n", downloads);

  if (what == "table")
    std::printf("through a table %d\n", through_table(small.data(), stack));
  if (what == "null")
    return *static_cast<volatile int *>(nullptr);
  if (what == "device")
    return *static_cast<volatile int *>(weft::Array<int>(n).device());
  for (int round = 0; what == "twice"; ++round) {
    void *volatile block = std::malloc(40);
    std::free(block);
    if (round == 1000)
      std::free(block);
  }
  if (what == "host")
    clear_on_host(weft::Array<int>(n).device());
  if (what == "freed")
    gather(large,
           1 + static_cast<int *>(mmap(nullptr, n, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0)));
  if (what == "huge")
    gather(large, std::vector<int>(1 << 23).data());
  // OVERFLOW: heap-buffer-overflow
  // OVERFLOW: tools.cpp:[[@LINE+2]]
  if (what == "overflow")
    return large.data()[n];
  for (int step = 0; what == "alternate" && step < 50; ++step) {
    bump(large.data(), n);
    // PROFILE-DAG: download {{ *}}bump {{.*}}'values', used at tools.cpp:[[@LINE+3]]
    // PROFILE-DAG: upload {{ *}}bump {{.*}}'values', {{.*}} tools.cpp:[[@LINE+2]]
    // PROFILE-DAG: 'values' {{.*}}back and forth
    large[5] = step;
  }
}
