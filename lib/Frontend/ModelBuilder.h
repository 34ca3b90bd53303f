//===- ModelBuilder.h - From a parsed file to the model -------------------===//

#ifndef WEFT_FRONTEND_MODELBUILDER_H
#define WEFT_FRONTEND_MODELBUILDER_H

#include "Frontend/Attributes.h"
#include "Frontend/PreprocessorRecord.h"

namespace weft {

/// Runs all of the front end's analyses, in order.
void buildModel(Unit &U, const AttributeWatcher &Attributes,
                const PreprocessorRecord &Macros);

} // namespace weft

#endif
