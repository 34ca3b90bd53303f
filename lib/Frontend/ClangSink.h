//===- ClangSink.h - Weft's diagnostics, shown as Clang shows its own -----===//

#ifndef WEFT_FRONTEND_CLANGSINK_H
#define WEFT_FRONTEND_CLANGSINK_H

#include "Frontend/AST/ClangHeaders.h"
#include "Support/Diagnostics.h"

namespace weft {

class ClangSink : public DiagnosticSink {
public:
  explicit ClangSink(clang::DiagnosticsEngine &Engine) : Engine(Engine) {}

  bool hasErrors() const override {
    return HoldsError || Engine.hasErrorOccurred();
  }
  bool isError(const Diagnostic &Message) const;

  using Filter = std::function<bool(const Diagnostic &)>;

  /// Keeps further diagnostics in Held until release(), or drops them.
  void hold(Filter IsDropped) { Drops = std::move(IsDropped); }
  void release();

  /// What a GPU cannot run is an error.
  bool AppliesGpuRules = false;
  /// Each is followed by its notes.
  std::vector<Diagnostic> Held;

private:
  void show(const Diagnostic &Message) override;

  clang::DiagnosticsEngine &Engine;
  /// Empty unless diagnostics are being held.
  Filter Drops;
  bool HoldsError = false;
  /// The last message, and so its notes, are not shown.
  bool IsMuted = false;
};

} // namespace weft

#endif
