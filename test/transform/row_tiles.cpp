// On a GPU, a serial loop along a row goes through a tile.
// RUN: %weftc --backend=hip --explain %s -- %cflags | FileCheck %s --check-prefix=WHY
// RUN: %weftc --backend=hip %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %if simulator %{ %build-lanes32 && env WEFT_PROFILE=1 %t.exe 2> %t.profile | diff %S/../programs/loops/rows_through_tiles.expected - %}
// RUN: %if simulator %{ FileCheck %s --check-prefix=RAN < %t.profile %}
#include "../programs/loops/rows_through_tiles.cpp"

// Of `y`, only the element before the first is loaded.
// WHY: kernel "running_sums"
// WHY-NEXT: the loop over 'j' keeps its order, and transposes the rows of 'y', 'x' in a tile
// WHY-NEXT: runs if its arrays do not overlap
// CHECK: RowUse{.slot = 0, .least = -1, .is_stored = true}
// CHECK: RowUse{.slot = 1, .is_loaded = true}
// CHECK: weft_tile0(weft_at, y[(i * n) + j]) = weft_tile0(weft_at - 1, y[(i * n) + j - 1]) + weft_tile1(weft_at, x[(i * n) + j]);
// RAN-DAG: loop{{ +}}running_sums (/{{.*}}.cpp:
// RAN-DAG: loop{{ +}}running_sums (as written)

// CHECK: const std::size_t at = (i * n) + j; return &c[at];
// CHECK: weft_rt::axis_down<weft_rt::Compare::greater>(j, 0, 1)
// RAN-DAG: loop{{ +}}two_sweeps ({{.*}}.cpp:

// CHECK: RowUse{.slot = 0, .greatest = 4, .is_loaded = true}
// RAN-DAG: loop{{ +}}either ({{.*}}.cpp:

// WHY: kernel "only_rises"
// WHY-NEXT: transposes the rows of 'x' in a tile
// CHECK: {{^ *}}y[(i * n) + j] = last;

// Rows of 70 are too long to keep, and go to a team.
// WHY: kernel "nearest"
// WHY: the loop over 'j' keeps its order, and finds the rows of 'x' in a tile
// CHECK: bool weft_has_rows = false;
// CHECK: .is_kept = true
