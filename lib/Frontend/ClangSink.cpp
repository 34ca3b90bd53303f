//===- ClangSink.cpp - Weft's diagnostics, shown as Clang shows its own ---===//

#include "Frontend/ClangSink.h"
#include "Frontend/AST/Unit.h"

using namespace clang;

namespace weft {

bool ClangSink::isError(const Diagnostic &Message) const {
  const Severity Level = severityOf(Message.Id);
  return Level == Severity::Error ||
         (Level == Severity::GpuError && AppliesGpuRules);
}

void ClangSink::release() {
  Drops = nullptr;
  for (const Diagnostic &Message : std::exchange(Held, {}))
    show(Message);
}

void ClangSink::show(const Diagnostic &Message) {
  if (Drops) {
    if (severityOf(Message.Id) != Severity::Note)
      IsMuted = Drops(Message);
    if (IsMuted)
      return;
    HoldsError |= isError(Message);
    return Held.push_back(Message);
  }
  DiagnosticIDs::Level Shown =
      isError(Message) ? DiagnosticIDs::Error : DiagnosticIDs::Warning;
  // Clang applies `-w` only to its own warnings.
  if (severityOf(Message.Id) == Severity::Note)
    Shown = DiagnosticIDs::Note;
  else
    IsMuted = Shown == DiagnosticIDs::Warning && Engine.getIgnoreAllWarnings();
  if (IsMuted)
    return;
  const DiagnosticBuilder Builder = Engine.Report(
      sourceLocationOf(Message.Loc),
      Engine.getDiagnosticIDs()->getCustomDiagID(Shown, textOf(Message.Id)));
  for (const std::string &Argument : Message.Arguments)
    Builder << Argument;
  if (const std::optional<FixIt> &Fix = Message.Fix) {
    const SourceLocation Begin = sourceLocationOf(Fix->Loc);
    Builder << FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(
            Begin, Begin.getLocWithOffset(static_cast<int>(Fix->Length))),
        Fix->Text);
  }
}

} // namespace weft
