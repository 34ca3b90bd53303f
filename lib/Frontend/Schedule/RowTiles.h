//===- RowTiles.h - Serial loops along rows, through a tile ---------------===//
//
//   for (i...) for (j...) y[i * n + j] = y[i * n + j - 1] + x[i * n + j];
//
// A GPU thread keeps its row, and the order of its steps. The loop is cut into
// chunks, which the threads of a warp load and store for each other, so that
// adjacent threads reach adjacent elements.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_ROWTILES_H
#define WEFT_FRONTEND_SCHEDULE_ROWTILES_H

#include "Frontend/Schedule/Variant.h"

namespace weft::schedule {

/// For each innermost loop that runs along rows.
std::optional<Draft> tileRows(const Nest &In, Draft Plan);

/// For a short row that an outer loop reads again and again, as in a search for
/// the nearest of some points. The tile keeps it.
std::optional<Draft> keepRows(const Nest &In, Draft Plan);

} // namespace weft::schedule

#endif
