//===- Composer.h - The user's text with edits applied --------------------===//

#ifndef WEFT_EMIT_COMPOSER_H
#define WEFT_EMIT_COMPOSER_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"
#include <fmt/format.h>
#include <functional>

namespace weft {

/// Orders edits of the same span: an earlier layer encloses a later one.
enum class Layer {
  Include,
  Barrier,
  Slice,
  ScopedBarrier,
  Rebind,
  Guard,
  Loop,
  Hit,
  Atomic,
  Closure,
  Element,
  Load,
  Wrap,
  Replace,
};

/// Writes source text. An edit takes over one span, and may write any parts of
/// it any number of times; the edits within those parts apply each time.
/// `#line` markers keep the user's text on its own line numbers.
class Composer {
public:
  static constexpr size_t Width = 120;

  explicit Composer(const Program &P) : P(P) {}

  void edit(Span Where, Layer On, std::function<void()> Write);
  void replace(Span Where, std::string Text);
  void wrap(Span Where, Layer On, std::string Before, std::string After);
  bool hasEdits(FileId File) const { return Edits.contains(File); }

  /// Call this after the last edit and before any output. It reports edits that
  /// overlap without nesting, and returns true if there are none.
  bool seal(DiagnosticSink &Sink);

  /// Generated text.
  void text(llvm::StringRef Text);
  template <class... Ts>
  void print(fmt::format_string<Ts...> Format, Ts &&...Values) {
    text(fmt::format(Format, std::forward<Ts>(Values)...));
  }
  /// Generated text on a new, indented line.
  template <class... Ts>
  void line(fmt::format_string<Ts...> Format, Ts &&...Values) {
    newLine();
    print(Format, std::forward<Ts>(Values)...);
  }
  /// The same, for text that becomes machine code. It counts as the line of
  /// Origin, or a debugger would take it for a later line of the user's.
  template <class... Ts>
  void statement(fmt::format_string<Ts...> Format, Ts &&...Values) {
    const std::string Text = fmt::format(Format, std::forward<Ts>(Values)...);
    continueAt(Origin, Text.empty() ? Width : Text.size());
    text(Text);
  }
  /// Makes room for so many columns that count as the line of \p Where: on this
  /// line if that saves a marker, or else on a new one.
  void continueAt(Span Where, size_t Columns);
  /// Appends \p Items with commas, and starts a new line for one that would not
  /// fit.
  void fill(llvm::ArrayRef<std::string> Items);
  void newLine();
  /// A preprocessor line.
  void directive(llvm::StringRef Text);

  /// The user's text, on its own line numbers.
  void source(Span Part);
  void file(FileId File);
  /// The user's text as part of a generated line.
  std::string inlined(Span Part, std::optional<Layer> Without = std::nullopt);
  /// Writes that, but from its own line number, which `__LINE__` could show.
  void operand(Span Part);

  /// The column of the first word on the line of \p Where.
  unsigned indentationAt(Span Where) const;
  std::string take() { return std::move(Output); }

  unsigned Indent = 0;
  /// The construct that is being translated.
  Span Origin;
  /// Within a macro's argument there can be no `#line`, and so no new line.
  bool IsOneLine = false;

private:
  struct Edit {
    Span Where;
    Layer On;
    std::function<void()> Write;
    bool IsWriting = false;
  };

  void render(Span Part, bool IsWholeFile);
  void copy(Span Raw);
  size_t column() const { return Output.size() - (Output.rfind('\n') + 1); }
  void mark(const LineMark &Position, bool WithName = true);

  const Program &P;
  std::map<FileId, std::vector<Edit>> Edits;
  std::optional<Layer> Skipped;
  std::string Output;
  /// The file and line that a compiler would assign to the end of the output.
  LineMark Presumed;
  /// Where the last marker is in the output, and whether it names a file.
  struct {
    size_t Begin = 0;
    size_t End = std::string::npos;
    bool HasName = false;
  } LastMarker;
};

} // namespace weft

#endif
