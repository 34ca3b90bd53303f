//===- Composer.cpp - The user's text with edits applied ------------------===//

#include "Emit/Composer.h"
#include "Support/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace weft {

void Composer::edit(Span Where, Layer On, std::function<void()> Write) {
  Edits[Where.File].push_back({Where, On, std::move(Write)});
}

void Composer::replace(Span Where, std::string Text) {
  edit(Where, Layer::Replace, [this, Text = std::move(Text)] { text(Text); });
}

void Composer::wrap(Span Where, Layer On, std::string Before,
                    std::string After) {
  edit(Where, On,
       [this, Where, Before = std::move(Before), After = std::move(After)] {
         text(Before);
         source(Where);
         text(After);
       });
}

bool Composer::seal(DiagnosticSink &Sink) {
  if (Edits.contains(0)) {
    Sink.report({Diag::Internal, P.file(1).Start, {"an edit has no place"}});
    return false;
  }
  for (auto &[File, InFile] : Edits) {
    llvm::stable_sort(InFile, [](const Edit &A, const Edit &B) {
      return std::tuple(A.Where.Begin, !A.Where.empty(), B.Where.End, A.On) <
             std::tuple(B.Where.Begin, !B.Where.empty(), A.Where.End, B.On);
    });
    std::vector<Span> Open;
    for (const Edit &Next : InFile) {
      while (!Open.empty() && Open.back().End <= Next.Where.Begin)
        Open.pop_back();
      if (!Open.empty() && !Open.back().contains(Next.Where)) {
        Sink.report({Diag::Internal,
                     P.file(File).Start,
                     {fmt::format("two edits overlap on line {}",
                                  P.lineOf(Next.Where).Line)}});
        return false;
      }
      Open.push_back(Next.Where);
    }
  }
  return true;
}

void Composer::text(llvm::StringRef Text) {
  Output += Text;
  Presumed.Line += Text.count('\n');
}

void Composer::fill(llvm::ArrayRef<std::string> Items) {
  const llvm::SaveAndRestore Continued(Indent, Indent + 4);
  for (auto [Index, Item] : llvm::enumerate(Items)) {
    text(Index == 0 ? "" : ", ");
    if (column() + Item.size() > Width)
      newLine();
    text(Item);
  }
}

void Composer::newLine() {
  if (IsOneLine)
    return text(" ");
  Output.erase(Output.find_last_not_of(" \t") + 1);
  if (!Output.empty() && Output.back() != '\n')
    text("\n");
  Output.append(Indent, ' ');
}

void Composer::directive(llvm::StringRef Text) {
  const llvm::SaveAndRestore AtMargin(Indent, 0U);
  newLine();
  text(Text);
  text("\n");
}

void Composer::mark(const LineMark &Position, bool WithName) {
  // A marker that nothing has followed is replaced.
  if (LastMarker.End <= Output.size() &&
      Output.find_first_not_of(" \t\n", LastMarker.End) == std::string::npos) {
    Output.resize(LastMarker.Begin);
    WithName |= LastMarker.HasName;
  }
  const std::string Marker =
      fmt::format("#line {}{}", Position.Line,
                  WithName ? " " + quoteForCxx(Position.Name) : "");
  directive(Marker);
  LastMarker = {Output.size() - Marker.size() - 1, Output.size(), WithName};
  Presumed = Position;
}

void Composer::continueAt(Span Where, size_t Columns) {
  const LineMark Position = P.lineOf(Where);
  auto IsThere = [&] {
    return Position.Name == Presumed.Name && Position.Line == Presumed.Line;
  };
  if (IsOneLine ||
      (IsThere() && column() > Indent && column() + Columns < Width))
    return text(" ");
  newLine();
  if (IsThere())
    return;
  mark(Position, Position.Name != Presumed.Name);
  newLine();
}

unsigned Composer::indentationAt(Span Where) const {
  const llvm::StringRef Text = P.file(Where.File).Text;
  const llvm::StringRef Line =
      Text.substr(Text.take_front(Where.Begin).rfind('\n') + 1);
  return Line.size() - Line.ltrim(" \t").size();
}

void Composer::copy(Span Raw) {
  const llvm::StringRef Text = P.text(Raw);
  const size_t Blank = Text.size() - Text.ltrim().size();
  const LineMark Start = P.lineOf(Raw);
  if (IsOneLine || Raw.empty())
    return text(Text);
  // A statement starts at its `#pragma`, which needs a line of its own.
  if (Start.Line != Presumed.Line || Start.Name != Presumed.Name ||
      Text.starts_with("#")) {
    if (Blank == Text.size() && !Text.contains('\n'))
      return text(Text);
    Raw.Begin += Blank;
    mark(P.lineOf(Raw));
    Output.append(indentationAt(Raw), ' ');
  }
  Output += P.text(Raw);
  Presumed = P.lineOf(Raw.atEnd());
}

void Composer::render(Span Part, bool IsWholeFile) {
  unsigned Position = Part.Begin;
  if (const auto Found = Edits.find(Part.File); Found != Edits.end()) {
    std::vector<Edit> &InFile = Found->second;
    auto Next = llvm::partition_point(
        InFile, [&](const Edit &E) { return E.Where.Begin < Part.Begin; });
    for (; Next != InFile.end() && Next->Where.Begin <= Part.End; ++Next) {
      const Span Where = Next->Where;
      // An insertion at either end belongs to the text around the part.
      const bool IsAtEnd = Where.empty() && !IsWholeFile &&
                           (Where.Begin == Part.Begin || Where.End == Part.End);
      if (Next->IsWriting || Next->On == Skipped || Where.Begin < Position ||
          !Part.contains(Where) || IsAtEnd)
        continue;
      copy({Part.File, Position, Where.Begin});
      const llvm::SaveAndRestore Writing(Next->IsWriting, true);
      const llvm::SaveAndRestore Edited(Origin, Where);
      Next->Write();
      Position = Where.End;
      // The edits inside it have been written; a scan over them at each level
      // of nesting would take quadratic time.
      Next = std::prev(std::partition_point(
          std::next(Next), InFile.end(),
          [&](const Edit &E) { return E.Where.Begin < Position; }));
    }
  }
  copy({Part.File, Position, Part.End});
}

void Composer::source(Span Part) { render(Part, false); }

void Composer::file(FileId File) {
  const llvm::StringRef Text = P.file(File).Text;
  const unsigned Start = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  mark(P.lineOf({File, 0, 0}));
  render({File, Start, static_cast<unsigned>(Text.size())}, true);
  // Two line breaks, in case the file ends with a backslash.
  text(Text.ends_with("\n") ? "" : "\n\n");
}

void Composer::operand(Span Part) {
  if (P.lineOf(Part).Line != Presumed.Line)
    continueAt(Part, 0);
  text(inlined(Part));
}

std::string Composer::inlined(Span Part, std::optional<Layer> Without) {
  const llvm::SaveAndRestore Skips(Skipped, Without);
  const llvm::SaveAndRestore OnOneLine(IsOneLine, true);
  const llvm::SaveAndRestore Line(Presumed.Line);
  const llvm::SaveAndRestore Marker(LastMarker, {});
  std::string Enclosing = std::exchange(Output, "");
  source(Part);
  return std::exchange(Output, std::move(Enclosing));
}

} // namespace weft
