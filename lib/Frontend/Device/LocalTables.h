//===- LocalTables.h - The extents of local tables of pointers ------------===//

#ifndef WEFT_FRONTEND_DEVICE_LOCALTABLES_H
#define WEFT_FRONTEND_DEVICE_LOCALTABLES_H

#include "Frontend/AST/Unit.h"
#include "Frontend/Analysis/FileGraph.h"

namespace weft {

/// The runtime knows where allocations and globals end, but not locals. If a
/// kernel subscripts a raw pointer to objects that hold addresses, this tells
/// it of those in the functions that lead to a launch:
///
///   double *rows[3]; WEFT_LOCAL_TABLE(rows);
void declareLocalTables(Unit &U, const Sites &Found, const FileGraph &Graph);

} // namespace weft

#endif
