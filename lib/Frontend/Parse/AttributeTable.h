//===- AttributeTable.h - The attributes of the language ------------------===//

#ifndef WEFT_FRONTEND_PARSE_ATTRIBUTETABLE_H
#define WEFT_FRONTEND_PARSE_ATTRIBUTETABLE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace weft {

/// What an attribute may stand on.
enum class Subject { Loop, Block, LoopOrBlock, Expression, Function };

struct AttributeInfo {
  llvm::StringLiteral FullName;
  Subject On;
  unsigned MinArguments;
  unsigned MaxArguments;
  llvm::StringLiteral Usage;

  llvm::StringRef name() const { return FullName.drop_front(sizeof "weft:"); }
};

inline constexpr unsigned AnyNumber = ~0U;

inline constexpr AttributeInfo AttributeTable[] = {
    {"weft::parallel", Subject::Loop, 0, 0, "'weft::parallel'"},
    {"weft::teams", Subject::Loop, 0, 2,
     "'weft::teams', 'teams(size)' or 'teams(size, lanes)'"},
    {"weft::threads", Subject::Loop, 0, 0, "'weft::threads'"},
    {"weft::lanes", Subject::Loop, 0, 0, "'weft::lanes'"},
    {"weft::single", Subject::Block, 0, 0, "'weft::single'"},
    {"weft::spmd", Subject::Block, 0, 0, "'weft::spmd'"},
    {"weft::serial", Subject::Loop, 0, 0, "'weft::serial'"},
    {"weft::collapse", Subject::Loop, 1, 1, "'weft::collapse(n)'"},
    {"weft::dynamic", Subject::Loop, 0, 1,
     "'weft::dynamic' or 'dynamic(chunk)'"},
    {"weft::name", Subject::LoopOrBlock, 1, 1, "'weft::name(\"text\")'"},
    {"weft::on", Subject::LoopOrBlock, 1, 1, "'weft::on(queue)'"},
    {"weft::host", Subject::LoopOrBlock, 0, 0, "'weft::host'"},
    {"weft::reproducible", Subject::Loop, 0, 0, "'weft::reproducible'"},
    {"weft::sum", Subject::Loop, 1, AnyNumber, "'weft::sum(variable...)'"},
    {"weft::prod", Subject::Loop, 1, AnyNumber, "'weft::prod(variable...)'"},
    {"weft::min", Subject::Loop, 1, AnyNumber, "'weft::min(variable...)'"},
    {"weft::max", Subject::Loop, 1, AnyNumber, "'weft::max(variable...)'"},
    {"weft::land", Subject::Loop, 1, AnyNumber, "'weft::land(variable...)'"},
    {"weft::lor", Subject::Loop, 1, AnyNumber, "'weft::lor(variable...)'"},
    {"weft::band", Subject::Loop, 1, AnyNumber, "'weft::band(variable...)'"},
    {"weft::bor", Subject::Loop, 1, AnyNumber, "'weft::bor(variable...)'"},
    {"weft::bxor", Subject::Loop, 1, AnyNumber, "'weft::bxor(variable...)'"},
    {"weft::minloc", Subject::Loop, 2, AnyNumber,
     "'weft::minloc(value, where...)'"},
    {"weft::maxloc", Subject::Loop, 2, AnyNumber,
     "'weft::maxloc(value, where...)'"},
    {"weft::reduce", Subject::Loop, 2, 2, "'weft::reduce(variable, reducer)'"},
    {"weft::scan", Subject::Loop, 1, 2,
     "'weft::scan(variable)' or 'scan(variable, reducer)'"},
    {"weft::atomic", Subject::Expression, 0, 1,
     "'weft::atomic' or 'atomic(scope)'"},
    {"weft::callable", Subject::Function, 0, 0, "'weft::callable'"},
    // Only Frontend/Schedule writes these.
    {"weft::weft_schedule", Subject::Loop, 1, AnyNumber, "no such attribute"},
    {"weft::weft_call", Subject::Loop, 1, 1, "no such attribute"},
    {"weft::weft_jam", Subject::Loop, 0, 0, "no such attribute"},
    {"weft::weft_tile", Subject::Loop, 0, 0, "no such attribute"},
};

/// Looks up a name without its `weft::`.
inline const AttributeInfo *findAttribute(llvm::StringRef Name) {
  const auto *Found = llvm::find_if(
      AttributeTable, [&](const AttributeInfo &A) { return A.name() == Name; });
  return Found == std::end(AttributeTable) ? nullptr : Found;
}

inline llvm::StringRef describe(Subject On) {
  static constexpr llvm::StringLiteral Descriptions[] = {
      "a 'for' loop", "a block in braces",
      "an annotated loop or a 'weft::single' block",
      "an expression statement (declare the result first)",
      "a function declaration"};
  return Descriptions[static_cast<int>(On)];
}

} // namespace weft

#endif
