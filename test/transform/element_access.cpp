// On a GPU, pointers, vectors and wrappers get read-only loads, and updated elements are fetched ahead.
// RUN: %weftc --backend=cuda --explain %s -- %cflags | FileCheck %s --check-prefix=WHY
// RUN: %weftc --backend=cuda %s -o %t.cu -- %cflags && grep -v "^ *//" %t.cu | FileCheck %s
// RUN: %if nvcc %{ %ptx %t.cu -I%S | FileCheck %s --check-prefix=PTX %}
// RUN: %if simulator %{ %build-lanes64 && %t.exe | diff %S/../programs/loops/elements_of_pointers.expected - %}
#include "../programs/loops/elements_of_pointers.cpp"

// The macro is expanded for its loads.
// WHY: kernel "smooth
// WHY: loads in through the read-only cache
// CHECK: out[at] = {{.*}}weft_elements.load(({{ ?}}in{{ ?}}){{ ?}}[{{ ?}}at - 1{{ ?}}])
// PTX-DAG: ld.global.nc.{{[bu]}}32

// WHY: kernel "update
// WHY: loads p through the read-only cache
// WHY-NEXT: fetches r, u ahead, into registers
// CHECK: { {{.*}}const int at = j + (i * n); weft_elements.fetch(0, u[at]); }
// CHECK: weft_elements.held(0, u[at]) += 2 * weft_elements.load(p[at]);
// PTX-DAG: ld.global.nc.{{[bu]}}64

// CHECK: weft_elements.held(0, x(j, i)) = weft_elements.load(force(j, i)) + 1;
// CHECK: {{^ *}}c[at] ^= 1;
// CHECK: weft_elements.held({{.}}, s[(i * n) + j]) -= ++weft_elements.held({{.}}, c[(i * n) + j]);
