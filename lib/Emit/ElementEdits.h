//===- ElementEdits.h - Elements in registers and in tiles ----------------===//

#ifndef WEFT_EMIT_ELEMENTEDITS_H
#define WEFT_EMIT_ELEMENTEDITS_H

#include "Emit/Composer.h"

namespace weft {

/// Encloses each mention, and cuts each tiled loop into chunks.
void addElementEdits(Composer &Out, const Kernel &K);

/// The start of the body, with which the runtime fetches the held elements.
void writeFetches(Composer &Out, const Kernel &K);

std::string elementsDescriptorOf(const Kernel &K);

} // namespace weft

#endif
